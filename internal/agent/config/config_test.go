package config_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"assync/internal/agent/config"
	"assync/internal/agent/model"
	"assync/internal/shared/fault"
	"assync/internal/toolfilter/mcpproc"
)

// home gives the test an environment with only this agent.yaml.
func home(tb testing.TB, yaml string) string {
	tb.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "ASSYNC_") || strings.HasPrefix(name, "OPENAI_") {
			tb.Setenv(name, "")
		}
	}
	dir := tb.TempDir()
	tb.Setenv("ASSYNC_HOME", dir)
	if err := os.WriteFile(filepath.Join(dir, "agent.yaml"), []byte(yaml), 0o600); err != nil {
		tb.Fatal(err)
	}
	return dir
}

func load(t *testing.T, flags config.Flags) config.Settings {
	t.Helper()
	settings, err := config.Load(flags)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func TestFormat1OpensHoweverItIsSaved(t *testing.T) {
	clean, err := os.ReadFile("testdata/format1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{
		string(clean),
		"\ufeff\r\n" + strings.ReplaceAll(string(clean), "\n", "\r\n"),
		"\xff\xfe" + strings.Join(strings.Split(string(clean), ""), "\x00") + "\x00",
		strings.Replace(string(clean), "model:", "Model:", 1),
	} {
		dir := home(t, saved)
		want := config.Settings{
			Model: "from-file", Effort: "low", Endpoint: model.Endpoint{URL: &url.URL{Scheme: "https", Host: "gateway.invalid", Path: "/v1"}},
			Server: mcpproc.Command{Args: []string{filepath.Join(dir, "my server"), "--stdio"}, PassEnv: []string{"DATABASE_URL"}},
			Tools:  []string{"assync_status_show"}, SystemPrompt: "Be brief.", MediaStore: filepath.Join(dir, "media"),
			Timeout: 90 * time.Second, MaxTurns: 4, Trace: true, File: filepath.Join(dir, "agent.yaml"),
		}
		if got := load(t, config.Flags{}); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
}

func TestFlagThenEnvironmentThenFileThenDefault(t *testing.T) {
	home(t, "# nothing\n")
	got := []string{load(t, config.Flags{}).Model}
	home(t, "model: file")
	got = append(got, load(t, config.Flags{}).Model)
	t.Setenv("ASSYNC_AGENT_MODEL", "environment")
	got = append(got, load(t, config.Flags{}).Model, load(t, config.Flags{Model: "flag"}).Model)
	if want := "gpt-5.4-mini file environment flag"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestOnlyTheFlagOrTheFileTakesALocalRunOffThisMachine(t *testing.T) {
	for _, c := range []struct{ flag, variable, file, want string }{
		{"", "", "", "http://127.0.0.1:11434/v1"},
		{"", "https://hosted.invalid/v1", "", "http://127.0.0.1:11434/v1"},
		{"", "http://localhost.hosted.invalid/v1", "", "http://127.0.0.1:11434/v1"},
		{"", "http://[::1]:8080", "", "http://[::1]:8080/v1"},
		{"", "https://hosted.invalid/v1", "http://gpu.invalid/v1", "http://gpu.invalid/v1"},
		{"http://gpu.invalid:8000/v1/", "", "", "http://gpu.invalid:8000/v1"},
	} {
		home(t, "local: true\nbase_url: "+c.file)
		t.Setenv("OPENAI_BASE_URL", c.variable)
		settings := load(t, config.Flags{BaseURL: c.flag})
		if err := settings.SetKey("sk-secret"); err != nil || settings.Endpoint.URL.String() != c.want || settings.Endpoint.Key != "" {
			t.Errorf("%+v gave %+v, %v", c, settings.Endpoint, err)
		}
	}
}

func TestABadFileNamesTheCauseAndNoSecret(t *testing.T) {
	for yaml, cause := range map[string]string{
		"model: a\nengine: b":                        `line 2: unknown key "engine"`,
		"api_key: sk-secret":                         `unknown key "api_key"`,
		"sk-secret":                                  "expected `key: value`",
		"max_turns: sk-secret":                       "max_turns takes a whole number",
		"model: a\nmodel: b":                         "set twice",
		"model: a\n---\nlocal: true":                 "more than one",
		"model: [":                                   "line 1",
		"tools: [assync_mission_create]":             "only narrow",
		"tools: []":                                  "empty",
		"server_env: [OPENAI_API_KEY]":               "never OPENAI_API_KEY",
		"server_env: [A=sk-secret]":                  "without values",
		"base_url: https://a:sk-secret@host.invalid": "password",
		"version: 2\nnovelty: yes":                   "newer",
		strings.Repeat("#", 2<<20):                   "1 MiB",
	} {
		home(t, yaml)
		_, err := config.Load(config.Flags{})
		if !fault.Is(err, fault.ConfigInvalid) || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "sk-secret") {
			t.Errorf("%.40q gave %v, want %s", yaml, err, cause)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add("model: &a x\neffort: *a\nserver: ${A:-b} 'c'\ntools: [assync_status_show]\ntimeout: 1e3")
	f.Fuzz(func(t *testing.T, yaml string) {
		home(t, yaml)
		settings, err := config.Load(config.Flags{})
		if err != nil && !fault.Is(err, fault.ConfigInvalid) || err == nil && (settings.Timeout <= 0 || len(settings.Server.Args) == 0) {
			t.Errorf("got %+v, %v", settings, err)
		}
	})
}

func TestHeaders(t *testing.T) {
	for _, c := range []struct {
		ours, sdks string
		local      bool
		want       http.Header
	}{
		{ours: "\ufeffx-team : core: east\r\n\r\nX-Token:t\n", want: http.Header{"X-Team": {"core: east"}, "X-Token": {"t"}}},
		{ours: "A: ours", sdks: "B: theirs", want: http.Header{"A": {"ours"}}},
		{sdks: "B: theirs", want: http.Header{"B": {"theirs"}}},
		{ours: "A: ours", local: true, want: http.Header{"A": {"ours"}}},
		{sdks: "B: theirs", local: true},
	} {
		home(t, "")
		t.Setenv("ASSYNC_AGENT_HEADERS", c.ours)
		t.Setenv("OPENAI_CUSTOM_HEADERS", c.sdks)
		if got := load(t, config.Flags{Local: &c.local}).Endpoint.Headers; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%+v gave %v", c, got)
		}
	}
}

func TestBadHeadersNameTheCauseAndNoValue(t *testing.T) {
	for _, c := range []struct{ headers, baseURL, cause string }{
		{headers: "hunter2", cause: "line 1 of ASSYNC_AGENT_HEADERS"},
		{headers: "A: b\nX-Token=hunter2:a", cause: "line 2"},
		{headers: "Bearer hunter2: a", cause: "`Name: value`"},
		{headers: "A: hunter2\rB: c", cause: "`Name: value`"},
		{headers: "A:", cause: "`Name: value`"},
		{headers: "A: hunter2\na: hunter2", cause: "repeats"},
		{headers: "A: hunter2", baseURL: "http://gpu.invalid/v1", cause: "plain http"},
	} {
		home(t, "")
		t.Setenv("ASSYNC_AGENT_HEADERS", c.headers)
		_, err := config.Load(config.Flags{BaseURL: c.baseURL})
		if !fault.Is(err, fault.ConfigInvalid) || !strings.Contains(err.Error(), c.cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestAPastedRouteIsLeftOutOfTheBaseURL(t *testing.T) {
	home(t, "")
	for _, pasted := range []string{"https://a.invalid/v1/responses", "https://a.invalid/v1/chat/completions/"} {
		if got := load(t, config.Flags{BaseURL: pasted}).Endpoint.URL.String(); got != "https://a.invalid/v1" {
			t.Errorf("%s gave %s", pasted, got)
		}
	}
}

func TestAHostedAddressInTheFileGetsNoLocalRun(t *testing.T) {
	for inFile, want := range map[string]string{
		"https://hosted.invalid/v1": "http://127.0.0.1:11434/v1",
		"http://127.0.0.1:8080/v1":  "http://127.0.0.1:8080/v1",
	} {
		home(t, "base_url: "+inFile)
		flags := config.Flags{Local: new(true), Model: "llama"}
		given := load(t, flags)
		if _, err := given.SaveModel(flags); err != nil {
			t.Fatal(err)
		}
		if saved := load(t, config.Flags{}); given.Endpoint.URL.String() != want || saved.Endpoint.URL.String() != want {
			t.Errorf("with %s in the file, --local goes to %s, and once saved to %s", inFile, given.Endpoint.URL, saved.Endpoint.URL)
		}
	}
}

func TestSavingTheModelKeepsTheRest(t *testing.T) {
	for _, yaml := range []string{"Model: old\ntimeout: 9s", "---\n---\ntimeout: 9s\n", "{timeout: 9s}"} {
		home(t, yaml)
		chosen := load(t, config.Flags{Model: "new"})
		if _, err := chosen.SaveModel(config.Flags{}); err != nil {
			t.Fatal(err)
		}
		if saved := load(t, config.Flags{}); saved.Model != "new" || saved.Timeout != 9*time.Second {
			t.Errorf("%q became %+v", yaml, saved)
		}
	}
}

func TestSavingALocalModelKeepsTheHostedAddressAsAComment(t *testing.T) {
	for _, yaml := range []string{"base_url: https://hosted.invalid/v1 # ours\n", "{base_url: 'https://hosted.invalid/v1', timeout: 9s}"} {
		home(t, yaml)
		flags := config.Flags{Local: new(true), Model: "llama"}
		chosen := load(t, flags)
		path, err := chosen.SaveModel(flags)
		if err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(path)
		if saved := load(t, config.Flags{}); !saved.OnThisMachine() || !strings.Contains(string(text), "# was https://hosted.invalid/v1") {
			t.Errorf("%q became %q, %v", yaml, text, err)
		}
	}
}
