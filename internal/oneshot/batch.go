package oneshot

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"assync/internal/agentrun"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// maxWaitingReports is how many answers may wait behind a slow one. It keeps the other
// questions going, and memory flat.
const maxWaitingReports = 1024

// job is one question of a batch. Its report is ready when done closes.
type job struct {
	number   int
	question string
	report   Report
	done     chan struct{}
}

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
	var workers sync.WaitGroup
	var server sync.RWMutex // Questions share the server, but one that is asked again has it alone.
	waiting, inOrder := make(chan *job), make(chan *job, maxWaitingReports)
	for range *cmp.Or(c.options.Concurrency, new(defaultConcurrency)) {
		workers.Go(func() { c.work(ctx, waiting, &server) })
	}
	// Nothing waits for this reader, which a silent pipe could block for ever.
	var readErr error
	go func() {
		defer close(inOrder)
		defer close(waiting)
		readErr = enqueue(ctx, input, inOrder, waiting)
	}()
	failed, total, err := c.printInOrder(ctx, inOrder)
	if err != nil {
		cancel()
	}
	workers.Wait()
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

// enqueue hands each question of the input to all of the queues.
func enqueue(ctx context.Context, input io.Reader, queues ...chan<- *job) error {
	number := 0
	for question, err := range questions(input) {
		if err != nil {
			return err
		}
		number++
		next := &job{number: number, question: question, done: make(chan struct{})}
		for _, queue := range queues {
			select {
			case queue <- next:
			case <-ctx.Done():
				return nil
			}
		}
	}
	return nil
}

// work answers questions until there are no more.
func (c *command) work(ctx context.Context, waiting <-chan *job, server *sync.RWMutex) {
	for {
		next, err := receive(ctx, waiting)
		if err != nil || next == nil {
			return
		}
		upload, err := c.attempt(ctx, next, server.RLocker())
		if fault.Is(err, fault.ServerFailed) || fault.Is(err, fault.MessageTooLarge) {
			// Another question may have ended the server. Alone, this one fails only by itself.
			upload()
			upload, _ = c.attempt(ctx, next, server) // the report holds the error
		}
		if len(next.question) > agentrun.MaxQuestion {
			next.question = termtext.Shorten(tidy(next.question), 200) // It was left as read, to be refused for its length.
		}
		next.report.Question = &next.question
		close(next.done)
		upload()
	}
}

// attempt asks a job's question while it holds the lock. Tokens add up over attempts.
func (c *command) attempt(ctx context.Context, j *job, lock sync.Locker) (upload func(), err error) {
	lock.Lock()
	defer lock.Unlock()
	earlier := j.report
	j.report, upload, err = c.ask(ctx, agentrun.Request{Question: j.question}, c.console.logger(fmt.Sprintf("[%d] ", j.number)))
	j.report.Usage.Add(earlier.Usage)
	j.report.Requests += earlier.Requests
	return upload, err
}

// printInOrder prints the report of each job, once it and those before it are done.
func (c *command) printInOrder(ctx context.Context, jobs <-chan *job) (failed, total int, err error) {
	show := c.progress()
	for {
		show(fmt.Sprintf("%d answered, %d failed", total-failed, failed))
		next, err := receive(ctx, jobs)
		if err != nil || next == nil {
			return failed, total, err
		}
		if _, err := receive(ctx, next.done); err != nil {
			return failed, total, err
		}
		if err := c.printJSON(ctx, next.report); err != nil {
			return failed, total, err
		}
		if total++; next.report.Error != nil {
			failed++
		}
	}
}

// progress picks a way to show the count that spoils nothing else on the terminal.
func (c *command) progress() func(string) {
	if c.options.Batch == "-" && term.IsTerminal(int(c.streams.In.Fd())) {
		return func(string) {} // it would erase what the user types
	}
	if info, err := c.streams.Out.Stat(); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		return c.console.showSoon // a reader such as jq is about to print the last line
	}
	return c.console.show
}

// receive returns the zero value from a closed channel, and an error once ctx has ended.
func receive[T any](ctx context.Context, from <-chan T) (value T, err error) {
	select {
	case value = <-from:
	case <-ctx.Done():
	}
	return value, context.Cause(ctx)
}
