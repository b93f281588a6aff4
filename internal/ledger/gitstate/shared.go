package gitstate

import (
	"context"
	"sync"

	"golang.org/x/sync/singleflight"
)

// Shared lets callers that overlap share a run of git status, which looks at
// every file and is most of a batch's time in a large repository. It is no
// cache: each caller gets a state that was read after it asked. The zero value
// is ready for use, and a nil *Shared shares nothing.
type Shared struct {
	next  singleflight.Group // by working tree, the read that has yet to start
	turns sync.Map           // working tree to a channel that the running read fills
}

// State is repo.State.
func (s *Shared) State(ctx context.Context, repo Repo) (State, error) {
	if s == nil {
		return repo.State(ctx)
	}
	return s.join(ctx, repo.Root, repo.State)
}

func (s *Shared) join(ctx context.Context, root string, read func(context.Context) (State, error)) (State, error) {
	done := s.next.DoChan(root, func() (any, error) {
		stored, _ := s.turns.LoadOrStore(root, make(chan struct{}, 1))
		turn := stored.(chan struct{})
		turn <- struct{}{}
		defer func() { <-turn }()
		s.next.Forget(root)
		return read(context.WithoutCancel(ctx)) // others may be waiting, and git has a timeout
	})
	select {
	case result := <-done:
		return result.Val.(State), result.Err
	case <-ctx.Done():
		return State{}, ctx.Err()
	}
}
