package toolfilter

import (
	"context"

	"assync/internal/toolfilter/mcpproc"
)

// Keeper shares one server among many questions, and starts it again when it
// has died. It is safe for concurrent use.
type Keeper struct {
	command mcpproc.Command
	lock    chan struct{} // unlike a mutex, a waiter can give up on it
	session *Session
}

// NewKeeper starts nothing yet.
func NewKeeper(command mcpproc.Command) *Keeper {
	return &Keeper{command: command, lock: make(chan struct{}, 1)}
}

// Session returns the running server, or starts one.
func (k *Keeper) Session(ctx context.Context) (*Session, error) {
	select {
	case k.lock <- struct{}{}:
		defer func() { <-k.lock }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if k.session != nil && k.session.Alive() {
		return k.session, nil
	}
	k.stop()
	var err error
	if k.session, err = Open(ctx, k.command); err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return k.session, err
}

// Close stops the server, after any start that is under way. A later call of
// Session starts a new one.
func (k *Keeper) Close() {
	k.lock <- struct{}{}
	defer func() { <-k.lock }()
	k.stop()
}

func (k *Keeper) stop() {
	if k.session != nil {
		k.session.Close()
		k.session = nil
	}
}
