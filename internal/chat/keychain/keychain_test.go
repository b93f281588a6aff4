package keychain

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"assync/internal/shared/fault"
)

// replyAfter is a keychain whose dialog is answered after a while.
func replyAfter(delay time.Duration) func() (string, error) {
	return func() (string, error) {
		time.Sleep(delay)
		return "key", nil
	}
}

func TestAPersonHasTimeToAnswerTheDialog(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		var notices atomic.Int32
		k := Entry{InTerminal: true, Notify: func(string) { notices.Add(1) }}
		for _, delay := range []time.Duration{time.Millisecond, 90 * time.Second} {
			if key, err := ask(t.Context(), k, "", replyAfter(delay)); key != "key" || err != nil {
				t.Errorf("after %v: got %q, %v", delay, key, err)
			}
		}
		if notices.Load() != 1 {
			t.Errorf("%d notices, want one, for the long wait", notices.Load())
		}
	})
}

func TestAChangeThatWasGivenUpMayStillHappen(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		k := Entry{InTerminal: true, Notify: func(string) {}}
		stopped, stop := context.WithCancelCause(t.Context())
		stop(fault.New(fault.Interrupted, "stopped"))
		for _, ctx := range []context.Context{t.Context(), stopped} {
			_, err := ask(ctx, k, "stored", replyAfter(time.Hour))
			if failure := fault.From(err); !strings.Contains(failure.Message, "may still be stored") || !strings.Contains(failure.Hint, "key status") {
				t.Errorf("got %v; %s", err, failure.Hint)
			}
		}
		_, err := ask(t.Context(), k, "stored", func() (string, error) { return "", errors.New("refused") })
		if message := fault.From(err).Message; !strings.Contains(message, "refused") || strings.Contains(message, "may still") {
			t.Errorf("got %v", err)
		}
		time.Sleep(time.Hour) // for the requests that were given up
	})
}
