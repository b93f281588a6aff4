package trace

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"assync/internal/agent/config"
	"assync/internal/agent/model"
	"assync/internal/agentrun"
)

func TestNoSecretIsSentToATrace(t *testing.T) {
	uploads := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		uploads <- string(body)
	}))
	defer server.Close()
	address, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	const key = "opaque-0123456789"
	token := "ghp_" + strings.Repeat("q7Rw", 9)
	trace := &Trace{settings: config.Settings{Endpoint: model.Endpoint{URL: address, Key: key}}, root: &span{}}
	call := agentrun.ToolFinished{
		Call:   agentrun.Call{Arguments: `{"text":"` + key + `"}`},
		Output: "First\n" + token + strings.Repeat(" ", 24_940) + token, // the cut falls inside the second
	}
	if err := trace.Observe(call); err != nil {
		t.Fatal(err)
	}
	if err := trace.Finish(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	if body := <-uploads; strings.Contains(body, key) || strings.Contains(body, "ghp_") || !strings.Contains(body, `First\n[key]`) {
		t.Errorf("sent %s", strings.Join(strings.Fields(body), " "))
	}
}
