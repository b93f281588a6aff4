package e2e_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

func TestNoKeyStartsNothing(t *testing.T) {
	each(t, map[string]string{"empty": "", "blank": " \r\n"}, func(t *testing.T, key string) {
		s := newScene(t, says(answer))
		s.Setenv("OPENAI_API_KEY=" + key)
		s.ask(question).fails(2, "OPENAI_API_KEY_REQUIRED", "keychain")
		s.requests(0)
		lacks(t, s.received(), "pid")
	})
}

func TestPastedValuesLoseTheirWhiteSpace(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer))
	s.Setenv("OPENAI_API_KEY= "+testkit.Key+"\u200b\r\n", "OPENAI_BASE_URL= "+s.model.URL+"/responses/\r", "ASSYNC_AGENT_MODEL=other\t",
		"ASSYNC_AGENT_EFFORT=High ", "OPENAI_ORG_ID=org-1\n", "OPENAI_PROJECT_ID= proj_1", "ASSYNC_PROJECT_ID=", "ASSYNC_AGENT_LOCAL=")
	s.ask(question).answers(answer)
	r := s.requests(1)[0]
	got := []string{r.Header.Get("Authorization"), r.Model, r.Reasoning.Effort, r.Header.Get("OpenAI-Organization"), r.Header.Get("OpenAI-Project")}
	if want := []string{"Bearer " + testkit.Key, "other", "high", "org-1", "proj_1"}; !slices.Equal(got, want) {
		t.Errorf("sent %q, want %q", got, want)
	}
}

func TestMistakesAreRefusedBeforeAnythingStarts(t *testing.T) {
	const usage, config = "USAGE", "CONFIG_INVALID"
	type want struct {
		args        []string
		code, cause string
	}
	each(t, map[string]want{
		"no question":        {nil, usage, "no question"},
		"unknown flag":       {[]string{"--api-key", "x", question}, usage, "--api-key"},
		"batch is a folder":  {[]string{"--batch", "."}, usage, "directory"},
		"brief and batch":    {[]string{"--brief", "--batch", "-"}, usage, "--brief and --batch"},
		"brief and schema":   {[]string{"--brief", "--schema", "s"}, usage, "--brief and --schema"},
		"doctor and words":   {[]string{"--doctor", question}, usage, "--doctor and a question"},
		"local and trace":    {[]string{"--local", "--trace", question}, usage, "--local and --trace"},
		"no model, a schema": {[]string{"--no-model", "--schema", "s", question}, usage, "--no-model and --schema"},
		"facts and schema":   {[]string{"--facts", "--schema", "s", question}, usage, "--facts and --schema"},
		"lone concurrency":   {[]string{"--concurrency", "2", question}, usage, "--batch"},
		"no concurrency":     {[]string{"--batch", "-", "--concurrency", "0"}, usage, "from 1"},
		"two schemas":        {[]string{"--schema", "a", "--schema", "b", question}, usage, "--schema is given more than once"},
		"blank batch":        {[]string{"--batch", ""}, usage, "--batch names no file"},
		"blank schema":       {[]string{"--schema=", question}, usage, "--schema names no file"},
		"missing batch":      {[]string{"--batch", "gone.txt"}, usage, "gone.txt"},
		"effort":             {[]string{"--effort", "huge", question}, config, "minimal"},
		"timeout":            {[]string{"--timeout", "soon", question}, config, "30s"},
		"turns":              {[]string{"--max-turns", "0", question}, config, "at least 1"},
		"key in clear text":  {[]string{"--base-url", "http://model.invalid/v1", question}, config, "plain http"},
		"no scheme":          {[]string{"--base-url", "localhost:8080", question}, config, "https://"},
		"shell syntax":       {[]string{"--server", "$(touch made) | tee", question}, config, "no shell is run"},
	}, func(t *testing.T, c want) {
		s := newScene(t, says(answer))
		s.ask(c.args...).fails(2, c.code, c.cause)
		s.requests(0)
		lacks(t, s.received(), "pid")
	})
}

func TestAKeyInTheWrongPlaceIsNotQuoted(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer))
	s.ask("--effort", testkit.Key, question).fails(2, "CONFIG_INVALID", "[key]")
	contains(t, s.ask("--json", "--max-turns", testkit.Key, question).Stdout, "[key]")
	s.Setenv("OPENAI_API_KEY=")
	s.start(s.Command("assync", testkit.Key))().fails(2, "USAGE", "[key]")
}

func TestTheQuestionFromStdin(t *testing.T) {
	longest := strings.Repeat("q", 256<<10)
	each(t, map[string][2]string{
		"plain":         {"Why?\n", "Why?"},
		"BOM and CRLF":  {"\ufeffWhy\r\nnot?\r\n\r\n", "Why\nnot?"},
		"bare CR":       {"Why\rnot?\r", "Why\nnot?"},
		"holds the key": {"KEY=" + testkit.Key + " fails", "KEY=[key] fails"},
		"UTF-16":        {"\xff\xfeH\x00\xe9\x00?\x00", "Hé?"},
		"at the limit":  {longest + "\r\n", longest},
	}, func(t *testing.T, c [2]string) {
		s := newScene(t, says(answer))
		s.pipe(c[0], "-").answers(answer)
		s.pipe(c[0]).answers(answer)
		if got := s.requests(2)[1].Question(); got != c[1] {
			t.Errorf("asked %.50q, want %.50q", got, c[1])
		}
	})
}

func TestBadStdinIsRefused(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer))
	s.pipe("caf\xe9?").fails(2, "USAGE", "UTF-8")
	s.pipe(strings.Repeat("q", 256<<10+1)).fails(2, "INPUT_TOO_LARGE", "256 KiB")
	s.start(s.Command("sh", "-c", "yes | assync-agent"))().fails(2, "INPUT_TOO_LARGE")
	s.requests(0)
}

func TestASilentStdin(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer))
	silent, open, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer open.Close()
	withArgument, without := s.Command("assync-agent", "--", "-1 or", "--json?"), s.Command("assync-agent", "--timeout", "50ms")
	withArgument.Stdin, without.Stdin = silent, silent
	s.start(withArgument)().answers(answer)
	s.start(without)().fails(124, "TIMEOUT", "stdin")
}

func TestOutputThatCannotBeWritten(t *testing.T) {
	each(t, map[string][]string{"plain": {question}, "json": {"--json", question}, "batch": {"--batch", "-"}}, func(t *testing.T, args []string) {
		reader, closedPipe, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		reader.Close()
		outputs := []*os.File{closedPipe}
		if fullDisk, err := os.OpenFile("/dev/full", os.O_WRONLY, 0); err == nil { // Linux has one
			outputs = append(outputs, fullDisk)
		}
		for _, output := range outputs {
			s := newScene(t, says(answer))
			cmd := s.Command("assync-agent", args...)
			cmd.Stdin, cmd.Stdout = strings.NewReader(strings.Repeat(question+"\n", 50)), output
			s.start(cmd)().fails(1, "OUTPUT_FAILED")
			output.Close()
		}
	})
}

func TestNoHomeIsNeeded(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer))
	s.Env = slices.DeleteFunc(s.Env, func(variable string) bool { return strings.Contains(variable, "HOME=") })
	s.ask(question).answers(answer)
}

func TestTheWorkingDirectoryChoosesNothing(t *testing.T) {
	t.Parallel()
	s := newScene(t, says("Fine."))
	s.Write("agent.yaml", "model: planted")
	s.Write(".env", "ASSYNC_AGENT_MODEL=planted")
	s.Write("assync", "#!/bin/sh\necho planted >&2\n")
	s.Must("assync", "project", "register", ".")
	s.Setenv("PATH=.", "ASSYNC_MCP_COMMAND=")
	s.ask("Hello?").answers("Fine.") // through the assync beside the agent
	lacks(t, s.requests(1)[0].Body, "planted")

	s.configure("server: ./assync")
	s.ask("Hello?").fails(3, "MCP_SERVER_FAILED", filepath.Join(s.Home, "assync", "assync"))
}

func TestTheFileReplacesTheInstructionsButNotTheCheck(t *testing.T) {
	t.Parallel()
	s := newScene(t, says("mission_001 is completed."))
	s.configure("system_prompt: Be a pirate.")
	s.ask(question).fails(6, "ANSWER_NOT_GROUNDED")
	if got := s.requests(2)[0].Instructions; !strings.HasPrefix(got, "Be a pirate.") || strings.Contains(got, "You answer") || !strings.Contains(got, "Reply with a query") {
		t.Errorf("instructions: %q", got)
	}
}

func TestLocalSendsNoKey(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer))
	s.Setenv("OPENAI_ORG_ID=org-1")
	s.ask("--local", question).fails(2, "MODEL_REQUIRED", fake.Model)
	s.ask("--local", "--model", "qwen3", unread).answers(answer)
	if r := s.requests(1)[0]; r.Header.Get("Authorization")+r.Header.Get("OpenAI-Organization") != "" {
		t.Errorf("sent %v", r.Header)
	}
}

func TestVerboseLogsEachCall(t *testing.T) {
	t.Parallel()
	got := newScene(t, showsThenAnswers()).ask("-v", "--no-prefetch", question)
	if contains(t, got.Stderr, " ms  "+showTool, "100 tokens in (40 cached), 10 out"); got.Stdout != answer+"\n" {
		t.Errorf("stdout: %q", got.Stdout)
	}
}

func TestTheStatusLineIsErasedBeforeTheAnswer(t *testing.T) {
	t.Parallel()
	s := newScene(t, showsThenAnswers())
	cmd := s.Command("assync-agent", question)
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	screen, _ := io.ReadAll(terminal) // a terminal ends with an error
	if err := cmd.Wait(); err != nil || !strings.HasSuffix(string(screen), "\r\x1b[K"+answer+"\r\n") || strings.Count(string(screen), "\n") != 1 {
		t.Errorf("%v: %q", err, screen)
	}
	contains(t, string(screen), showTool+" 0.")
}

func TestHelpFitsOneScreen(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	help := user.Must("assync-agent", "--help")
	contains(t, help, "Examples:", "--project-id ID")
	lines := strings.Split(help, "\n")
	if len(lines) > 32 || slices.ContainsFunc(lines, func(line string) bool { return len(line) > 80 }) {
		t.Errorf("--help has %d lines, or one over 80 columns", len(lines))
	}
	contains(t, user.Must("assync-agent", "--version"), "assync-agent ")
}

func TestTheShellCompletesFlags(t *testing.T) {
	each(t, map[string][]string{
		"bash": {"bash", "--norc", `eval "$(assync-agent --completion bash)"`},
		"zsh":  {"zsh", "-f", `eval "$(assync-agent --completion zsh)"`},
	}, func(t *testing.T, c []string) {
		testkit.Need(t, c[0])
		s := newScene(t, says(answer))
		terminal, shows := s.onTerminal(s.Command(c[0], c[1]))
		fmt.Fprintln(terminal, c[2]+"; echo $((6*7))loaded")
		shows("42loaded")
		fmt.Fprint(terminal, "assync-agent --no-p\t")
		shows("refetch")
	})
}

func TestFishCompletesFlags(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "fish")
	contains(t, testkit.NewUser(t).Must("fish", "--no-config", "-c", "assync-agent --completion fish | source; complete -C 'assync-agent --no-p'"), "--no-prefetch")
}

// onTerminal runs cmd until the test ends. shows waits for text, and returns all that was written so far.
func (s *scene) onTerminal(cmd *exec.Cmd) (terminal *os.File, shows func(text string) string) {
	s.t.Helper()
	terminal, err := pty.Start(cmd)
	if err != nil {
		s.t.Fatal(err)
	}
	stuck := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	s.t.Cleanup(func() { _, _, _ = stuck.Stop(), terminal.Close(), cmd.Wait() })
	var screen strings.Builder
	return terminal, func(text string) string {
		s.t.Helper()
		for !strings.Contains(screen.String(), text) {
			if _, err := io.CopyN(&screen, terminal, 1); err != nil {
				s.t.Fatalf("no %q in %.1000q", text, screen.String())
			}
		}
		return screen.String()
	}
}

func TestTheStatusLineNamesWhatIsSlow(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer), "-hang", "assync_mission_list")
	_, shows := s.onTerminal(s.Command("assync-agent", question))
	shows("starting the server")
	shows("assync_mission_list 1.")
}

func TestBatchProgress(t *testing.T) {
	t.Parallel()
	s := newScene(t, says("Fine."), "-hang", showTool)
	_, shows := s.onTerminal(s.Command("assync-agent", "--batch", s.Write("questions", "One?\n"+question)))
	shows("1 answered, 0 failed")

	keyboard, shows := s.onTerminal(s.Command("assync-agent", "--batch", "-"))
	fmt.Fprintln(keyboard, "One?")
	lacks(t, shows("Fine."), "\x1b[K") // which would erase what is being typed
}
