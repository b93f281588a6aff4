package console

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes makes the console act on escape sequences, as it does not by default.
func enableEscapes(out *os.File) {
	var mode uint32
	if handle := windows.Handle(out.Fd()); windows.GetConsoleMode(handle, &mode) == nil {
		_ = windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) // older consoles have no such mode
	}
}

// stopEcho leaves the rest of the mode as it is, so Ctrl-C still sends its signal.
func stopEcho(in *os.File) {
	var mode uint32
	if handle := windows.Handle(in.Fd()); windows.GetConsoleMode(handle, &mode) == nil {
		_ = windows.SetConsoleMode(handle, mode&^windows.ENABLE_ECHO_INPUT)
	}
}

// suspend does nothing: Windows has no job control.
func (*Terminal) suspend() {}
