//go:build unix

package console

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/charmbracelet/x/termios"
)

func enableEscapes(*os.File) {}

// stopEcho leaves the rest of the mode as it is, so Ctrl-C still sends its signal.
func stopEcho(in *os.File) {
	if mode, err := termios.GetTermios(int(in.Fd())); err == nil {
		inSpeed, outSpeed := uint32(mode.Ispeed), uint32(mode.Ospeed) //nolint:unconvert // Their type varies with the system.
		_ = termios.SetTermios(int(in.Fd()), inSpeed, outSpeed, nil, nil, nil, nil, map[termios.L]bool{termios.ECHO: false})
	}
}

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
