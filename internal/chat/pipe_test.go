//go:build unix

package chat_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

func TestPipeHoldsOnlyCheckedAnswers(t *testing.T) {
	t.Parallel()
	u := newUser(t, fakemodel.InOrder(
		fakemodel.Write("mission_001 is completed."), fakemodel.Write("mission_001 is \x1b[2Jactive."), fakemodel.Write("Yes.")))
	got := u.pipe(0, "/help\nState?\n\n/usage\nSure?\n/exit\nunread\n")
	equal(t, []string{got.Stdout}, "mission_001 is active.\nYes.\n")
	has(t, got.Stderr, "/export", "1 turn, 2 requests: 200 input tokens (80 cached), 20 output tokens", "assync chat --resume session_")
	equal(t, said(u.lastRequest(), "user"), "State?", "Sure?")
	equal(t, said(u.lastRequest(), "assistant"), "mission_001 is active.")
}

func TestPipeReadsTextAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("/EFFORT Low\r\né\r\ntwo\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, input := range []string{"\ufeff/effort low\r\n\r\n  é \r\ntwo", "/effort low\ré\rtwo\r", utf16} {
		u := newUser(t, echo)
		equal(t, []string{u.pipe(0, input).Stdout, u.lastRequest().Reasoning.Effort}, "Re: é\nRe: two\n", "low")
	}
}

func TestFailedLineEndsOnlyItself(t *testing.T) {
	t.Parallel()
	u := newUser(t, func(r fakemodel.Request) fakemodel.Reply {
		switch r.Question() {
		case "write":
			return fakemodel.Call("assync_mission_delete", `{"key":"mission_001"}`)
		case "fail":
			return fakemodel.Fail(http.StatusBadRequest, "bad", "no such luck")
		case "narrowed":
			return fakemodel.Call("assync_mission_show", `{"key":"mission_001"}`)
		}
		return echo(r)
	})
	for line, cause := range map[string]string{
		"write":                          "Tool assync_mission_delete not found",
		"fail":                           "no such luck",
		"/tools mission_list\nnarrowed":  "Tool assync_mission_show not found",
		"/tools assync_mission_delete":   "only narrows",
		"/effort huge":                   `no effort "huge"`,
		"/model two words":               "not the name of a model",
		"/nonsense":                      "no command /nonsense",
		"/new please":                    "takes no argument",
		"/export":                        "nothing to export",
		"caf\xe9":                        "not UTF-8",
		strings.Repeat("long ", 600_000): "INPUT_TOO_LARGE",
	} {
		got := u.pipe(1, line+"\n/etc/hosts is a message\n")
		has(t, got.Stderr, cause)
		equal(t, []string{got.Stdout}, "Re: /etc/hosts is a message\n")
		equal(t, said(u.lastRequest(), "user"), "/etc/hosts is a message")
	}
}

func TestToolsCannotPassTheConfiguredOnes(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	u.pipe(0, "/tools mission_list decision_list\none\n")
	u.Write(u.path("agent.yaml"), "tools: [assync_status_show, assync_mission_list]\n")
	has(t, u.pipe(1, "/tools decision_list\ntwo\n", "--continue").Stderr, "only narrows")
	equal(t, u.lastRequest().ToolNames(), "assync_mission_list")
	u.pipe(0, "/tools default\nthree\n", "--continue")
	equal(t, u.lastRequest().ToolNames(), "assync_status_show", "assync_mission_list")
}

func TestEachTurnReadsTheLedgerAfresh(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	u.Setenv("ASSYNC_MCP_COMMAND=")
	u.InitRepo()
	u.Must("assync", "project", "register", ".", "--id", "project_shop")
	u.Must("assync", "mission", "create", "Add a till")
	chat := u.open()
	for turn := range 5 {
		title := fmt.Sprint("Paint shelf ", turn)
		u.Must("assync", "mission", "create", title)
		chat.send("News?\n").expect("Re: News?")
		has(t, u.lastRequest().Ledger(), fmt.Sprint("Missions ", turn+2, " planned"))
	}
	id := u.sessionIn(chat.send("/exit\n").ends(0))
	u.pipe(0, "News?\n", "--resume", id)

	log := u.read(u.path("sessions", id+".jsonl"))
	results := strings.Count(log, `"tool_result"`)
	equal(t, []int{strings.Count(u.lastRequest().Body, "<ledger>\\n"), strings.Count(log, `"tool_call"`)}, 1, results)
	if copies := strings.Count(log, "Add a till"); copies == 0 || copies > results/6 {
		t.Errorf("the log of six turns has %d copies of the ledger, want those of one turn:\n%s", copies, log)
	}
}

func serverPIDs(u *user, log string) (pids []int) {
	for _, found := range regexp.MustCompile(`(?m)^pid (\d+)`).FindAllStringSubmatch(u.read(log), -1) {
		pid, _ := strconv.Atoi(found[1])
		pids = append(pids, pid)
	}
	return pids
}

func TestServerStartsAgain(t *testing.T) {
	t.Parallel()
	for flag, cause := range map[string]string{"-die": "the disk is on fire", "-hang": "Stopped."} {
		u := newUser(t, func(r fakemodel.Request) fakemodel.Reply {
			if r.Question() == "look" {
				return lookUp(r)
			}
			return echo(r)
		})
		log := u.Write("server.log", "")
		chat := u.terminal("--server", "standin -log "+log+" "+flag+" assync_mission_show").expect("> ").ask("one").send("look\r")
		if flag == "-hang" {
			eventually(t, "the call", func() bool { return strings.Contains(u.read(log), `"assync_mission_show"`) })
			chat.send("\x03")
		}
		chat.expect(cause).ask("two").leave()
		pids := serverPIDs(u, log)
		if len(pids) != 2 || syscall.Kill(pids[0], 0) == nil || syscall.Kill(pids[1], 0) == nil {
			t.Errorf("%s: want two servers, both gone, not %v", flag, pids)
		}
		lacks(t, u.read(log), testkit.Key)
	}
}

func TestServerThatFailsAtStartGetsAnotherTry(t *testing.T) {
	t.Parallel()
	for cause, failure := range map[string]string{
		"No module named 'assync'":         `printf "No module \033]0;title\007named 'assync'\n" >&2; exit 1`,
		"did not finish the MCP handshake": "exec sleep 60",
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			if strings.Contains(failure, "sleep") && !testkit.Full() {
				t.Skip("the handshake's limit is 15 s; set FULL=1")
			}
			u := newUser(t, echo)
			server := u.Write("server", "#!/bin/sh\nif [ ! -e tried ]; then touch tried; "+failure+"; fi\nexec standin\n")
			chat := u.terminal("--server", "sh "+server).expect("warning:", cause, "The next message tries").ask("hello")
			chat.leave()
			lacks(t, chat.raw(), "\x1b]")
		})
	}
}

func TestApproveThroughAPipe(t *testing.T) {
	t.Parallel()
	u := newUser(t, lookUp)
	equal(t, []string{u.pipe(0, "one\r\nY\r\ntwo\nthree\n", "--approve", "--no-prefetch").Stdout}, "Re: one\nRe: two\nRe: three\n")
	requests := u.model.Requests()
	has(t, requests[1].Output("assync_mission_show"), "Index the archive")
	has(t, requests[3].Output("assync_mission_show"), "rejected")
	has(t, requests[5].Output("assync_mission_show"), "rejected")
}

func TestSignalEndsAHungChat(t *testing.T) {
	t.Parallel()
	u := newUser(t, lookUp)
	log := u.Write("server.log", "")
	chat := u.open("--server", "standin -hang assync_mission_show -log "+log).send("look\n")
	eventually(t, "the call", func() bool { return strings.Contains(u.read(log), `"assync_mission_show"`) })
	has(t, chat.signal(syscall.SIGTERM).ends(143), "TERMINATED", "--resume")
	if syscall.Kill(serverPIDs(u, log)[0], 0) == nil {
		t.Error("the server is still running")
	}
}

func TestClosedPipes(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	reader, closed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer closed.Close()
	reader.Close()

	cmd := u.chat()
	cmd.Stdin, cmd.Stdout = strings.NewReader("one\ntwo\n"), closed
	got := u.Start(cmd)()
	has(t, got.Stderr, "OUTPUT_FAILED")
	equal(t, []int{got.Status, len(u.model.Requests())}, 1, 1)
	has(t, u.pipe(0, "", "sessions", "show", u.sessionIn(got.Stderr)).Stdout, "Re: one")

	cmd = u.chat()
	cmd.Stdin, cmd.Stderr = strings.NewReader("/help\nthree\n"), closed
	equal(t, []testkit.Outcome{u.Start(cmd)()}, testkit.Outcome{Stdout: "Re: three\n"})
	equal(t, []testkit.Outcome{u.Run("sh", "-c", "assync chat <&-")}, testkit.Outcome{})
}

func TestNowhereToSave(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	u.Setenv("ASSYNC_HOME=" + u.Write("a-file", ""))
	has(t, u.pipe(2, "hello\n").Stderr, "SESSION_UNAVAILABLE", "ASSYNC_HOME")
	u.Setenv("ASSYNC_HOME=", "HOME=")
	has(t, u.pipe(2, "hello\n").Stderr, "SESSION_UNAVAILABLE", "neither ASSYNC_HOME nor HOME")
	equal(t, []int{len(u.model.Requests())}, 0)
}

// A limit on the size of files fails a write midway, as a full disk does.
func TestFullDiskShowsNoAnswerThatItLost(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	cmd := u.Command("sh", "-c", "ulimit -f 20; exec assync chat")
	cmd.Stdin = strings.NewReader(strings.Repeat("more\n", 20))
	got := u.Start(cmd)()
	shown := strings.Count(got.Stdout, "Re: more")
	if got.Status != 1 || shown == 0 || shown == 20 || len(u.model.Requests()) > shown+1 {
		t.Fatalf("status %d, %d answers, %d requests", got.Status, shown, len(u.model.Requests()))
	}
	has(t, got.Stderr, "cannot save the session")
	u.pipe(0, "after\n", "--continue")
	u.pipe(0, "again\n", "--continue")
	equal(t, []int{len(said(u.lastRequest(), "assistant"))}, shown+1)
}

func TestUsageNamesWhatPeopleType(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	has(t, u.pipe(0, "", "--help").Stdout, "Usage: assync chat ")
	has(t, u.pipe(0, "", "--version").Stdout, "assync-chat ")
	has(t, u.pipe(2, "", "--nope").Stderr, "See assync chat --help")
	has(t, u.pipe(2, "", "sessions", "show").Stderr, "See assync chat sessions show --help")
	has(t, u.pipe(2, "", "What is blocked?").Stderr, "no message as an argument", "assync-agent")
}

func TestCompletion(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	has(t, u.pipe(0, "", "--completion", "bash").Stdout, "-C assync-chat assync-chat")
	for line, want := range map[string]string{"assync-chat --res": "--resume", "assync-chat key se": "set"} {
		u.Setenv("COMP_LINE=" + line)
		equal(t, []string{u.Must("assync-chat")}, want)
	}
}

func TestTracesAreGroupedBySession(t *testing.T) {
	t.Parallel()
	u, uploads := newUser(t, echo), make(chan string, 100)
	has(t, u.pipe(0, "one\n", "--trace").Stderr, "tracing is off")

	api := http.NewServeMux()
	api.Handle("/", fakemodel.Handler(echo, func(err error) { t.Error(err) }))
	api.HandleFunc("/v1/traces/ingest", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		uploads <- gjson.GetBytes(body, "data.0.group_id").Str + " " + gjson.GetBytes(body, "data.@reverse.0.span_data.type").Str
		w.WriteHeader(http.StatusForbidden)
	})
	u.Setenv(append(fakemodel.Proxy(t, api, "api.openai.com"), "OPENAI_BASE_URL=")...)
	u.pipe(0, "untraced\n")
	got := u.pipe(0, "one\ntwo\n", "--trace")
	has(t, got.Stderr, "warning: the trace was not uploaded")
	if len(uploads) != 2 {
		t.Fatalf("%d uploads, want one for each traced turn", len(uploads))
	}
	want := u.sessionIn(got.Stderr) + " response"
	equal(t, []string{<-uploads, <-uploads}, want, want)
}

// The cause of such a failure is io.EOF, which must not pass for the end of the input.
func TestADroppedConnectionEndsOnlyItsTurn(t *testing.T) {
	t.Parallel()
	u := newUser(t, func(r fakemodel.Request) fakemodel.Reply {
		if r.Question() == "drop" {
			return func(http.ResponseWriter, fakemodel.Request) { panic(http.ErrAbortHandler) }
		}
		return echo(r)
	})
	got := u.pipe(1, "drop\nnext\n")
	has(t, got.Stderr, "MODEL_UNREACHABLE")
	equal(t, []string{got.Stdout}, "Re: next\n")
}

func TestEffortDefaultIsTheConfiguredOne(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	u.Write(u.path("agent.yaml"), "effort: high\n")
	u.pipe(0, "/effort low\none\n")
	u.pipe(0, "two\n/effort default\nthree\n", "--continue")
	var efforts []string
	for _, request := range u.model.Requests() {
		efforts = append(efforts, request.Reasoning.Effort)
	}
	equal(t, efforts, "low", "low", "high")
}
