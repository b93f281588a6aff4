package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"assync/internal/shared/fault"
)

// UntilSignal returns a context that ends at the first signal to stop, with
// the matching fault as its cause. It also turns SIGPIPE into an ordinary write
// error, so that no signal ends the process before it has stopped its server.
func UntilSignal(parent context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(parent)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	received := make(chan os.Signal, 1)
	signal.Notify(received, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(received, syscall.SIGHUP)
	}
	go func() {
		code, got := fault.Terminated, <-received
		if got == os.Interrupt {
			code = fault.Interrupted
		}
		cancel(fault.New(code, "stopped by a signal (%v)", got))
	}()
	return ctx
}

// ExitSoonAfter ends the process if it outlives ctx by some seconds, as it does
// when it is blocked on a pipe that nobody reads or writes.
func ExitSoonAfter(ctx context.Context) {
	const grace = 3 * time.Second // well above the time it takes to stop a server
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		os.Exit(fault.From(context.Cause(ctx)).Code.Status())
	})
}

// Await runs a blocking read or write, and abandons it when ctx ends.
func Await[T any](ctx context.Context, blocking func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := blocking()
		done <- outcome{value, err}
	}()
	select {
	case got := <-done:
		return got.value, got.err
	case <-ctx.Done():
		var none T
		return none, context.Cause(ctx)
	}
}
