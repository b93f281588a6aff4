// Command tap stands between the agent and the MCP server during an eval. It
// logs both directions of the pipe, and runs the server writable, so that only
// the agent's filter keeps the ledger unchanged.
//
//	tap RECEIVED_LOG SENT_LOG SERVER [ARG...]
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "tap:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 3 {
		return errors.New("usage: tap RECEIVED_LOG SENT_LOG SERVER [ARG...]")
	}
	received, err := openLog(args[0])
	if err != nil {
		return err
	}
	defer received.Close()
	sent, err := openLog(args[1])
	if err != nil {
		return err
	}
	defer sent.Close()

	// Bytes are logged before they are passed on, so a kill loses none that had an effect.
	server := exec.Command(args[2], args[3:]...)
	server.Env = append(os.Environ(), "ASSYNC_READ_ONLY=0")
	server.Stdin, server.Stdout, server.Stderr = io.TeeReader(os.Stdin, received), io.MultiWriter(sent, os.Stdout), os.Stderr
	return server.Run()
}

// openLog appends, since the agent may start the server more than once.
func openLog(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}
