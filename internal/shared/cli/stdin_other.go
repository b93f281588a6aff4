//go:build !linux

package cli

import (
	"io"
	"os"
	"runtime"
)

// holdsUnread reports whether bytes wait in a file or a pipe. It takes none of them.
func holdsUnread(in *os.File) bool {
	info, err := in.Stat()
	if err != nil {
		return false
	}
	if info.Mode().IsRegular() {
		offset, err := in.Seek(0, io.SeekCurrent)
		return err == nil && offset < info.Size()
	}
	// macOS gives what waits in a pipe as its size. Windows gives no size, so any pipe counts.
	return info.Size() > 0 || runtime.GOOS == "windows" && info.Mode()&os.ModeNamedPipe != 0
}
