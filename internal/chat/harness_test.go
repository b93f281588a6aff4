//go:build unix

package chat_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

// patience only bounds a test that is failing.
const patience = 60 * time.Second

// user has a key, the stand-in server, a scripted model and no keychain.
type user struct {
	*testkit.User
	tb    testing.TB
	model *fakemodel.Server
}

func newUser(tb testing.TB, script fakemodel.Script) *user {
	tb.Helper()
	u := &user{testkit.NewUser(tb), tb, fakemodel.Start(tb, script)}
	u.Setenv("OPENAI_BASE_URL="+u.model.URL, "OPENAI_API_KEY="+testkit.Key, "ASSYNC_MCP_COMMAND=standin",
		"TERM=xterm-256color", "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(u.Home, "no-bus"))
	u.Write(u.path("agent.yaml"), "version: 1\n")
	return u
}

// echo answers each message with its own words.
func echo(r fakemodel.Request) fakemodel.Reply { return fakemodel.Write("Re: " + r.Question()) }

// lookUp thinks and calls a tool before it echoes.
func lookUp(r fakemodel.Request) fakemodel.Reply {
	if strings.HasPrefix(r.Input[len(r.Input)-1].CallID, "call_") {
		return fakemodel.Output(fakemodel.Reasoning("sealed"), fakemodel.Message("final_answer", "write\nRe: "+r.Question()))
	}
	return fakemodel.Output(fakemodel.Reasoning("sealed"), fakemodel.FunctionCall("assync_mission_show", `{"key":"mission_001"}`))
}

func (u *user) path(parts ...string) string {
	return filepath.Join(append([]string{u.Home, "assync"}, parts...)...)
}

func (u *user) chat(args ...string) *exec.Cmd {
	return u.Command("assync", append([]string{"chat"}, args...)...)
}

// pipe runs a chat on input, and requires this exit status.
func (u *user) pipe(status int, input string, args ...string) testkit.Outcome {
	u.tb.Helper()
	cmd := u.chat(args...)
	cmd.Stdin = strings.NewReader(input)
	got := u.Start(cmd)()
	if got.Status != status {
		u.tb.Fatalf("chat %q: status %d, want %d\n%s%s", args, got.Status, status, got.Stdout, got.Stderr)
	}
	lacks(u.tb, got.Stdout+got.Stderr, testkit.Key, "goroutine ", "\x1b")
	return got
}

func (u *user) lastRequest() fakemodel.Request {
	u.tb.Helper()
	requests := u.model.Requests()
	if len(requests) == 0 {
		u.tb.Fatal("the model got no request")
	}
	return requests[len(requests)-1]
}

func (u *user) read(path string) string {
	u.tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		u.tb.Fatal(err)
	}
	return string(data)
}

// stored is all that the files under the user's home hold.
func (u *user) stored() string {
	u.tb.Helper()
	var all strings.Builder
	err := filepath.WalkDir(u.Home, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			all.WriteString(u.read(path))
		}
		return err
	})
	if err != nil {
		u.tb.Fatal(err)
	}
	return all.String()
}

func (u *user) sessionIn(stderr string) string {
	u.tb.Helper()
	found := regexp.MustCompile(`assync chat --resume (session_\w+)`).FindStringSubmatch(stderr)
	if found == nil {
		u.tb.Fatalf("no resume line in:\n%s", stderr)
	}
	return found[1]
}

// said lists what one role says in a request. Of the last message it takes the question alone.
func said(r fakemodel.Request, role string) (texts []string) {
	for _, item := range r.Input {
		if item.Role == role {
			texts = append(texts, item.Content[0].Text)
		}
	}
	if role == "user" {
		texts[len(texts)-1] = r.Question()
	}
	return texts
}

func has(tb testing.TB, text string, wanted ...string) {
	tb.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			tb.Errorf("%q is missing from:\n%.3000s", want, text)
		}
	}
}

func lacks(tb testing.TB, text string, unwanted ...string) {
	tb.Helper()
	for _, bad := range unwanted {
		if strings.Contains(text, bad) {
			tb.Errorf("%q is in:\n%.3000s", bad, text)
		}
	}
}

func equal[T comparable](tb testing.TB, got []T, want ...T) {
	tb.Helper()
	if !slices.Equal(got, want) {
		tb.Errorf("got %.1000s, want %.1000s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting for %s", what)
		}
	}
}

// live is a running chat, on a pseudo-terminal that answers no query or on pipes.
type live struct {
	tb   testing.TB
	cmd  *exec.Cmd
	keys io.WriteCloser

	mu      sync.Mutex
	output  []byte
	seen    int
	more    chan struct{}
	drained chan struct{}
}

func (u *user) terminal(args ...string) *live {
	u.tb.Helper()
	cmd := u.chat(args...)
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 200})
	if err != nil {
		u.tb.Fatal(err)
	}
	return follow(u.tb, cmd, file, file)
}

// open starts a chat on pipes, with stdout and stderr merged.
func (u *user) open(args ...string) *live {
	u.tb.Helper()
	cmd := u.chat(args...)
	stdin, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		u.tb.Fatal(err)
	}
	return follow(u.tb, cmd, stdin, output)
}

func follow(tb testing.TB, cmd *exec.Cmd, keys io.WriteCloser, output io.Reader) *live {
	tb.Helper()
	l := &live{tb: tb, cmd: cmd, keys: keys, more: make(chan struct{}, 1), drained: make(chan struct{})}
	go func() {
		defer close(l.drained)
		_, _ = io.Copy(l, output) // a pseudo-terminal ends with an error
	}()
	tb.Cleanup(func() { keys.Close() })
	return l
}

func (l *live) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.output = append(l.output, data...)
	select {
	case l.more <- struct{}{}:
	default:
	}
	return len(data), nil
}

func (l *live) raw() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return string(l.output)
}

func (l *live) text() string { return ansi.Strip(l.raw()) }

func (l *live) send(keys string) *live {
	l.tb.Helper()
	if _, err := io.WriteString(l.keys, keys); err != nil {
		l.tb.Fatalf("%v\n%s", err, l.text())
	}
	return l
}

// expect waits for each text, after all that it has seen before.
func (l *live) expect(texts ...string) *live {
	l.tb.Helper()
	deadline := time.After(patience)
	for _, text := range texts {
		for ended := false; !l.pass(text); {
			if ended {
				l.tb.Fatalf("%q never came:\n%s", text, l.text())
			}
			select {
			case <-l.more:
			case <-l.drained:
				ended = true
			case <-deadline:
				ended = true
			}
		}
	}
	return l
}

func (l *live) pass(text string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	at := strings.Index(string(l.output[l.seen:]), text)
	if at >= 0 {
		l.seen += at + len(text)
	}
	return at >= 0
}

// ask sends a message at the prompt, and waits for the echo of it.
func (l *live) ask(message string) *live {
	l.tb.Helper()
	return l.send(message+"\r").expect("Re: "+message, "> ")
}

// ends waits for the chat to exit with this status, which is -1 after a kill.
func (l *live) ends(status int) string {
	l.tb.Helper()
	select {
	case <-l.drained:
	case <-time.After(patience):
		l.tb.Fatalf("the chat does not end:\n%s", l.text())
	}
	if err := l.cmd.Wait(); l.cmd.ProcessState.ExitCode() != status {
		l.tb.Fatalf("got %v, want status %d:\n%s", err, status, l.text())
	}
	return l.text()
}

func (l *live) leave() string {
	l.tb.Helper()
	return l.send("\x04").ends(0)
}

func (l *live) signal(signal os.Signal) *live {
	l.tb.Helper()
	if err := l.cmd.Process.Signal(signal); err != nil {
		l.tb.Fatalf("%v\n%s", err, l.text())
	}
	return l
}
