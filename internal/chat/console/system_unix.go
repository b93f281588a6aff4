//go:build unix

package console

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

func enableEscapes(*os.File) {}

// suspend does what Ctrl-Z does outside raw mode.
func (t *Terminal) suspend() {
	t.screen.draw("", frame{})
	t.Close()
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	if syscall.Kill(0, syscall.SIGTSTP) == nil {
		select {
		case <-resumed:
		case <-time.After(100 * time.Millisecond): // with no shell to return to, the signal is dropped
		}
	}
	_, _ = t.makeRaw() // A terminal that is gone also ends the input.
}
