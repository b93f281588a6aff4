//go:build unix

package commands

import (
	"fmt"
	"os"
	"syscall"
)

func replaceProcess(path string, args []string) error {
	return fmt.Errorf("starting %s: %w", path, syscall.Exec(path, append([]string{path}, args...), os.Environ()))
}
