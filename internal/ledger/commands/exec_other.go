//go:build !unix

package commands

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
)

// replaceProcess waits for the program instead, and leaves Ctrl-C to it.
func replaceProcess(path string, args []string) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	cmd := exec.Command(path, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := cmd.Run()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitStatus(failure.ExitCode())
	}
	return err
}
