package oneshot

import (
	"cmp"
	"context"
	"fmt"

	"golang.org/x/sync/semaphore"

	"assync/internal/agentrun"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// maxWaitingReports is how many answers may wait behind a slow one. It keeps the other
// questions going, and memory flat.
const maxWaitingReports = 1024

// batch answers one question to a line through one server, and prints in input order.
func (c *command) batch(ctx context.Context) error {
	input, err := c.openBatch(ctx)
	if err != nil {
		return err
	}
	// What would fail every question fails the batch, once.
	if err := c.agent.RequireModel(ctx); err != nil {
		return err
	}
	if _, err := connect(ctx, c.agent); err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	slots := semaphore.NewWeighted(c.concurrency())
	reports := make(chan chan Report, maxWaitingReports)
	// Nothing waits for this reader, which a silent pipe could block for ever.
	var readErr error
	go func() {
		defer close(reports)
		readErr = eachQuestion(input, func(number int, question string) error {
			report := make(chan Report, 1)
			reports <- report
			if err := slots.Acquire(ctx, 1); err != nil {
				return err
			}
			go c.answer(ctx, slots, number, question, report)
			return nil
		})
	}()
	failed, total, err := c.printInOrder(ctx, reports)
	if err != nil {
		cancel()
	}
	_ = slots.Acquire(context.WithoutCancel(ctx), c.concurrency()) // This waits for every question under way, and cannot fail.
	switch {
	case err != nil:
		return err
	case readErr != nil:
		return unreadable(readErr)
	case failed > 0:
		return fault.New(fault.SomeFailed, "%d of %d questions failed", failed, total).WithHint("Each one's line has an error field with the cause.")
	}
	return nil
}

func (c *command) concurrency() int64 {
	return int64(*cmp.Or(c.options.Concurrency, new(defaultConcurrency)))
}

// answer reports on one question. It is given one of the slots, and gives it back.
func (c *command) answer(ctx context.Context, slots *semaphore.Weighted, number int, question string, done chan<- Report) {
	request, log := agentrun.Request{Question: question}, c.console.logger(fmt.Sprintf("[%d] ", number))
	held := int64(1)
	report, upload, err := c.ask(ctx, request, log)
	if fault.Is(err, fault.ServerFailed) || fault.Is(err, fault.MessageTooLarge) {
		// Another question may have ended the server. With all of the slots, this one fails only by itself.
		upload()
		slots.Release(held)
		if held = c.concurrency(); slots.Acquire(ctx, held) != nil {
			return
		}
		first := report
		report, upload, _ = c.ask(ctx, request, log) // the report holds the error
		report.Usage.Add(first.Usage)
		report.Requests += first.Requests
	}
	if len(question) > agentrun.MaxQuestion {
		question = termtext.Shorten(tidy(question), 200) // It was left as read, to be refused for its length.
	}
	report.Question = &question
	done <- report
	upload()
	slots.Release(held)
}

// printInOrder prints each report, once it and those before it are ready.
func (c *command) printInOrder(ctx context.Context, reports <-chan chan Report) (failed, total int, err error) {
	for {
		c.console.show(fmt.Sprintf("%d answered, %d failed", total-failed, failed))
		report, _ := cli.Await(ctx, func() (*Report, error) { // It fails only when ctx ends.
			if next, more := <-reports; more {
				return new(<-next), nil
			}
			return nil, nil
		})
		if report == nil || ctx.Err() != nil {
			return failed, total, context.Cause(ctx)
		}
		if err := c.printJSON(ctx, report); err != nil {
			return failed, total, err
		}
		if total++; report.Error != nil {
			failed++
		}
	}
}
