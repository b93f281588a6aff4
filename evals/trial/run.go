// Package trial runs cases side by side, and grades each run.
package trial

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"assync/evals/sandbox"
	"assync/evals/suite"
	"assync/internal/agent/config"
)

// Runner runs each case a number of times.
type Runner struct {
	Bin      string // the folder that sandbox.Build filled
	Scratch  string // where sandboxes go
	Settings config.Settings

	Trials      int
	Concurrency int
	// Finished is told of each result, one at a time.
	Finished func(c suite.Case, result Result)
}

// Run returns each case's results. It asks no model until every case has proved valid.
func (r Runner) Run(ctx context.Context, cases []suite.Case) ([][]Result, error) {
	rubrics := make([]*suite.Rubric, len(cases))
	err := sideBySide(ctx, len(cases), runtime.NumCPU(), func(ctx context.Context, i int) (err error) {
		if rubrics[i], err = r.prepare(ctx, cases[i]); err != nil {
			return suite.Invalid(cases[i].File, fmt.Errorf("case %s: %w", cases[i].Name, err))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	results := make([][]Result, len(cases))
	var mu sync.Mutex
	err = sideBySide(ctx, len(cases)*r.Trials, r.Concurrency, func(ctx context.Context, n int) error {
		i := n / r.Trials
		result, err := r.once(ctx, cases[i], rubrics[i])
		if err != nil {
			return fmt.Errorf("case %s: %w", cases[i].Name, err)
		}
		mu.Lock()
		defer mu.Unlock()
		results[i] = append(results[i], result)
		r.Finished(cases[i], result)
		return nil
	})
	return results, err
}

func (r Runner) prepare(ctx context.Context, c suite.Case) (*suite.Rubric, error) {
	box, err := sandbox.New(ctx, r.Bin, r.Scratch, c)
	if err != nil {
		return nil, err
	}
	defer box.Close()
	fixture, err := box.Fixture(ctx)
	if err != nil {
		return nil, err
	}
	return suite.NewRubric(c, fixture)
}

func (r Runner) once(ctx context.Context, c suite.Case, rubric *suite.Rubric) (Result, error) {
	box, err := sandbox.New(ctx, r.Bin, r.Scratch, c)
	if err != nil {
		return Result{}, err
	}
	defer box.Close()
	before, err := box.Snapshot(ctx)
	if err != nil {
		return Result{}, err
	}
	exchange, err := box.Ask(ctx, r.Settings, c.Question)
	if err != nil {
		return Result{}, err
	}
	after, err := box.Snapshot(ctx)
	if err != nil {
		return Result{}, err
	}
	return grade(c, rubric, !r.Settings.NoPrefetch, exchange, after.Changes(before)), nil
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
