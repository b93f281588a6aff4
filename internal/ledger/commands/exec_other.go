//go:build !unix

package commands

import (
	"os"
	"os/exec"
	"os/signal"
)

// replaceProcess waits for the program instead, leaves Ctrl-C to it, and exits as it did.
func replaceProcess(path string, args []string) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	cmd := exec.Command(path, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return err
	}
	os.Exit(cmd.ProcessState.ExitCode())
	return nil
}
