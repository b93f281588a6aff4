package model

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assync/internal/shared/fault"
	fake "assync/internal/testkit/fakemodel"
)

func completion(choice, usage string) fake.Reply {
	return fake.Raw(http.StatusOK, "application/json", fmt.Sprintf(`{"choices":[{%s}],"usage":{%s}}`, choice, usage))
}

// chunks streams each choice as a chunk. No blank line follows the last.
func chunks(choices ...string) fake.Reply {
	const separator = "}]}\n\n" + `data: {"error":null,"choices":[{`
	return fake.Raw(http.StatusOK, "text/event-stream", `data: {"choices":[{`+strings.Join(choices, separator)+"}]}")
}

const saysHi = `"message":{"content":"Hi"},"finish_reason":"stop"`

func TestCompletionsOfOtherShapesGiveTheText(t *testing.T) {
	for name, reply := range map[string]fake.Reply{
		"whole":            completion(saysHi, ""),
		"no finish reason": completion(`"message":{"content":"Hi","tool_calls":null,"refusal":null}`, `"prompt_tokens":"3"`),
		"content in parts": completion(`"message":{"content":[{"type":"thinking","thinking":[]},{"type":"text","text":"Hi"}]}`, ""),
		"thinking in text": completion(`"message":{"content":"<think>hm</think>\nHi"}`, ""),
		"thinking apart":   completion(`"message":{"content":"Hi","reasoning_content":"hm"}`, ""),
		"a stream":         chunks(`"delta":{"content":null}`, `"delta":{"content":"H"}`, `"delta":{"content":"i"},"finish_reason":"stop"`),
	} {
		for _, draft := range []func(string) error{nil, func(string) error { return nil }} {
			server := fake.Start(t, fake.InOrder(reply))
			request := hello()
			request.Draft = draft
			if got, err := localClient(t, server.URL).Respond(t.Context(), request); got.Text != "Hi" || len(server.Requests()) != 1 {
				t.Errorf("%s gave %+v, %v", name, got, err)
			}
		}
	}
}

func TestACompletionThatIsNotWholeFails(t *testing.T) {
	for name, c := range map[string]struct {
		reply fake.Reply
		want  fault.Code
	}{
		"cut":             {completion(`"message":{"content":"Hi"},"finish_reason":"length"`, ""), fault.ModelIncomplete},
		"cut in a stream": {chunks(`"delta":{"content":"Hi"}`, `"delta":{},"finish_reason":"length"`), fault.ModelIncomplete},
		"cut in silence":  {completion(saysHi, fmt.Sprint(`"completion_tokens":`, localTokenLimit)), fault.ModelIncomplete},
		"filtered":        {completion(`"message":{},"finish_reason":"content_filter"`, ""), fault.ModelIncomplete},
		"refused":         {completion(`"message":{"refusal":"No"}`, ""), fault.ModelRefused},
		"never finished":  {chunks(`"delta":{"content":"Hi"}`), fault.ModelUnreachable},
		"no choices":      {fake.Raw(http.StatusOK, "application/json", `{"choices":[]}`), fault.ModelFailed},
		"error under 200": {fake.Raw(http.StatusOK, "application/json", `{"error":"the context length is too small"}`), fault.ContextTooLong},
		"error in a list": {fake.Raw(http.StatusTooManyRequests, "application/json", `[{"error":{"code":"insufficient_quota"}}]`), fault.QuotaExceeded},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := fake.Start(t, fake.InOrder(c.reply))
			if reply, err := localClient(t, server.URL).Respond(t.Context(), hello()); !fault.Is(err, c.want) {
				t.Errorf("got %+v, %v; want %s", reply, err, c.want)
			}
		})
	}
}

func TestARequestThatALocalServerCutFails(t *testing.T) {
	request := hello()
	request.Input[0].Text = strings.Repeat("mission_7f3a is active. ", 500) // at least 3,500 tokens
	for counted, wantCut := range map[int]bool{0: false, 2050: true, 3499: true, 3500: false, 6000: false} {
		server := fake.Start(t, fake.InOrder(completion(saysHi, fmt.Sprint(`"prompt_tokens":`, counted))))
		if _, err := localClient(t, server.URL).Respond(t.Context(), request); fault.Is(err, fault.ContextTooLong) != wantCut {
			t.Errorf("with %d tokens read: %v", counted, err)
		}
	}
}

func TestSignaturesAndThinkingGoBackWithTheOutputs(t *testing.T) {
	const (
		first  = `{"index":0,"id":"a","function":{"name":"show","arguments":"{}"},"extra_content":{"google":{"thought_signature":"sealed"}}}`
		second = `{"index":0,"id":"b","function":{"name":"list","arguments":{"state":"open"}}}`
	)
	for name, calls := range map[string]fake.Reply{
		"whole": completion(`"message":{"reasoning_content":"hm","tool_calls":[`+first+","+second+`]}`, ""),
		"streamed, with one index": chunks(`"delta":{"reasoning_content":"hm"}`, `"delta":{"tool_calls":[`+first+`]}`,
			`"delta":{"tool_calls":[`+second+`]},"finish_reason":"stop"`),
	} {
		server := fake.Start(t, fake.InOrder(calls, fake.Say("Hi")))
		client, request := localClient(t, server.URL), fullRequest()
		request.NeedsTools = true
		request.Input = append(request.Input, respond(t, client, request).Items...)
		request.Input = append(request.Input, Item{Kind: Output, CallID: "a", Text: "x"}, Item{Kind: Output, CallID: "b", Text: "y"})
		respond(t, client, request)
		got := gjson.Get(server.Requests()[1].Body, "messages.2.[reasoning_content,tool_calls.#.function.arguments,tool_calls.0.extra_content.google]").Raw
		if want := `["hm",["{}","{\"state\":\"open\"}"],{"thought_signature":"sealed"}]`; got != want {
			t.Errorf("%s: sent back %s, want %s", name, got, want)
		}
	}
}
