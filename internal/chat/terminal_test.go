//go:build unix

package chat_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

func TestTurnAndResume(t *testing.T) {
	t.Parallel()
	u := newUser(t, lookUp)
	chat := u.terminal("-v").expect("> ").send("**one**\r").expect("status_show", `✓ assync_mission_show {"key":"mission_001"}`, "Re: \x1b[1mone")
	id := u.sessionIn(chat.leave())
	has(t, chat.raw(), "\x1b[?2004l")

	u.Setenv("NO_COLOR=1")
	chat = u.terminal("--resume", id).expect("1 turn", "Re: ", "> ").send("\x1b[A again\r").expect("Re: ", "again")
	chat.leave()
	equal(t, said(u.lastRequest(), "user"), "**one**", "**one** again")
	lacks(t, chat.raw(), "\x1b[36m")
}

func TestEachSettingReachesTheNextRequestAndStays(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	settings := func() []string {
		r := u.lastRequest()
		return []string{r.Model, r.Reasoning.Effort, r.Instructions[:10], fmt.Sprint(len(r.Tools))}
	}
	chat := u.terminal().expect("> ")
	for _, step := range [][]string{
		{"/model", "gpt-5.4-mini", "none", "You answer", "7"},
		{"/mo\tgpt-5", "gpt-5", "minimal", "You answer", "7"},
		{"/effort high", "gpt-5", "high", "You answer", "7"},
		{"/system In French.", "gpt-5", "high", "In French.", "7"},
		{"/tools status_show, assync_mission_list", "gpt-5", "high", "In French.", "2"},
	} {
		chat.send(step[0] + "\r").ask("now")
		equal(t, settings(), step[1:]...)
	}
	chat.leave()
	u.pipe(0, "now\n", "--continue")
	equal(t, settings(), "gpt-5", "high", "In French.", "2")
	u.pipe(0, "/effort default\n/system default\n/tools default\nnow\n", "--continue", "--model", "gpt-5.5")
	equal(t, settings(), "gpt-5.5", "none", "You answer", "7")
}

func TestApprovedAndRejectedCalls(t *testing.T) {
	t.Parallel()
	u := newUser(t, lookUp)
	log := u.Write("server.log", "")
	chat := u.terminal("--approve", "--server", "standin -log "+log).expect("> ").send("look\r")
	for _, step := range [][2]string{
		{"status_show", "y"},
		{"mission_list", "xN"},
		{"decision_list", "Y"},
		{"execution_handoff_list", "y"},
		{`mission_show {"key":"mission_001"}?`, "n"},
	} {
		chat.expect("Run assync_" + step[0]).send(step[1])
	}
	chat.expect("Re: look").send("again\r").expect("Run ").send("\x03").expect("Stopped.").leave()
	has(t, u.lastRequest().Ledger(), "project_atlas")
	lacks(t, u.lastRequest().Ledger(), "Ship the importer")
	has(t, u.lastRequest().Output("assync_mission_show"), "rejected")
	equal(t, []int{strings.Count(u.read(log), "tools/call")}, 3)
	lacks(t, u.read(log), "assync_mission_")
}

func TestPastedLinesAreOneMessage(t *testing.T) {
	t.Parallel()
	u := newUser(t, fakemodel.InOrder(fakemodel.Write("Noted.")))
	long := strings.Repeat("日本語の\tテキスト\r", 8000) + "end"
	chat := u.terminal().expect("> ")
	for keys, want := range map[string]string{
		"\x1b[200~one\r\ntwo\rthree\x1b[201~": "one\ntwo\nthree",
		"\x1b[200~" + long + "\x1b[201~":      strings.ReplaceAll(long, "\r", "\n"),
		"not\r\rmarked\r\nas a paste":         "not\n\nmarked\nas a paste",
		"\x1b[200~/* code */\rx\x1b[201~":     "/* code */\nx",
		"/etc/hosts\ris unmarked":             "/etc/hosts\nis unmarked",
		"typed\x1b\rlines":                    "typed\nlines",
		"dropped\x03wrld\x02\x02\x02o\x01é ":  "é world",
	} {
		chat.send(keys+"\r").expect("Noted.", "> ")
		equal(t, []string{u.lastRequest().Question()}, want)
	}
	chat.leave()
	equal(t, []int{len(u.model.Requests())}, 7)
}

// drafting streams text, and finishes with reply once it is released.
func drafting(text string, release <-chan struct{}, reply fakemodel.Reply) fakemodel.Reply {
	return func(w http.ResponseWriter, r fakemodel.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: {\"type\":\"response.output_text.delta\",\"delta\":\"write\\n%s\"}\n\n", text)
		_ = http.NewResponseController(w).Flush()
		<-release
		reply(w, r)
	}
}

func TestTypingDuringATurnShowsAndWaits(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	u := newUser(t, func(r fakemodel.Request) fakemodel.Reply {
		if strings.HasPrefix(r.Question(), "slow") {
			return drafting("thinking", release, echo(r))
		}
		return echo(r)
	})
	defer close(release)
	chat := u.terminal().expect("> ").send("slow\r").expect("thinking").send("second").expect("second")
	chat.send("\r").expect("Next: second").send("thi").expect("thi")
	release <- struct{}{}
	chat.expect("Re: slow", "Re: second").send("rd\r").expect("Re: third")

	chat.send("slow again\r").expect("thinking").send("unwanted\r").expect("Next: unwanted").send("\x03").expect("Stopped.", "unwanted")
	chat.send("\x03").leave()
	equal(t, []string{u.lastRequest().Question()}, "slow again")
}

func TestAHalfTypedLineAnswersNoQuestion(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	u := newUser(t, fakemodel.InOrder(
		drafting("thinking", release, fakemodel.Call("assync_mission_show", `{"key":"mission_001"}`)), fakemodel.Write("Noted.")))
	chat := u.terminal("--approve", "--no-prefetch").expect("> ").send("look\r").expect("thinking").send("wh").expect("wh")
	close(release)
	chat.expect("First send your line").send("y").expect("why").send("\x15").expect("[y/n]\x1b").send("n").expect("Noted.").leave()
	has(t, u.lastRequest().Output("assync_mission_show"), "rejected")
}

func TestClearForgetsTheConversation(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	u.terminal().expect("> ").ask("one").send("/c\t\r").expect("\x1b[2J", "--resume", "new session").ask("two").leave()
	lacks(t, u.lastRequest().Body, "Re: one")
}

func TestCtrlCStopsOnlyTheTurn(t *testing.T) {
	t.Parallel()
	u := newUser(t, fakemodel.InOrder(
		drafting(`half \u001b]0;title\u0007done`, t.Context().Done(), fakemodel.Write("late")),
		fakemodel.Fail(http.StatusBadRequest, "bad", "no \x1b]0;title\aluck"),
		fakemodel.Call("assync_mission_show", `{"key":"`+"\u009b2J"+`"}`),
		fakemodel.Write("Re: three")))
	chat := u.terminal().expect("> ").send("one\r").expect("half done", "not checked").send("\x03").expect("Stopped.")
	chat.send("two\r").expect("no luck").ask("three").leave()
	equal(t, said(u.lastRequest(), "user"), "three")
	lacks(t, chat.raw(), "\x1b]", "\u009b")
}

func TestCtrlCDoesNotWaitForAServerThatIsStarting(t *testing.T) {
	t.Parallel()
	chat := newUser(t, echo).terminal("--server", "sleep 600").expect("> ").send("one\r").expect("Ctrl-C stops")
	lacks(t, chat.send("\x03").expect("Stopped.").leave(), "warning") // of a start that has timed out
}

func TestCtrlCKeepsAServerThatIsNotStuck(t *testing.T) {
	t.Parallel()
	u := newUser(t, fakemodel.InOrder(drafting("thinking", t.Context().Done(), fakemodel.Write("late")), fakemodel.Write("Re: two")))
	log := u.Write("server.log", "")
	chat := u.terminal("--server", "standin -log "+log).expect("> ").send("one\r").expect("thinking")
	chat.send("\x03").expect("Stopped.").ask("two").leave()
	equal(t, []int{strings.Count(u.read(log), "tools/list")}, 1)
}

func TestTerminalIsRestoredAfterASignal(t *testing.T) {
	t.Parallel()
	chat := newUser(t, echo).terminal().expect("> ").signal(syscall.SIGTERM)
	chat.expect("\x1b[?2004l", "TERMINATED: stopped by a signal (terminated)\r\n").ends(143) // raw mode would add no \r
}

func TestSignalEndsAChatWhoseOutputIsBlocked(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"xterm", "dumb"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, echo)
			u.Setenv("TERM=" + kind)
			u.Write(u.path("agent.yaml"), "system_prompt: "+strings.Repeat("long ", 100_000))
			screen, tty, err := pty.Open()
			if err != nil {
				t.Fatal(err)
			}
			defer screen.Close()
			defer tty.Close()
			before, _ := term.GetState(int(tty.Fd()))
			cmd := u.chat()
			cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			fmt.Fprint(screen, "/system\n")
			if _, err := io.CopyN(io.Discard, screen, 8<<10); err != nil { // the start of one long write
				t.Fatal(err)
			}
			chat := follow(t, cmd, screen, strings.NewReader("")).signal(syscall.SIGTERM)
			defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
			chat.ends(143)
			if after, err := term.GetState(int(tty.Fd())); err != nil || *after != *before {
				t.Errorf("the terminal was %v, and is left as %v: %v", before, after, err)
			}
		})
	}
}

func TestNoHelperProgramRuns(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	for _, program := range []string{"tmux", "dbus-launch"} {
		u.Write("bin/"+program, "#!/bin/sh\necho "+program+" ran >"+u.path("ran")+"\n")
	}
	u.Setenv("PATH="+filepath.Join(u.Dir, "bin")+":"+testkit.Bin(t), "TMUX=set", "DBUS_SESSION_BUS_ADDRESS=", "XDG_RUNTIME_DIR="+u.Home)
	u.terminal().expect("> ").ask("hello").leave()
	has(t, u.pipe(2, "", "key", "delete").Stderr, "KEYCHAIN_UNAVAILABLE")
	lacks(t, u.stored(), " ran\n")
}

// Only a real terminal shows what is left after the erasing.
func TestTallDraftLeavesNoTrace(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "tmux")
	release := make(chan struct{}, 1)
	defer close(release)
	u := newUser(t, fakemodel.InOrder(
		drafting(strings.Repeat(`unchecked 日本語 words that are wider than the window is\n`, 200), release, fakemodel.Write("The **checked** answer."))))
	u.Setenv("TMUX_TMPDIR="+shortTempDir(t), "LANG=C.UTF-8")
	// The steps put rows above the draft. Without them, a narrower window pushes it out of reach.
	u.Must("tmux", "-f", os.DevNull, "new-session", "-d", "-x", "40", "-y", "12", "assync", "chat", "-v")
	defer u.Run("tmux", "kill-server")
	shows := func(text string) (screen string) {
		eventually(t, text, func() bool {
			screen = u.Must("tmux", "capture-pane", "-p", "-J", "-S", "-")
			return strings.Contains(screen, text)
		})
		return screen
	}
	shows(">")
	u.Must("tmux", "send-keys", "question", "Enter")
	has(t, shows("Draft"), "unchecked")
	u.Must("tmux", "resize-window", "-x", "30")
	release <- struct{}{}
	screen := shows("The checked answer.")
	has(t, screen, "> question")
	lacks(t, screen, "unchecked", "window", "Draft")
}

// shortTempDir can hold a socket, whose path has a low limit.
func shortTempDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "chat") //nolint:usetesting // t.TempDir is too long.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}
