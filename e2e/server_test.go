package e2e_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
	"assync/internal/toolfilter"
)

// shell runs a script as the server.
func shell(script string) string { return quote("sh", "-c", script) }

func TestServersThatStrayStillGiveTheAnswer(t *testing.T) {
	each(t, map[string]string{
		"banner":              shell(`echo "Assync server ready"; echo; exec standin`),
		"JSON logs":           shell(`echo '{"level":"info","got":{"jsonrpc":"2.0"}}'; echo '[INFO] "jsonrpc"'; exec standin`),
		"5 MB on stderr":      shell(`head -c 5000000 /dev/zero >&2; exec standin`),
		"CRLF and spaces":     quote("standin", "-frame", `" %s \r\n\r\n"`),
		"byte order mark":     quote("standin", "-frame", `"\ufeff%s\n"`),
		"no newline in logs":  quote("standin", "-frame", `"working... %s\n"`),
		"batches":             quote("standin", "-frame", `"[%s]\n"`, "-version", "2025-03-26"),
		"replies twice":       quote("standin", "-frame", `"%[1]s\n%[1]s\n"`),
		"notifications":       quote("standin", "-frame", `"{\"jsonrpc\":\"2.0\",\"method\":\"notifications/odd\"}\n%s\n"`),
		"pings":               "standin -ask ping",
		"2024-11-05":          "standin -version 2024-11-05",
		"refuses our version": "standin -version 2024-11-05 -refuse-others",
		"2025-11-25":          "standin -version 2025-11-25",
		"2026-07-28 only":     "standin -version 2026-07-28",
		"just under 16 MiB":   "standin -missions 65000",
		"stuck cursor":        "standin -stuck-cursor",
		"bare schema":         quote("standin", "-schema", `{"type":"object"}`),
		"null schema":         "standin -schema null",
		"schema API refuses":  quote("standin", "-schema", `{"anyOf":[{}],"required":null,"properties":{"tags":{"type":"array"}}}`),
	}, func(t *testing.T, server string) {
		s := newScene(t, fake.InOrder(fake.Call(showTool, showArgs), fake.Say("count state:active")))
		s.ask("--server", server, question).answers(oneActive)
		contains(t, s.requests(2)[1].Output(showTool), "Index the archive")
	})
}

func TestBrokenServersNameTheCause(t *testing.T) {
	const failed = "MCP_SERVER_FAILED"
	each(t, map[string][3]string{
		"missing":            {"no-such-server", failed, "no-such-server"},
		"exits at start":     {shell(`echo "No module named 'assync'" >&2; exit 1`), failed, "No module named 'assync'"},
		"leaves a child":     {shell(`sleep 600 & exit 7`), failed, "exit status 7"},
		"closes stdout":      {shell(`exec >&-; sleep 600`), failed, "stopped before it answered"},
		"dies listing":       {"standin -die tools/list", failed, "the disk is on fire"},
		"dies in prefetch":   {"standin -die assync_status_show", failed, "the disk is on fire"},
		"dies in a call":     {"standin -die assync_mission_show", failed, "the disk is on fire"},
		"unknown version":    {"standin -version 1999-01-01", failed, "1999-01-01"},
		"endless cursor":     {"standin -endless-cursor", failed, "100 pages"},
		"cut reply":          {quote("standin", "-show-reply", `{"jsonrpc":"2.0","id":ID,"res`), failed, "not one whole JSON-RPC message"},
		"indented reply":     {quote("standin", "-show-reply", "{\n \"jsonrpc\": \"2.0\",\n \"id\": ID\n}"), failed, "not one whole JSON-RPC message"},
		"error with no id":   {quote("standin", "-show-reply", `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`), failed, "Parse error"},
		"floods us":          {shell(`seq 30000 | sed 's/.*/{"jsonrpc":"2.0","id":&,"method":"ping"}/'; sleep 600`), failed, "faster than it reads"},
		"key in its command": {"OPENAI_API_KEY=" + testkit.Key + " standin", failed, "[key] is neither"},
		"key in its stderr":  {shell("set -x; K=" + testkit.Key + "; exit 1"), failed, "+ [key]"},
		"null result":        {"standin -show-result null", failed, "malformed"},
		"endless line":       {"cat /dev/zero", "MCP_MESSAGE_TOO_LARGE", "16 MiB"},
		"just over 16 MiB":   {"standin -missions 69000", "MCP_MESSAGE_TOO_LARGE", "16 MiB"},
	}, func(t *testing.T, c [3]string) {
		newScene(t, showsThenAnswers()).ask("--server", c[0], "Hello?").fails(3, c[1], c[2])
	})
}

func TestTheModelSeesEachKindOfResultOnce(t *testing.T) {
	const record = `{"z":12345678901234567890,"mission_id":"mission_001"}`
	text := fmt.Sprintf(`{"type":"text","text":%q}`, record)
	each(t, map[string][2]string{
		"structure alone":     {`"result":{"content":[],"structuredContent":` + record + `}`, record},
		"text and structure":  {`"result":{"content":[` + text + `],"structuredContent":` + record + `}`, record},
		"wrapped string":      {fmt.Sprintf(`"result":{"content":[%s],"structuredContent":{"result":%q}}`, text, record), record},
		"null structure":      {`"result":{"content":[` + text + `],"structuredContent":null}`, record},
		"embedded resource":   {fmt.Sprintf(`"result":{"content":[{"type":"resource","resource":{"uri":"a:b","text":%q}}]}`, record), record},
		"link":                {`"result":{"content":[{"type":"resource_link","uri":"a:b"}]}`, "[not shown: resource_link a:b]"},
		"audio":               {`"result":{"content":[{"type":"audio","data":"AAAA"}]}`, "[not shown: audio]"},
		"unknown content":     {`"result":{"content":[{"type":"hologram","data":{"x":1}}]}`, "[not shown: hologram]"},
		"broken image":        {`"result":{"content":[{"type":"image","data":"%%"}]}`, "[not shown: image]"},
		"image the API lacks": {`"result":{"content":[{"type":"image","mimeType":"image/svg+xml","data":"PHN2Zy8+"}]}`, "[not shown: image]"},
		"empty":               {`"result":{"content":[]}`, "(empty result)"},
		"tool error":          {`"result":{"content":[{"type":"text","text":"no such thing"}],"isError":true}`, "Error: no such thing"},
		"protocol error":      {`"error":{"code":-32602,"message":"bad params"}`, "Error: bad params"},
		"asks for input":      {`"result":{"resultType":"input_required","requestState":"x"}`, "Error: The tool asked for input, which this client does not give."},
	}, func(t *testing.T, c [2]string) {
		s := newScene(t, showsThenAnswers(), "-show-reply", `{"jsonrpc":"2.0","id":ID,`+c[0]+`}`)
		s.ask("Hello?").answers(answer)
		if got := s.requests(2)[1].Output(showTool); got != c[1] {
			t.Errorf("the model saw %q, want %q", got, c[1])
		}
	})
}

func TestAToolsImageReachesTheModel(t *testing.T) {
	t.Parallel()
	image := base64.StdEncoding.EncodeToString([]byte("GIF89a-pixels"))
	s := newScene(t, showsThenAnswers(), "-show-result", `{"content":[{"type":"image","mimeType":"image/gif","data":"`+image+`"}]}`)
	s.ask("Hello?").answers(answer)
	contains(t, s.requests(2)[1].Body, "data:image/gif;base64,"+image)
}

func TestAHugeListIsCutWithinBoundedMemory(t *testing.T) {
	t.Parallel()
	agent, peakKiB := make(chan int, 1), make(chan int, 1)
	s := newScene(t, func(r fake.Request) fake.Reply {
		if r.Number == 1 {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", <-agent)) // only Linux tells
			peak, _ := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(regexp.MustCompile(`VmHWM:\s*\d+`).FindString(string(status)), "VmHWM:")))
			peakKiB <- peak
			return fake.Call(toolfilter.MissionList, "{}")
		}
		return fake.Say("count state:planned")
	}, "-missions", "60000")
	cmd := s.Command("assync-agent", "How many missions?")
	wait := s.start(cmd)
	agent <- cmd.Process.Pid
	wait().answers("There are 60000 planned missions.")
	if read := s.requests(2)[0].Ledger(); !strings.Contains(read, "60003") || len(read) > 8<<10 {
		t.Errorf("the first request has %d bytes of the ledger:\n%.500s", len(read), read)
	}
	const budget = 32 << 10
	if list := s.requests(2)[1].Output(toolfilter.MissionList); !strings.Contains(list, "[Cut from") || len(list) > budget || len(list) < budget/2 {
		t.Errorf("the list has %d bytes, and its budget is %d", len(list), budget)
	}
	if peak := <-peakKiB; peak > 150_000 || peak == 0 && runtime.GOOS == "linux" {
		t.Errorf("the agent's peak memory was %d KiB, want under ten times the message", peak)
	}
}

func TestAStubbornProcessTreeEnds(t *testing.T) {
	t.Parallel()
	s := newScene(t, showsThenAnswers())
	script := s.Write("my server/run it.sh", "#!/bin/sh\ntrap '' TERM\nsh -c 'sleep 600 & standin; sleep 600'\n")
	s.ask("--server", quote(script), question).answers(answer)
}

func TestSignalsEndAHungRun(t *testing.T) {
	type want struct {
		signal syscall.Signal
		status int
		code   string
	}
	each(t, map[string]want{
		"TERM": {syscall.SIGTERM, 143, "TERMINATED"}, "INT": {syscall.SIGINT, 130, "INTERRUPTED"}, "QUIT": {syscall.SIGQUIT, 143, "TERMINATED"},
	}, func(t *testing.T, c want) {
		s := newScene(t, showsThenAnswers())
		cmd := s.Command("assync-agent", "--server", shell("sleep 600 & standin -hang assync_mission_show -log "+quote(s.serverLog)), question)
		wait := s.start(cmd)
		eventually(t, "the call hangs", func() bool { return strings.Contains(s.received(), showTool) })
		if err := cmd.Process.Signal(c.signal); err != nil {
			t.Fatal(err)
		}
		wait().fails(c.status, c.code)
	})
}

func TestTimeoutEndsAHungRun(t *testing.T) {
	each(t, map[string]string{
		"silent at start": "sleep 600", "hung call": "standin -hang assync_mission_show", "endless noise": "yes", "hung model": "standin",
	}, func(t *testing.T, server string) {
		s := newScene(t, func(fake.Request) fake.Reply { return stall })
		s.ask("--server", server, "--timeout", "0.3", question).fails(124, "TIMEOUT", "300ms")
	})
}

func TestATimeoutNamesWhatItCutShort(t *testing.T) {
	each(t, map[string][2]string{
		"start": {"sleep 600", "the server to start"},
		"call":  {"standin -hang assync_mission_list", "the server to answer assync_mission_list"},
		"model": {"standin", "the model"},
	}, func(t *testing.T, c [2]string) {
		s := newScene(t, func(fake.Request) fake.Reply { return stall })
		eventually(t, "a run gets that far in time", func() bool {
			return strings.Contains(s.ask("--server", c[0], "--timeout", "0.5", question).Stderr, "waiting for "+c[1])
		})
	})
}

func TestASignalEndsARunWhoseStderrIsNotRead(t *testing.T) {
	t.Parallel()
	unread, full, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer full.Close()
	defer unread.Close()
	go fmt.Fprint(full, strings.Repeat("x", 1<<20))
	s := newScene(t, says(answer))
	cmd := s.Command("assync-agent", "-v", "--server", shell("sleep 600 & standin -log "+quote(s.serverLog)), question)
	cmd.Stderr = full
	wait := s.start(cmd)
	eventually(t, "the server is ready", func() bool { return strings.Contains(s.received(), "tools/list") })
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	if got := wait(); got.Status != 143 || got.Stdout != "" {
		t.Errorf("got %+v", got.Outcome)
	}
}
