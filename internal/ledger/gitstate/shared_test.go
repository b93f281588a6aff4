package gitstate

import (
	"context"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestCallersShareOnlyAReadThatStartsAfterThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shared Shared
		var reads atomic.Int64
		finish := make(chan struct{})
		read := func(ctx context.Context) (State, error) {
			state := State{Head: strconv.FormatInt(reads.Add(1), 10)}
			<-finish
			return state, ctx.Err()
		}
		leaving, leave := context.WithCancel(t.Context())
		callers := []struct {
			ctx  context.Context
			root string
		}{{t.Context(), "a"}, {leaving, "a"}, {t.Context(), "a"}, {t.Context(), "a"}, {t.Context(), "b"}}
		got := make([]string, len(callers))
		for i, caller := range callers {
			go func() {
				state, err := shared.join(caller.ctx, caller.root, read)
				if got[i] = state.Head; err != nil {
					got[i] = err.Error()
				}
			}()
			synctest.Wait()
		}
		leave()
		synctest.Wait()
		close(finish)
		synctest.Wait()
		// The other working tree waited for nobody, so its read was the second.
		if want := []string{"1", "context canceled", "3", "3", "2"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
