package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

const message = `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"write\n` + answer + `"}]}`

func object(body string) fake.Reply { return fake.Raw(http.StatusOK, "application/json", body) }

func events(data ...string) fake.Reply {
	return fake.Raw(http.StatusOK, "text/event-stream; charset=utf-8", ": hello\r\n\r\ndata: "+strings.Join(data, "\r\n\r\ndata: "))
}

func withHeader(name, value string, reply fake.Reply) fake.Reply {
	return func(w http.ResponseWriter, r fake.Request) {
		w.Header().Set(name, value)
		reply(w, r)
	}
}

// stall begins a reply, and goes quiet until the client leaves.
func stall(w http.ResponseWriter, _ fake.Request) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n{")
		_, _ = io.Copy(io.Discard, conn)
	}
}

func TestRepliesOfOtherShapesGiveTheAnswer(t *testing.T) {
	each(t, map[string]fake.Reply{
		"no status, no usage":    object(`{"output":[` + message + `],"usage":null}`),
		"odd field types":        object(`{"status":"completed","created_at":"now","usage":{"input_tokens":"3"},"output":[` + message + `]}`),
		"wrong content type":     fake.Raw(http.StatusOK, "text/plain", "\n\n"+`{"output":[`+message+`]}`),
		"content as a string":    object(`{"output":[{"type":"message","content":"write\n` + answer + `"}]}`),
		"unknown items":          object(`{"output":[{"type":"novelty"},null,` + message + `]}`),
		"thinking in the text":   fake.Output(fake.Message("", "<think>hm</think>\nwrite\n"+answer)),
		"thinking, never opened": fake.Output(fake.Message("", "Is it mission_9?\n</think>\n\nwrite\n"+answer)),
		"a stream unasked":       events(`{"type":"response.completed","error":null,"response":{"output":[` + message + `]}}`),
		"items only in a stream": events(`{"type":"response.output_item.done","item":`+message+`}`, `{"type":"response.completed","response":{"output":[]}}`, "[DONE]"),
	}, func(t *testing.T, reply fake.Reply) {
		s := newScene(t, fake.InOrder(reply))
		s.ask(question).answers(answer)
		s.requests(1)
	})
}

func TestPassingFailuresAreRetried(t *testing.T) {
	each(t, map[string]fake.Reply{
		"502 in HTML":          fake.Raw(502, "text/html", "<h1>Bad Gateway</h1>"),
		"closed in mid-reply":  withHeader("Content-Length", "9999", object(`{"output":[`+message)),
		"cut, with no length":  object(`{"output":[` + message),
		"empty body":           object(""),
		"stream ends early":    events(`{"type":"response.output_item.done","item":` + message + `}`),
		"stream lacks bytes":   withHeader("Content-Length", "9999", events(`{"type":"response.completed","response":{"output":[`+message+`]}}`, "")),
		"stream fails":         events(`{"type":"response.failed","response":{"error":{"code":"server_error","message":"oops"}}}`),
		"no include allowed":   fake.Fail(400, "", "Field 'include' is not supported"),
		"no tools allowed":     fake.Fail(400, "", "small does not support tools"),
		"no reasoning allowed": fake.Raw(400, "application/json", `{"error":{"param":"include","message":"Encrypted content is not supported"}}`),
	}, func(t *testing.T, first fake.Reply) {
		s := newScene(t, fake.InOrder(first, fake.Write(answer)))
		s.ask(question).answers(answer)
		s.requests(2)
	})
}

func TestRetryAfterIsObeyed(t *testing.T) {
	t.Parallel()
	arrivals := make(chan time.Time, 3)
	script := fake.InOrder(withHeader("Retry-After", "1", fake.Fail(429, "rate_limit_exceeded", "slow down")), fake.Write(answer))
	newScene(t, func(r fake.Request) fake.Reply {
		arrivals <- time.Now()
		return script(r)
	}).ask(question).answers(answer)
	if len(arrivals) != 2 {
		t.Fatalf("%d requests, want 2", len(arrivals))
	}
	if first, second := <-arrivals, <-arrivals; second.Sub(first) < time.Second {
		t.Errorf("it waited only %v", second.Sub(first))
	}
}

func TestModelFailuresNameTheCause(t *testing.T) {
	const failed = "MODEL_REQUEST_FAILED"
	type want struct {
		reply       fake.Reply
		requests    int
		code, cause string
	}
	masked := testkit.Key[:8] + "****" + testkit.Key[len(testkit.Key)-4:]
	each(t, map[string]want{
		"no quota":          {fake.Fail(429, "insufficient_quota", "over quota"), 1, "MODEL_QUOTA_EXCEEDED", "billing"},
		"no credit":         {fake.Fail(429, "credit_balance_exhausted", "none left"), 1, "MODEL_QUOTA_EXCEEDED", "billing"},
		"401 quotes key":    {fake.Fail(401, "invalid_api_key", "Incorrect API key: "+masked), 1, "OPENAI_API_KEY_REJECTED", "Incorrect API key: [key]"},
		"401 quotes ends":   {fake.Fail(401, "", testkit.Key[:6]+"… ending in "+testkit.Key[len(testkit.Key)-4:]), 1, "OPENAI_API_KEY_REJECTED", "[key] ending in [key]"},
		"403 quotes key":    {fake.Fail(403, "", "denied for "+masked+" and "+testkit.Key[:20]), 1, failed, "denied for"},
		"error as text":     {fake.Raw(400, "application/json", `{"error":"no tools for `+testkit.Key+`"}`), 1, failed, "no tools for"},
		"unknown model":     {fake.Fail(404, "model_not_found", "no such model"), 1, failed, "--model"},
		"always 500":        {withHeader("Retry-After", "0", fake.Fail(500, "", "down")), 3, failed, "down"},
		"retry in an hour":  {withHeader("Retry-After", "3600", fake.Fail(429, "", "later")), 1, failed, "429"},
		"too long":          {fake.Fail(400, "context_length_exceeded", "long"), 1, "MODEL_CONTEXT_TOO_LONG", "long"},
		"too long for vLLM": {fake.Fail(400, "", "The engine prompt length 9000 exceeds the max_model_len 4096."), 1, "MODEL_CONTEXT_TOO_LONG", "4096"},
		"redirect":          {withHeader("Location", "/elsewhere", fake.Raw(307, "text/plain", "")), 1, failed, "/elsewhere"},
		"login page":        {fake.Raw(200, "text/html", "<html>Sign in</html>"), 1, failed, "Sign in"},
		"null":              {object("null"), 1, failed, "not a Responses API object"},
		"chat completion":   {object(`{"choices":[]}`), 1, failed, "not a Responses API object"},
		"error under 200":   {object(`{"error":{"message":"upstream said no"}}`), 1, failed, "upstream said no"},
		"error event":       {events(`{"type":"error","code":"invalid_prompt","message":"flagged"}`), 1, failed, "flagged"},
		"huge reply":        {object(strings.Repeat(" ", 33<<20)), 1, failed, "32 MiB"},
		"incomplete": {
			object(`{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},"output":[` + message + `]}`),
			1, "MODEL_INCOMPLETE", "max_output_tokens",
		},
		"incomplete stream": {events(`{"type":"response.incomplete","response":{"output":[` + message + `]}}`), 1, "MODEL_INCOMPLETE", "incomplete"},
		"only the reason":   {object(`{"incomplete_details":{"reason":"content_filter"},"output":[` + message + `]}`), 1, "MODEL_INCOMPLETE", "content_filter"},
		"queued":            {object(`{"status":"queued","output":[]}`), 1, "MODEL_INCOMPLETE", "queued"},
		"refusal":           {object(`{"output":[{"type":"message","content":[{"type":"refusal","refusal":"I will not"}]}]}`), 1, "MODEL_REFUSED", "I will not"},
		"blank text":        {fake.Say(" \n\x1b[2J"), 2, "MODEL_EMPTY", "no answer"},
		"only commentary":   {fake.Output(fake.Message("commentary", "Let me see.")), 2, "MODEL_EMPTY", "no answer"},
		"calls for ever":    {fake.Call(showTool, showArgs), 10, "MODEL_TURN_LIMIT", "10 turns"},
		"a flood of calls":  {fake.Output(slices.Repeat([]fake.Item{fake.FunctionCall(showTool, showArgs)}, 1000)...), 1, "MODEL_TURN_LIMIT", "1000 tool calls"},
	}, func(t *testing.T, c want) {
		s := newScene(t, fake.InOrder(c.reply))
		s.ask(question).fails(4, c.code, c.cause, "hint: ")
		s.requests(c.requests)
	})
}

func TestAnEndpointThatIsDown(t *testing.T) {
	t.Parallel()
	closed := httptest.NewServer(nil)
	closed.Close()
	newScene(t, says(answer)).ask("--base-url", closed.URL, question).fails(4, "MODEL_UNREACHABLE", "refused")
}

func TestBrokenArgumentsGoBackToTheModel(t *testing.T) {
	each(t, map[string]string{"cut": `{"mission_id":`, "array": `[1]`, "null": "null", "two objects": "{}{}"}, func(t *testing.T, arguments string) {
		s := newScene(t, fake.InOrder(fake.Call(showTool, arguments), fake.Write("Sorry.")))
		s.ask("--no-prefetch", question).answers("Sorry.")
		contains(t, s.requests(2)[1].Output(showTool), "Error", arguments)
		lacks(t, s.received(), "tools/call")
	})
}

// The strict model fails the test if any of these comes back as it was sent.
func TestLooseCallsAreReplayedValidly(t *testing.T) {
	call := `{"type":"function_call","name":"` + showTool + `","arguments":` + showArgs + `%s}`
	each(t, map[string]string{
		"no call id":         fmt.Sprintf(call, ""),
		"one call id twice":  fmt.Sprintf(call+","+call, `,"call_id":"a"`, `,"call_id":"a"`),
		"unsealed reasoning": fmt.Sprintf(`{"type":"reasoning","id":"rs_1","summary":[]},`+call, `,"call_id":"a"`),
	}, func(t *testing.T, items string) {
		s := newScene(t, fake.InOrder(object(`{"output":[`+items+`]}`), fake.Write(answer)))
		s.ask("--no-prefetch", question).answers(answer)
	})
}

func TestRejectedReasoningIsLeftOut(t *testing.T) {
	t.Parallel()
	s := newScene(t, fake.InOrder(
		fake.Output(fake.Reasoning("sealed"), fake.Message("commentary", "Looking."), fake.FunctionCall(showTool, showArgs)),
		fake.Fail(400, "invalid_encrypted_content", "cannot decrypt"), fake.Write(answer)))
	s.ask(question).answers(answer)
	lacks(t, s.requests(3)[2].Body, "sealed", `"id":"item_`)
	contains(t, s.requests(3)[2].Body, `"phase":"commentary"`)
}

func TestOurCallIDsSuitMistralsTemplates(t *testing.T) {
	t.Parallel()
	s := newScene(t, fake.InOrder(object(`{"output":[{"type":"function_call","name":"`+showTool+`","arguments":`+showArgs+`}]}`), fake.Write(answer)))
	s.ask("--no-prefetch", question).answers(answer)
	if ids := regexp.MustCompile(`"call_id":"[[:alnum:]]{9}"`).FindAllString(s.requests(2)[1].Body, -1); len(ids) != 2 {
		t.Errorf("want a call and an output with an id of nine letters and digits, got %q", ids)
	}
}

func TestABuiltInToolIsAHiddenTool(t *testing.T) {
	t.Parallel()
	s := newScene(t, fake.InOrder(object(`{"output":[{"type":"custom_tool_call","name":"`+showTool+`"},`+message+`]}`)))
	s.ask(question).fails(5, "TOOL_NOT_FOUND", "custom_tool_call")
}

func TestTheAnswerIsSafeForATerminal(t *testing.T) {
	t.Parallel()
	s := newScene(t, says("\x1b[2J進捗\x1b]0;title\x07は\r順調 "+testkit.Key+"\n\n"))
	s.ask(question).answers("進捗は順調 [key]")
}
