package cli

import (
	"os"

	"golang.org/x/sys/unix"
)

// holdsUnread reports whether bytes wait in a file, a pipe or a socket. It takes none of them.
func holdsUnread(in *os.File) bool {
	waiting, err := unix.IoctlGetInt(int(in.Fd()), unix.TIOCINQ) // another name for FIONREAD
	return err == nil && waiting > 0
}
