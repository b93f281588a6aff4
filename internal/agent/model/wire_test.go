package model

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"testing"

	fake "assync/internal/testkit/fakemodel"
)

// Sorted, its properties would be in another order.
const schema = `{"type":"object","properties":{"op":{"type":"string"},"id":{"type":"string"}},"required":["op","id"],"additionalProperties":false}`

func fullRequest() Request {
	request := hello()
	request.Instructions = "Be brief."
	request.Schema = json.RawMessage(schema)
	request.Tools = []Tool{{Name: "show", Description: "Shows a record.", Schema: json.RawMessage(`{"type":"object"}`)}}
	return request
}

func localClient(t *testing.T, address string) *Client {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return New(Endpoint{URL: parsed})
}

// mode is one of the four ways to ask a model.
type mode struct{ chat, streamed bool }

func modes() map[string]mode {
	return map[string]mode{
		"responses": {}, "responses, streamed": {streamed: true},
		"chat": {chat: true}, "chat, streamed": {chat: true, streamed: true},
	}
}

func (m mode) start(t *testing.T, replies ...fake.Reply) (*Client, *fake.Server, Request) {
	t.Helper()
	server := fake.Start(t, fake.InOrder(replies...))
	client, request := clientOf(t, server.URL), fullRequest()
	client.learned.Store(request.Model, dialect{chat: m.chat})
	if m.streamed {
		request.Draft = func(string) error { return nil }
	}
	return client, server, request
}

func respond(t *testing.T, client *Client, request Request) Reply {
	t.Helper()
	reply, err := client.Respond(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestACallAndItsOutputMakeTheRoundTrip(t *testing.T) {
	for name, m := range modes() {
		t.Run(name, func(t *testing.T) {
			calls := fake.Output(fake.FunctionCall("show", `{"id":"a"}`), fake.FunctionCall("list", `{}`))
			client, server, request := m.start(t, calls, fake.Say("All is <well>."))
			first := respond(t, client, request)
			request.Input = append(request.Input, first.Items...)
			for _, made := range first.Calls {
				request.Input = append(request.Input, Item{Kind: Output, CallID: made.CallID, Text: made.Tool + made.Arguments})
			}
			second := respond(t, client, request)
			if want := (Usage{fake.InputTokens, fake.OutputTokens, fake.CachedTokens}); second.Text != "All is <well>." || second.Usage != want {
				t.Errorf("got %+v", second)
			}
			sent := server.Requests()[1]
			if sent.Output("show") != `show{"id":"a"}` || sent.Output("list") != "list{}" || sent.Instructions != "Be brief." {
				t.Errorf("sent %s", sent.Body)
			}
			if sent.Schema != nil || !slices.Equal(sent.ToolNames(), []string{"show"}) {
				t.Errorf("a hosted model gets the tools and no schema: %s", sent.Body)
			}
		})
	}
}

func TestALocalServerGetsTheSchemaOrTheTools(t *testing.T) {
	server := fake.Start(t, fake.InOrder(fake.Say("{}")))
	client, request := localClient(t, server.URL), fullRequest()
	respond(t, client, request)
	request.NeedsTools = true
	respond(t, client, request)
	first, second := server.Requests()[0], server.Requests()[1]
	if !client.Local() || first.Wire != fake.Chat || string(first.Schema) != schema || len(first.Tools) != 0 {
		t.Errorf("first sent %s", first.Body)
	}
	if second.Schema != nil || len(second.Tools) != 1 {
		t.Errorf("with NeedsTools, sent %s", second.Body)
	}
	request.NeedsTools = false
	request.Input = append(request.Input, Item{Kind: Call, CallID: "a", Tool: "show"}, Item{Kind: Output, CallID: "a", Text: "x"})
	respond(t, client, request)
	if third := server.Requests()[2]; third.Schema != nil || len(third.Tools) != 1 {
		t.Errorf("after a call, sent %s", third.Body)
	}
	for _, want := range []string{`"temperature":0`, `"max_tokens":2048`, `"reasoning_effort":"none"`, `"chat_template_kwargs":{"enable_thinking":false}`} {
		if !strings.Contains(first.Body, want) {
			t.Errorf("no %s in %s", want, first.Body)
		}
	}
}
