// Package mcpproc runs a stdio MCP server: its environment, the framing of its
// messages, the tail of its stderr, and its end.
//
// It stands in for go-sdk's CommandTransport, which falls short in three ways.
// That transport signals only the process that it started, so the real server
// behind npx or a shell script lives on. It ends the session at the first line
// on stdout that is not JSON-RPC, such as a banner. And a write to a server that
// has stopped reading blocks it, whatever the caller's deadline.
package mcpproc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
	"assync/internal/shared/secret"
)

// A server that was only read from has nothing to save, so the waits are short.
const (
	exitWait      = 100 * time.Millisecond // after stdin closes, before SIGTERM
	terminateWait = 400 * time.Millisecond // after SIGTERM, before SIGKILL
	drainWait     = 500 * time.Millisecond // for pipes that a process outside the group holds open
)

// Command says how to start a server.
type Command struct {
	Args    []string // the program, then its arguments
	PassEnv []string // names of variables to pass beyond the ordinary ones
	Secret  string   // no variable that holds this is passed, and no error shows it
}

// Process is a running server and its process group.
type Process struct {
	name   string
	secret string
	cmd    *exec.Cmd
	group  group
	stdin  io.WriteCloser
	stdout *os.File
	stderr tail
	frames *frameReader

	outgoing  chan []byte
	exited    chan struct{} // closed when the whole group has been ended
	closed    chan struct{} // closed when no more messages can pass
	closeOnce sync.Once
	failOnce  sync.Once
	failure   error
}

// Start runs the server in a process group of its own.
func Start(command Command) (*Process, error) {
	// Without this variable, the server would answer from the local file.
	if command.holdsKey(os.Getenv("ASSYNC_DATABASE_URL")) {
		return nil, fault.New(fault.ConfigInvalid, "ASSYNC_DATABASE_URL holds the API key, which is never passed to the server").
			WithHint("Put the database's password in ~/.pgpass, or use another key.")
	}
	p := &Process{
		name:     command.Args[0],
		secret:   command.Secret,
		outgoing: make(chan []byte),
		exited:   make(chan struct{}),
		closed:   make(chan struct{}),
	}
	if err := p.start(command); err != nil {
		return nil, p.newFault("cannot start the server: %v", err).
			WithHint("Install assync beside this program, or name a server with --server. Quote a path that has spaces.")
	}
	go p.writeMessages()
	return p, nil
}

func (p *Process) start(command Command) (err error) {
	program := p.name
	if !strings.ContainsAny(program, `/\`) {
		if program, err = paths.Binary(program); err != nil {
			return err
		}
	}
	p.cmd = exec.Command(program, command.Args[1:]...)
	p.cmd.Env = command.environment(os.Environ(), runtime.GOOS)
	ignoreWorkingDir(p.cmd)
	// With pipes of our own, Wait returns when the server exits, even if its
	// children still hold them, and discards nothing that is yet to be read.
	stdout, childStdout, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childStdout.Close()
	stderr, childStderr, err := os.Pipe()
	if err != nil {
		return errors.Join(err, stdout.Close())
	}
	defer childStderr.Close()
	p.stdout, p.frames = stdout, newFrameReader(stdout)
	p.cmd.Stdout, p.cmd.Stderr = childStdout, childStderr
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		started := make(chan error)
		go p.supervise(started, stderr)
		err = <-started
	}
	if err != nil {
		return errors.Join(err, stdout.Close(), stderr.Close())
	}
	return nil
}

// supervise starts the server, reports that on started, and cleans up when the
// server exits.
func (p *Process) supervise(started chan<- error, stderr *os.File) {
	// Linux sends the parent-death signal when the starting thread ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var err error
	p.group, err = startGroup(p.cmd)
	started <- err
	if err != nil {
		return
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(&p.stderr, stderr)
	}()
	_ = p.cmd.Wait() // Fail reads the outcome from ProcessState
	p.group.release()
	closesWithin(drained, drainWait)
	stderr.Close()
	close(p.exited)
	if !closesWithin(p.closed, drainWait) {
		_ = p.failUnlessClosed(io.EOF)
	}
}

// writeMessages keeps a server that has stopped reading from blocking its callers.
func (p *Process) writeMessages() {
	for {
		select {
		case line := <-p.outgoing:
			if _, err := p.stdin.Write(line); err != nil {
				_ = p.failUnlessClosed(io.EOF)
			}
		case <-p.closed:
			return
		}
	}
}

// Send writes one message to the server.
func (p *Process) Send(ctx context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	select {
	case p.outgoing <- append(line, '\n'):
		return nil
	case <-p.closed:
		return io.EOF
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Receive waits for the server's next message. An error has ended the server.
// One goroutine at a time may call it.
func (p *Process) Receive() (jsonrpc.Message, error) {
	message, err := p.frames.next()
	if err != nil {
		return nil, p.failUnlessClosed(err)
	}
	return message, nil
}

// failUnlessClosed reports a broken pipe, unless our own Close broke it.
func (p *Process) failUnlessClosed(cause error) error {
	select {
	case <-p.closed:
		return io.EOF
	default:
		return p.Fail(cause)
	}
}

// Alive reports whether messages can still pass.
func (p *Process) Alive() bool {
	select {
	case <-p.closed:
		return false
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Close ends the whole group: it closes stdin, then terminates, then kills.
// It never fails, and returns once the server has gone.
func (p *Process) Close() error {
	p.closeOnce.Do(func() {
		close(p.closed)
		p.stdin.Close()
		if !closesWithin(p.exited, exitWait) {
			p.group.terminate()
			if !closesWithin(p.exited, terminateWait) {
				p.group.kill()
			}
		}
		<-p.exited
		p.stdout.Close()
	})
	return nil
}

// Fail ends the server and returns the fault to report, with the end of the
// server's stderr. The first cause wins, since later ones follow from it.
func (p *Process) Fail(cause error) error {
	p.failOnce.Do(func() {
		_ = p.Close()
		if _, known := errors.AsType[*fault.Error](cause); known {
			p.failure = cause
			return
		}
		if errors.Is(cause, io.EOF) {
			cause = fmt.Errorf("it stopped before it answered (%v)", p.cmd.ProcessState)
		}
		p.failure = p.newFault("the server %s failed: %v%s", p.name, cause, p.stderr.quoted()).
			WithHint("Run the server's command by hand, or assync-agent --doctor. A variable that it needs goes under server_env in agent.yaml.")
	})
	return p.failure
}

// newFault hides the API key, which the server's command or its start script may
// hold. It wraps no cause, since that would keep the key.
func (p *Process) newFault(format string, args ...any) *fault.Error {
	return fault.New(fault.ServerFailed, "%s", secret.HideParts(fmt.Sprintf(format, args...), p.secret))
}

func closesWithin(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
