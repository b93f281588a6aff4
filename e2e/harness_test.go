// Package e2e_test runs the real binaries as users do. Only the model is scripted.
package e2e_test

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

const (
	// The stand-in server's ledger has these.
	question   = "What does mission_001 say?"
	answer     = "mission_001 is active."
	showTool   = "assync_mission_show"
	showArgs   = `{"key":"mission_001"}`
	demoServer = "assync --demo mcp"

	// unread is a question that only a model can read.
	unread  = "Zounds, whither the moon?"
	notRead = "NOT_VERIFIED: The answer could not be read from the ledger."
)

// patience only bounds a test that is failing.
const patience = 20 * time.Second

// scene is a user with a key, a scripted model and the stand-in server.
type scene struct {
	*testkit.User
	t         *testing.T
	model     *fake.Server
	serverLog string
}

func newScene(t *testing.T, script fake.Script, standinFlags ...string) *scene {
	t.Helper()
	s := &scene{User: testkit.NewUser(t), t: t, model: fake.Start(t, script)}
	s.serverLog = filepath.Join(s.Home, "server.log")
	s.Setenv("OPENAI_API_KEY="+testkit.Key, "OPENAI_BASE_URL="+s.model.URL,
		"ASSYNC_MCP_COMMAND="+quote(append([]string{"standin", "-log", s.serverLog}, standinFlags...)...))
	return s
}

// says scripts a model that answers in writing.
func says(text string) fake.Script { return fake.InOrder(fake.Write(text)) }

// replies scripts a model that gives these replies as they are, and repeats the last.
func replies(texts ...string) fake.Script {
	var all []fake.Reply
	for _, text := range texts {
		all = append(all, fake.Say(text))
	}
	return fake.InOrder(all...)
}

// newSample is a scene with our own server, on the sample ledger.
func newSample(t *testing.T, script fake.Script) *scene {
	t.Helper()
	s := newScene(t, script)
	s.Setenv("ASSYNC_MCP_COMMAND="+demoServer, "TZ=UTC")
	return s
}

// showsThenAnswers is the usual run: one call, then the answer.
func showsThenAnswers() fake.Script {
	return fake.InOrder(fake.Call(showTool, showArgs), fake.Write(answer))
}

func quote(words ...string) string {
	var quoted []string
	for _, word := range words {
		quoted = append(quoted, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
	}
	return strings.Join(quoted, " ")
}

func (s *scene) configure(yaml string) {
	s.Write(filepath.Join(s.Home, "assync", "agent.yaml"), yaml)
}

func (s *scene) ask(args ...string) outcome {
	s.t.Helper()
	return s.start(s.Command("assync-agent", args...))()
}

func (s *scene) pipe(stdin string, args ...string) outcome {
	s.t.Helper()
	cmd := s.Command("assync-agent", args...)
	cmd.Stdin = strings.NewReader(stdin)
	return s.start(cmd)()
}

// chat pipes messages through a chat.
func (s *scene) chat(messages string, args ...string) outcome {
	s.t.Helper()
	cmd := s.Command("assync-chat", args...)
	cmd.Stdin = strings.NewReader(messages)
	return s.start(cmd)()
}

// start returns a wait that also checks what must hold of every run: no key
// shown, no stack trace, no process left.
func (s *scene) start(cmd *exec.Cmd) (wait func() outcome) {
	s.t.Helper()
	// Every descendant inherits this pipe, so it closes when the last of them ends.
	alive, held, err := os.Pipe()
	if err != nil {
		s.t.Fatal(err)
	}
	defer held.Close()
	cmd.ExtraFiles = []*os.File{held}
	finish := s.Start(cmd)
	return func() outcome {
		s.t.Helper()
		got := outcome{finish(), s.t}
		shown := got.Stdout + got.Stderr
		for _, secret := range []string{testkit.Key[8:14], testkit.Key[len(testkit.Key)-4:], "goroutine "} {
			if strings.Contains(shown, secret) {
				s.t.Errorf("the output shows %q:\n%s", secret, shown)
			}
		}
		defer alive.Close()
		_ = alive.SetReadDeadline(time.Now().Add(patience))
		if _, err := io.ReadAll(alive); err != nil {
			s.t.Errorf("a process is left: %v", err)
		}
		return got
	}
}

// received is all that the stand-in server has logged.
func (s *scene) received() string {
	log, _ := os.ReadFile(s.serverLog) // none if it never started
	return string(log)
}

func (s *scene) requests(want int) []fake.Request {
	s.t.Helper()
	requests := s.model.Requests()
	if len(requests) != want {
		s.t.Fatalf("the model got %d requests, want %d", len(requests), want)
	}
	return requests
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

type outcome struct {
	testkit.Outcome
	t *testing.T
}

// answers wants this answer alone, and a quiet stderr.
func (o outcome) answers(want string) {
	o.t.Helper()
	if o.Status != 0 || o.Stdout != want+"\n" || o.Stderr != "" {
		o.t.Errorf("status %d, stdout %q, stderr %q; want the answer %q", o.Status, o.Stdout, o.Stderr, want)
	}
}

// prints wants an answer with these parts, and a quiet stderr.
func (o outcome) prints(parts ...string) {
	o.t.Helper()
	if o.Status != 0 || o.Stderr != "" {
		o.t.Errorf("status %d, stderr %q", o.Status, o.Stderr)
	}
	contains(o.t, o.Stdout, parts...)
}

// fails wants an empty stdout, and a code and its cause on stderr.
func (o outcome) fails(status int, code string, causes ...string) {
	o.t.Helper()
	if o.Status != status || o.Stdout != "" || !regexp.MustCompile(`(?m)^`+code+`: .`).MatchString(o.Stderr) {
		o.t.Errorf("status %d, stdout %q, stderr %q; want status %d and %s", o.Status, o.Stdout, o.Stderr, status, code)
	}
	contains(o.t, o.Stderr, causes...)
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%.3000s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, word := range unwanted {
		if strings.Contains(text, word) {
			t.Errorf("%q is in:\n%.3000s", word, text)
		}
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

// each runs the cases of a table side by side.
func each[T any](t *testing.T, cases map[string]T, run func(*testing.T, T)) {
	t.Helper()
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(t, c)
		})
	}
}
