//go:build unix

package chat_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

func TestKilledAtRandomMoments(t *testing.T) {
	t.Parallel()
	const sessions = 4
	kills := testkit.Sized("CHAT_KILLS", 5, 50)
	for seed := range uint64(sessions) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			u, random := newUser(t, lookUp), rand.New(rand.NewPCG(seed, 0))
			id := u.sessionIn(u.pipe(0, "start\n").Stderr)
			var shown []string
			answers := regexp.MustCompile(`Re: m\d+-\d+\b`)
			for kill := range kills {
				chat := u.open("--resume", id)
				for turn := range 20 {
					chat.send(fmt.Sprintf("m%d-%d\n", kill, turn))
				}
				if kill%4 > 0 { // or else a busy machine would only ever kill the start
					chat.expect("Re: ")
				}
				time.Sleep(time.Duration(random.Int64N(int64(20 * time.Millisecond))))
				shown = append(shown, answers.FindAllString(chat.signal(syscall.SIGKILL).ends(-1), -1)...)
			}
			u.pipe(0, "end\n", "--resume", id)
			kept := said(u.lastRequest(), "assistant")
			equal(t, slices.DeleteFunc(kept, func(answer string) bool { return !slices.Contains(shown, answer) }), shown...)
		})
	}
}

func TestKilledBetweenACallAndItsResult(t *testing.T) {
	t.Parallel()
	u := newUser(t, lookUp)
	id := u.sessionIn(u.pipe(0, "one\n").Stderr)
	log := u.Write("server.log", "")
	chat := u.open("--continue", "--server", "standin -hang assync_mission_show -log "+log).send("two\n")
	eventually(t, "the call", func() bool { return strings.Contains(u.read(log), `"assync_mission_show"`) })
	chat.signal(syscall.SIGKILL).ends(-1)

	records := strings.Split(strings.TrimSpace(u.read(u.path("sessions", id+".jsonl"))), "\n")
	has(t, records[len(records)-1], `"tool_call"`, "assync_mission_show")
	has(t, u.pipe(0, "three\n", "--continue").Stderr, "the last message got no answer: two")
	equal(t, said(u.lastRequest(), "user"), "one", "three")
}

func TestOneProcessHoldsASession(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	first := u.open().send("one\n").expect("Re: one")
	id := regexp.MustCompile(`session_\w+`).FindString(u.pipe(0, "", "sessions").Stdout)
	before := u.stored()
	for _, args := range [][]string{{"--resume", id}, {"sessions", "delete", id}} {
		has(t, u.pipe(2, "intruder\n", args...).Stderr, id, "another process")
	}
	equal(t, []string{u.stored()}, before)
	first.send("/new\n").expect("new session")
	u.pipe(0, "two\n", "--resume", id)
	equal(t, said(u.lastRequest(), "user"), "one", "two")
	first.send("fresh\n/exit\n").ends(0)
	equal(t, said(u.lastRequest(), "user"), "fresh")
}

func TestChatGoesOnPastTheContextWindow(t *testing.T) {
	t.Parallel()
	const turns = 30
	u := newUser(t, func(r fakemodel.Request) fakemodel.Reply {
		if len(said(r, "assistant")) > 8 {
			return fakemodel.Fail(http.StatusBadRequest, "context_length_exceeded", "too long")
		}
		return echo(r)
	})
	var input strings.Builder
	for turn := range turns {
		fmt.Fprintf(&input, "turn %02d\n", turn)
	}
	got := u.pipe(0, input.String())
	equal(t, []int{len(u.model.Requests())}, turns+1)
	has(t, u.lastRequest().Body, "Re: turn 26", "Re: turn 28")
	equal(t, []int{strings.Count(u.pipe(0, "", "sessions", "show", u.sessionIn(got.Stderr)).Stdout, "Re: turn")}, turns)
}

func TestHistoryKeepsToItsBudget(t *testing.T) {
	t.Parallel()
	u := newUser(t, fakemodel.InOrder(fakemodel.Write("Noted.")))
	long := strings.Repeat("word ", 20_000) + "\n"
	u.pipe(0, "first\n"+strings.Repeat(long, 4))
	live := len(said(u.lastRequest(), "user"))
	u.pipe(0, "last\n", "--continue")
	equal(t, []int{live, len(said(u.lastRequest(), "user"))}, 3, 3)
}

func TestContinueTakesThisProjectsLatest(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	u.InitRepo()
	repository := u.Dir
	u.pipe(0, "older\n")
	id := u.sessionIn(u.pipe(0, "repository\n").Stderr)
	u.pipe(0, "named\n", "--project-id", "project_atlas")
	u.Dir = t.TempDir()
	has(t, u.pipe(2, "", "--continue").Stderr, "no session of")
	u.pipe(0, "folder\n")

	u.pipe(0, "more\n", "--continue", "--project-id", "project_atlas")
	equal(t, said(u.lastRequest(), "user"), "named", "more")
	log := u.Write("server.log", "")
	u.pipe(0, "from afar\n", "--server", "standin -log "+log, "--resume", strings.ToUpper(id[len("session_"):len(id)-2]))
	has(t, u.read(log), `"project_id":"project_atlas"`)
	u.Dir = filepath.Dir(u.Write(filepath.Join(repository, "sub", "file"), ""))
	u.pipe(0, "more\n", "--continue")
	equal(t, said(u.lastRequest(), "user"), "repository", "from afar", "more")

	has(t, u.pipe(2, "", "--continue", "--resume", id).Stderr, "--continue", "--resume")
	has(t, u.pipe(2, "", "--resume", "../agent").Stderr, "no session")
}

// A symbolic link stands in for another letter case, which Linux does not have.
func TestContinueKnowsAFolderByAnotherName(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	u.pipe(0, "one\n")
	renamed := filepath.Join(t.TempDir(), "renamed")
	if err := errors.Join(os.Rename(u.Dir, renamed), os.Symlink(renamed, u.Dir)); err != nil {
		t.Fatal(err)
	}
	u.pipe(0, "two\n", "--continue")
	equal(t, said(u.lastRequest(), "user"), "one", "two")
}

func TestLocalSessionStaysLocal(t *testing.T) {
	t.Parallel()
	u, local := newUser(t, echo), fakemodel.Start(t, echo)
	u.pipe(0, "private\n", "--local", "--model", "llama", "--base-url", local.URL)
	u.Write(u.path("agent.yaml"), "local: false\nmodel: hosted\nbase_url: "+u.model.URL+"\n")
	u.pipe(0, "onward\n", "--continue")
	last := local.Requests()[1]
	equal(t, []string{last.Model, last.Header.Get("Authorization")}, "llama", "")
	has(t, u.pipe(2, "more\n", "--continue", "--base-url", u.model.URL).Stderr, "held with a local model", "--local=false")
	equal(t, []int{len(u.model.Requests())}, 0)

	u.pipe(0, "public\n", "--continue", "--local=false")
	equal(t, append(said(u.lastRequest(), "user"), u.lastRequest().Model), "private", "onward", "public", "hosted")
}

func TestOnlyFlagsMoveALocalSession(t *testing.T) {
	t.Parallel()
	u, local := newUser(t, echo), fakemodel.Start(t, echo)
	u.pipe(0, "private\n", "--local", "--model", "llama", "--base-url", local.URL)
	// OPENAI_BASE_URL is on loopback too, as a gateway to a hosted model would be.
	u.pipe(0, "by flag\n", "--continue", "--local")
	u.Write(u.path("agent.yaml"), "local: true\n")
	u.pipe(0, "by file\n", "--continue")
	equal(t, []int{len(local.Requests()), len(u.model.Requests())}, 3, 0)

	hosted := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the hosted model was asked") })
	u.Setenv(fakemodel.Proxy(t, hosted, "hosted.test")...)
	has(t, u.pipe(2, "more\n", "--continue", "--base-url", "https://hosted.test/v1").Stderr, "held with a local model")
	u.pipe(0, "elsewhere\n", "--continue", "--local", "--base-url", u.model.URL)
	has(t, u.lastRequest().Body, "Re: private", "Re: by flag", "Re: by file")
}

func TestSessionsLineUpInAnyScript(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	u.pipe(0, "hello\n", "--project-id", "project_商店")
	has(t, u.pipe(0, "", "sessions").Stdout, "PROJECT       FIRST", "project_商店  hello")
}

func TestSessionsAreListedShownExportedAndDeleted(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	u.pipe(0, "/help\n")
	has(t, u.pipe(0, "", "sessions").Stderr, "no sessions")
	u.Write("shared.png", png)
	u.Write("own.txt", "confidential")
	got := u.pipe(1, "/image shared.png\n/file own.txt\nfirst \x1b[31mwords\n/export my notes.md\n/export 'own.txt'\n")
	has(t, got.Stderr, "file exists")
	id, other := u.sessionIn(got.Stderr), u.sessionIn(u.pipe(0, "/image shared.png\nsecond\n").Stderr)
	has(t, u.pipe(0, "", "sessions", "list").Stdout, id, other, "first words")

	want := "# Assync chat " + id + "\n\n## You\n\nfirst words\n\nAttached: `own.txt`\n\nAttached: `shared.png`\n\n## Assync\n\nRe: first words\n"
	equal(t, []string{u.pipe(0, "", "sessions", "show", id).Stdout, u.read(filepath.Join(u.Dir, "my notes.md"))}, want, want)
	for path, mode := range map[string]os.FileMode{u.path("sessions"): 0o700, u.path("media"): 0o700, u.path("sessions", id+".jsonl"): 0o600} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != mode {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}

	u.pipe(0, "", "sessions", "delete", id)
	lacks(t, u.stored(), "confidential", "first")
	has(t, u.stored(), png)
	has(t, u.pipe(2, "", "sessions", "show", id).Stderr, "no session")
}

// The files under testdata/format1 stay as they are: every release must open them.
func TestFormat1Resumes(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	if err := os.CopyFS(u.path(), os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	got := u.pipe(0, "/usage\nthree\n", "--continue", "--project-id", "project_atlas")
	has(t, got.Stderr, "2 turns, 5 requests: 400 input tokens (160 cached), 40 output tokens")
	lacks(t, got.Stderr, "warning")
	r := u.lastRequest()
	equal(t, said(r, "user"), "one", "two", "three")
	equal(t, []string{r.Model, r.Reasoning.Effort, r.Instructions[:9]}, "gpt-5.5", "high", "Be brief.")
	equal(t, r.ToolNames(), "assync_mission_list", "assync_mission_show")
	equal(t, said(r, "assistant"), "Re: one", "Re: two")
	has(t, r.Body, "some notes", dataURL("png", png))

	id := u.sessionIn(got.Stderr)
	has(t, u.pipe(0, "", "sessions", "show", id).Stdout, "Attached: `notes.txt`", "Re: one", "No answer", "Re: two", "Re: three")
	u.pipe(0, "", "sessions", "delete", id)
	lacks(t, u.stored(), "some notes", png)
}

func TestRedactNamesTheCommandThatDeletesChatsCopies(t *testing.T) {
	t.Parallel()
	u, _ := newOwner(t, listMissions, "shop")
	mission := u.createMission("The door code is swordfish")
	u.pipe(0, "What is there?\n")
	u.pipe(0, "/status\n")
	advice := u.Must("assync", "redact", mission, "title")
	has(t, u.stored(), "swordfish")

	u.Must("assync", strings.Fields(advice[strings.LastIndex(advice, "chat sessions"):])...)
	lacks(t, u.stored(), "swordfish")
}

func TestDeletingSeveralSessions(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	closed := u.sessionIn(u.pipe(0, "closed\n").Stderr)
	held := u.open().send("held\n").expect("Re: held")
	for _, args := range [][]string{{}, {closed, "--all"}, {closed, "mistyped"}} {
		u.pipe(2, "", append([]string{"sessions", "delete"}, args...)...)
	}
	has(t, u.stored(), "Re: closed")

	got := u.pipe(2, "", "sessions", "delete", "--all")
	has(t, got.Stderr, "another process")
	equal(t, []string{got.Stdout}, "Deleted "+closed+"\n")
	held.send("/exit\n").ends(0)
	u.pipe(0, "", "sessions", "delete", "--all")
	lacks(t, u.stored(), "Re: ")
}
