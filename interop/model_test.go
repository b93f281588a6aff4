//go:build interop && unix

package interop_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// step is one tool call of the scripted model, and a pattern that its result must match.
type step struct{ tool, arguments, want string }

// scriptedModel makes a coding agent call one tool after another. It speaks
// Anthropic's Messages API to Claude Code, and the Responses API to Codex.
type scriptedModel struct {
	t     *testing.T
	steps []step

	mu           sync.Mutex
	firstRequest string
	results      []string
}

func startModel(t *testing.T, steps []step) (model *scriptedModel, url string) {
	t.Helper()
	model = &scriptedModel{t: t, steps: steps}
	server := httptest.NewServer(model)
	t.Cleanup(server.Close)
	return model, server.URL
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The server is also the clients' proxy, so nothing can leave this machine.
	if r.Method == http.MethodConnect || r.URL.IsAbs() {
		m.t.Errorf("the client tried to reach %s", r.Host)
		http.Error(w, "no other host", http.StatusForbidden)
		return
	}
	body, _ := io.ReadAll(r.Body) // A cut request fails a later check.
	m.mu.Lock()
	defer m.mu.Unlock()
	switch r.URL.Path {
	case "/v1/messages":
		replyAsAnthropic(w, m.next(body, `messages.#.content|@flatten|#(type=="tool_result")#.content`), len(m.results))
	case "/v1/responses":
		replyAsOpenAI(w, m.next(body, `input.#(type=="function_call_output")#.output`), len(m.results))
	default:
		http.NotFound(w, r)
	}
}

// next notes the results in a request, and returns the step that follows them.
// It is the zero step at the end.
func (m *scriptedModel) next(request []byte, resultsPath string) step {
	if m.firstRequest == "" {
		m.firstRequest = string(request)
	}
	m.results = nil
	for _, result := range gjson.GetBytes(request, resultsPath).Array() {
		if result.IsArray() {
			result = result.Get(`@reverse.0.text`)
		}
		m.results = append(m.results, result.String())
	}
	if len(m.results) >= len(m.steps) {
		return step{}
	}
	return m.steps[len(m.results)]
}

// check fails the test unless each step was taken, and had its result.
func (m *scriptedModel) check() {
	m.t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.results) != len(m.steps) {
		m.t.Fatalf("%d of %d steps were taken", len(m.results), len(m.steps))
	}
	for i, step := range m.steps {
		if !regexp.MustCompile(step.want).MatchString(m.results[i]) {
			m.t.Errorf("%s %s gave %s, want a match of %s", step.tool, step.arguments, m.results[i], step.want)
		}
	}
}

func sendEvent(w http.ResponseWriter, kind, fields string, args ...any) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q,%s}\n\n", kind, fmt.Sprintf(fields, args...))
}

func replyAsAnthropic(w http.ResponseWriter, next step, number int) {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn"
	if next.tool != "" {
		if strings.HasPrefix(next.tool, "assync_") {
			next.tool = "mcp__assync__" + next.tool
		}
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, number, next.tool)
		delta, stop = `{"type":"input_json_delta","partial_json":`+strconv.Quote(next.arguments)+`}`, "tool_use"
	}
	sendEvent(w, "message_start", `"message":{"id":"msg_%d","type":"message","role":"assistant","model":"scripted",`+
		`"content":[],"usage":{"input_tokens":1,"output_tokens":1}}`, number)
	sendEvent(w, "content_block_start", `"index":0,"content_block":%s`, block)
	sendEvent(w, "content_block_delta", `"index":0,"delta":%s`, delta)
	sendEvent(w, "content_block_stop", `"index":0`)
	sendEvent(w, "message_delta", `"delta":{"stop_reason":%q},"usage":{"output_tokens":1}`, stop)
	sendEvent(w, "message_stop", `"index":0`)
}

func replyAsOpenAI(w http.ResponseWriter, next step, number int) {
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]}`
	if next.tool != "" {
		item = fmt.Sprintf(`{"type":"function_call","call_id":"call_%d","namespace":"mcp__assync","name":%q,"arguments":%q}`,
			number, next.tool, next.arguments)
	}
	sendEvent(w, "response.output_item.done", `"item":%s`, item)
	sendEvent(w, "response.completed", `"response":{"id":"resp_%d"}`, number)
}
