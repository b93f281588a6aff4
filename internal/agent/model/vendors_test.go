package model

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assync/internal/shared/fault"
	fake "assync/internal/testkit/fakemodel"
)

// fromProvider is a provider's error as OpenRouter passes it on.
func fromProvider(status, innerStatus int, code, message string) fake.Reply {
	raw := fmt.Sprintf(`{"error":{"code":%q,"message":%q}}`, code, message)
	return fake.Raw(status, "application/json",
		fmt.Sprintf(`{"error":{"code":%d,"message":"Provider returned error","metadata":{"raw":%q}}}`, innerStatus, raw))
}

func withHistory(request Request) Request {
	request.Input = append(request.Input, Item{Kind: Assistant, Text: "Hi"}, Item{Kind: User, Text: "And now?"})
	return request
}

func TestAProvidersCauseIsShownAndNamed(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]fault.Code{"": fault.ModelFailed, "context_length_exceeded": fault.ContextTooLong} {
		server := fake.Start(t, fake.InOrder(fromProvider(http.StatusBadRequest, http.StatusBadRequest, code, "the moon is full")))
		if _, err := clientOf(t, server.URL).Respond(t.Context(), hello()); !fault.Is(err, want) || !strings.Contains(err.Error(), "error: the moon is full") {
			t.Errorf("the code %q gave %v", code, err)
		}
	}
}

func TestAFailedGenerationIsTriedAgain(t *testing.T) {
	t.Parallel()
	const message = "Tool choice is none, but model called a tool"
	for name, failure := range map[string]fake.Reply{
		"Groq":                   fake.Fail(http.StatusBadRequest, "tool_use_failed", message),
		"Groq behind OpenRouter": fromProvider(http.StatusBadRequest, http.StatusBadRequest, "tool_use_failed", message),
		"a provider is down":     fromProvider(http.StatusOK, http.StatusBadGateway, "", "no reply"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := fake.Start(t, fake.InOrder(failure, fake.Say("Hi")))
			if got := respond(t, clientOf(t, server.URL), fullRequest()).Text; got != "Hi" || server.Requests()[1].Body != server.Requests()[0].Body {
				t.Errorf("got %q from %s", got, server.Requests()[1].Body)
			}
		})
	}
}

func TestThinkingIsTheReplyOnlyIfItIsUsableAndAlone(t *testing.T) {
	t.Parallel()
	isQuery := func(text string) bool { return strings.HasPrefix(text, "count ") }
	for name, c := range map[string]struct {
		reply fake.Reply
		want  string
	}{
		"a query":      {completion(`"message":{"content":"","reasoning_content":"\ncount state:open"}`, ""), "count state:open"},
		"vLLM's name":  {completion(`"message":{"content":null,"reasoning":"count state:open"}`, ""), "count state:open"},
		"streamed":     {chunks(`"delta":{"reasoning":"count "}`, `"delta":{"reasoning":"state:open"},"finish_reason":"stop"`), "count state:open"},
		"musing":       {completion(`"message":{"reasoning_content":"Let me count."}`, ""), ""},
		"beside text":  {completion(`"message":{"content":"status","reasoning_content":"count them?"}`, ""), "status"},
		"beside calls": {completion(`"message":{"reasoning_content":"count them?","tool_calls":[{"function":{"name":"show"}}]}`, ""), ""},
	} {
		server := fake.Start(t, fake.InOrder(c.reply))
		request := hello()
		request.Draft = func(text string) error { return fmt.Errorf("%s: thinking was shown: %s", name, text) }
		if got := respond(t, localClient(t, server.URL), request).Text; strings.HasPrefix(got, "count") {
			t.Errorf("%s, with no hook, gave %q", name, got)
		}
		request.Usable = isQuery
		if got := respond(t, localClient(t, server.URL), request).Text; got != c.want {
			t.Errorf("%s gave %q, want %q", name, got, c.want)
		}
	}
	server := fake.Start(t, fake.InOrder(fake.Output(fake.Item{Type: "reasoning", Content: fake.Parts{{Type: "reasoning_text", Text: "count state:open"}}})))
	request := hello()
	request.Usable = isQuery
	if got := respond(t, clientOf(t, server.URL), request); got.Text != "count state:open" || got.Items[0].Kind != Assistant {
		t.Errorf("over Responses, got %+v", got)
	}
}

func TestDeepSeekThinksOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	const off = `[{"type":"disabled"}]`
	for effort, want := range map[string]string{"": off, "none": off, "low": `["low"," "]`} {
		request := withHistory(fullRequest())
		request.Effort = effort
		body, err := chatParams(request, clientOf(t, "https://api.deepseek.com").endpoint.dialect()).MarshalJSON()
		if got := gjson.GetBytes(body, "[thinking,reasoning_effort,messages.2.reasoning_content]").Raw; err != nil || got != want {
			t.Errorf("the effort %q sends %s, want %s (%v)", effort, got, want, err)
		}
	}
}

func TestAllThatTheModelSaidGoesBackWithItsPhase(t *testing.T) {
	t.Parallel()
	client, server, request := mode{}.start(t,
		fake.Output(fake.Reasoning(""), fake.Message("commentary", "Looking."), fake.FunctionCall("show", "{}")),
		fake.Output(fake.Message("commentary", "Let me see.")))
	request = withHistory(request)
	first := respond(t, client, request)
	request.Input = append(slices.Concat(request.Input, first.Items), Item{Kind: Output, CallID: first.Calls[0].CallID, Text: "x"})
	if second := respond(t, client, request); second.Text != "" {
		t.Errorf("commentary alone gave %q", second.Text)
	}
	if got, want := gjson.Get(server.Requests()[1].Body, "input.#.phase").Raw, `["final_answer","commentary"]`; got != want {
		t.Errorf("sent %s, want %s", got, want)
	}
}

func TestNarrationBesideAFinalAnswerIsLeftOut(t *testing.T) {
	t.Parallel()
	server := fake.Start(t, fake.InOrder(
		fake.Output(fake.Message("", "Let me look."), fake.Message("final_answer", "status"), fake.Message("", "Done.")),
		fake.Output(fake.Message("commentary", "Let me look."), fake.Message("", "status"))))
	for range 2 {
		if got := respond(t, clientOf(t, server.URL), hello()).Text; got != "status" {
			t.Errorf("got %q", got)
		}
	}
}

func TestRefusedToolsAreLeftOutAfterACallToo(t *testing.T) {
	t.Parallel()
	server := fake.Start(t, fake.InOrder(fake.Fail(http.StatusBadRequest, "", "m does not support tools"), fake.Say("Hi")))
	request := fullRequest()
	request.Input = append(request.Input, Item{Kind: Call, CallID: "a", Tool: "show"}, Item{Kind: Output, CallID: "a", Text: "x"})
	respond(t, clientOf(t, server.URL), request)
	if second := server.Requests()[1]; len(second.Tools) > 0 {
		t.Errorf("sent %s", second.Body)
	}
}

func TestAStreamsLastEventKeepsItsError(t *testing.T) {
	for _, status := range []string{"completed", "incomplete", "failed"} {
		event := `data: {"type":"response.` + status + `","response":{"error":{"message":"the moon is full"}}}`
		_, err := readResponses(new(canned(event, true)), func(string) {})
		if err == nil || !strings.Contains(err.Error(), "the moon is full") {
			t.Errorf("%s gave %v", status, err)
		}
	}
}
