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

	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
	"assync/internal/shared/secret"
)

// A server that was only read from has nothing to save, so the waits are short.
const (
	terminateWait = 100 * time.Millisecond // after stdin closes, before SIGTERM
	killWait      = 500 * time.Millisecond // after stdin closes, before SIGKILL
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
	command Command
	cmd     *exec.Cmd
	group   group
	stdin   io.WriteCloser
	stdout  *os.File
	stderr  *os.File
	tail    tail
	frames  *frameReader

	open     context.Context // ends when no more messages can pass
	end      context.CancelFunc
	exited   chan struct{} // closed when the whole group has been ended
	failOnce sync.Once
	failure  error
}

// Start runs the server in a process group of its own.
func Start(command Command) (*Process, error) {
	// Without this variable, the server would answer from the local file.
	if command.holdsKey(os.Getenv("ASSYNC_DATABASE_URL")) {
		return nil, fault.New(fault.ConfigInvalid, "ASSYNC_DATABASE_URL holds the API key, which is never passed to the server").
			WithHint("Put the database's password in ~/.pgpass, or use another key.")
	}
	p := &Process{command: command, exited: make(chan struct{})}
	p.open, p.end = context.WithCancel(context.Background())
	if err := p.start(); err != nil {
		p.closePipes()
		return nil, p.newFault("cannot start the server: %v", err).
			WithHint("Install assync beside this program, or name a server with --server. Quote a path that has spaces.")
	}
	go p.cleanUp()
	return p, nil
}

func (p *Process) start() (err error) {
	program := p.command.Args[0]
	if !strings.ContainsAny(program, `/\`) {
		if program, err = paths.Binary(program); err != nil {
			return err
		}
	}
	p.cmd = exec.CommandContext(p.open, program, p.command.Args[1:]...)
	p.cmd.Env = p.command.environment(os.Environ(), runtime.GOOS)
	ignoreWorkingDir(p.cmd)
	// With pipes of our own, Wait returns when the server exits, even if its
	// children still hold them, and discards nothing that is yet to be read.
	var childStdout, childStderr *os.File
	if p.stdout, childStdout, err = os.Pipe(); err != nil {
		return err
	}
	defer childStdout.Close()
	if p.stderr, childStderr, err = os.Pipe(); err != nil {
		return err
	}
	defer childStderr.Close()
	p.cmd.Stdout, p.cmd.Stderr, p.frames = childStdout, childStderr, newFrameReader(p.stdout)
	if p.stdin, err = p.cmd.StdinPipe(); err != nil {
		return err
	}
	p.cmd.Cancel, p.cmd.WaitDelay = p.stdin.Close, killWait
	p.group, err = startGroup(p.cmd)
	return err
}

// cleanUp waits for the server to exit, and ends any children that it left behind.
func (p *Process) cleanUp() {
	var draining sync.WaitGroup
	draining.Go(func() { _, _ = io.Copy(&p.tail, p.stderr) })
	_ = p.cmd.Wait() // Fail reads the outcome from ProcessState.
	p.group.kill()
	time.AfterFunc(drainWait, p.closePipes)
	draining.Wait()
	close(p.exited)
}

func (p *Process) closePipes() {
	p.stdout.Close()
	p.stderr.Close()
}

// Send writes one message to the server, and does not wait past ctx for one that has stopped reading.
func (p *Process) Send(ctx context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	// A file finishes one write before it starts the next, so lines never mix.
	_, err = cli.Await(ctx, func() (int, error) { return p.stdin.Write(append(line, '\n')) })
	if err != nil && ctx.Err() == nil {
		return p.failUnlessClosed(io.EOF)
	}
	return err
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
	if !p.Alive() {
		return io.EOF
	}
	return p.Fail(cause)
}

// Alive reports whether messages can still pass.
func (p *Process) Alive() bool { return p.open.Err() == nil }

// Close ends the whole group: it closes stdin, then terminates, then kills.
// It never fails, and returns once the server has gone.
func (p *Process) Close() error {
	p.end()
	terminate := time.AfterFunc(terminateWait, p.group.terminate)
	<-p.exited
	terminate.Stop()
	p.closePipes()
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
		if errors.Is(cause, io.EOF) || errors.Is(cause, os.ErrClosed) {
			cause = fmt.Errorf("it stopped before it answered (%v)", p.cmd.ProcessState)
		}
		p.failure = p.newFault("the server %s failed: %v%s", p.command.Args[0], cause, p.tail.quoted()).
			WithHint("Run the server's command by hand, or assync-agent --doctor. A variable that it needs goes under server_env in agent.yaml.")
	})
	return p.failure
}

// newFault hides the API key, which the server's command or its start script may
// hold. It wraps no cause, since that would keep the key.
func (p *Process) newFault(format string, args ...any) *fault.Error {
	return fault.New(fault.ServerFailed, "%s", secret.HideParts(fmt.Sprintf(format, args...), p.command.Secret))
}
