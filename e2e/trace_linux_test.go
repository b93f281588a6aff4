package e2e_test

import (
	"io"
	"net/http"
	"regexp"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

// tracedScene has a stand-in for OpenAI behind a proxy on loopback. Of our
// systems, only Linux takes the proxy's certificate from SSL_CERT_FILE.
func tracedScene(t *testing.T, ingest http.HandlerFunc) *scene {
	t.Helper()
	s, api := newScene(t, says("unused")), http.NewServeMux()
	api.Handle("/v1/responses", fake.Handler(says(answer), func(err error) { t.Error(err) }))
	api.Handle("POST /v1/traces/ingest", ingest)
	s.Setenv(fake.Proxy(t, api, "gateway.invalid", "api.openai.com")...)

	// Name the real host only once a name that cannot resolve has shown that the proxy takes all.
	s.Setenv("OPENAI_BASE_URL=https://gateway.invalid/v1")
	got := s.ask("--trace", question)
	if got.Stdout != answer+"\n" {
		t.Fatalf("the proxy was not used: %+v", got.Outcome)
	}
	contains(t, got.Stderr, "warning: tracing is off")
	s.Setenv("OPENAI_BASE_URL=https://api.openai.com/v1")
	return s
}

func TestTracesGoOnlyWhenAskedAndAllowed(t *testing.T) {
	t.Parallel()
	uploads := make(chan string, 10)
	s := tracedScene(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.Header.Get("OpenAI-Beta") != "traces=v1" || r.Header.Get("Authorization") != "Bearer "+testkit.Key {
			t.Errorf("headers: %v", r.Header)
		}
		body, _ := io.ReadAll(r.Body)
		uploads <- string(body)
	})
	s.ask(question).answers(answer)
	s.ask("--trace", question).answers(answer)
	s.Setenv("OPENAI_AGENTS_DISABLE_TRACING=1")
	s.ask("--trace", question).answers(answer)
	if len(uploads) != 1 {
		t.Fatalf("%d uploads, want 1", len(uploads))
	}
	body := <-uploads
	fields(t, body, map[string]string{
		"data.0.object": `"trace"`, "data.1.parent_id": "null", "data.1.error": "null",
		"data.#.span_data.type": `["agent","mcp_tools","function","function","function","function","function","response"]`,
		"data.8.parent_id":      gjson.Get(body, "data.1.id").Raw, "data.8.trace_id": gjson.Get(body, "data.0.id").Raw,
		"data.8.span_data.response_id": `"resp_3"`, "data.3.span_data.mcp_data": `{"server":"assync"}`,
	})
	if !regexp.MustCompile(`"id":"trace_[0-9a-f]{32}".*"id":"span_[0-9a-f]{24}".*"started_at":"[^"]+Z"`).MatchString(body) {
		t.Errorf("ids or times are malformed: %s", body)
	}
}

func TestAFailedUploadOnlyWarns(t *testing.T) {
	each(t, map[string][2]int{"refused": {400, 1}, "down": {503, 3}}, func(t *testing.T, c [2]int) {
		var attempts atomic.Int64
		got := tracedScene(t, func(w http.ResponseWriter, _ *http.Request) {
			attempts.Add(1)
			http.Error(w, testkit.Key, c[0])
		}).ask("--trace", question)
		if contains(t, got.Stderr, "warning: the trace was not uploaded"); got.Status != 0 || got.Stdout != answer+"\n" || attempts.Load() != int64(c[1]) {
			t.Errorf("%d attempts: %+v", attempts.Load(), got.Outcome)
		}
	})
}
