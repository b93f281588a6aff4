// Package trial runs cases side by side, and grades each run.
package trial

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"assync/evals/sandbox"
	"assync/evals/suite"
	"assync/internal/agent/config"
)

// Runner runs each case a number of times.
type Runner struct {
	Pool     *sandbox.Pool
	Settings config.Settings

	Trials      int
	Concurrency int
	// Finished is told of each result, one at a time.
	Finished func(c suite.Case, result Result)
}

// Outcome is all that was found out about one case.
type Outcome struct {
	Case    suite.Case
	Results []Result // one for each trial

	rubric *suite.Rubric
}

// Run returns each case's outcome. It asks no model until every case has proved valid.
func (r Runner) Run(ctx context.Context, cases []suite.Case) ([]Outcome, error) {
	outcomes := make([]Outcome, len(cases))
	err := sideBySide(ctx, len(cases), r.Concurrency, func(ctx context.Context, i int) error {
		outcomes[i].Case = cases[i]
		fixture, err := r.Pool.Fixture(ctx, cases[i])
		if err == nil {
			outcomes[i].rubric, err = suite.NewRubric(cases[i], fixture)
		}
		if err != nil {
			return suite.Invalid(cases[i].File, fmt.Errorf("case %s: %w", cases[i].Name, err))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	var mu sync.Mutex
	err = sideBySide(ctx, len(cases)*r.Trials, r.Concurrency, func(ctx context.Context, n int) error {
		outcome := &outcomes[n/r.Trials]
		result, err := r.once(ctx, outcome.Case, outcome.rubric)
		if err != nil {
			return fmt.Errorf("case %s: %w", outcome.Case.Name, err)
		}
		mu.Lock()
		defer mu.Unlock()
		outcome.Results = append(outcome.Results, result)
		r.Finished(outcome.Case, result)
		return nil
	})
	return outcomes, err
}

func (r Runner) once(ctx context.Context, c suite.Case, rubric *suite.Rubric) (Result, error) {
	var exchange sandbox.Exchange
	changed, err := r.Pool.Lend(ctx, c, func(box *sandbox.Sandbox) (err error) {
		exchange, err = box.Ask(ctx, r.Settings, c.Question)
		return err
	})
	return grade(c, rubric, !r.Settings.NoPrefetch, exchange, changed), err
}

// sideBySide runs count jobs, limit at a time, up to the first error.
func sideBySide(parent context.Context, count, limit int, job func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(parent)
	group.SetLimit(limit)
	for i := 0; i < count && ctx.Err() == nil; i++ {
		group.Go(func() error { return job(ctx, i) })
	}
	err := group.Wait()
	return cmp.Or(context.Cause(parent), err)
}
