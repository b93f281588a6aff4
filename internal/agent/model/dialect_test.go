package model

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"assync/internal/shared/fault"
	fake "assync/internal/testkit/fakemodel"
)

func TestKnownEndpointsStartOnTheirOwnWire(t *testing.T) {
	for address, want := range map[string]dialect{
		"https://api.openai.com/v1":                               {listsAll: true},
		"https://api.together.ai/v1":                              {chat: true},
		"https://api.deepseek.com":                                {chat: true, thinkingSwitch: true},
		"https://shop.openai.azure.com/openai/v1":                 {},
		"https://gateway.invalid:11434/v1":                        {},
		"http://localhost:4000/v1":                                {},
		"http://localhost:11434/v1":                               {chat: true, local: true, listsAll: true},
		"http://127.0.0.1:1234/v1":                                localDialect(),
		"https://api.anthropic.com/v1":                            {chat: true, listsByAPIKey: true},
		"https://api.mistral.ai/v1":                               {chat: true},
		"https://api.groq.com/openai/v1":                          {chat: true},
		"https://generativelanguage.googleapis.com/v1beta/openai": {chat: true},
	} {
		parsed, err := url.Parse(address)
		if err != nil {
			t.Fatal(err)
		}
		if got := (Endpoint{URL: parsed, Key: "placeholder"}).dialect(); got != want {
			t.Errorf("%s starts as %+v, want %+v", address, got, want)
		}
	}
}

func wires(server *fake.Server) (used []fake.Wire) {
	for _, request := range server.Requests() {
		used = append(used, request.Wire)
	}
	return used
}

func TestA404LeadsToTheOtherWireOnce(t *testing.T) {
	for _, c := range []struct {
		connect     func(*testing.T, string) *Client
		lacked, has fake.Wire
	}{{clientOf, fake.Responses, fake.Chat}, {localClient, fake.Chat, fake.Responses}} {
		server := fake.Start(t, fake.Only(c.has, fake.InOrder(fake.Say("Hi"))))
		client := c.connect(t, server.URL)
		respond(t, client, fullRequest())
		respond(t, client, fullRequest())
		if got, want := wires(server), []fake.Wire{c.lacked, c.has, c.has}; !slices.Equal(got, want) {
			t.Errorf("asked %v, want %v", got, want)
		}
	}
}

func TestA404ThatNoWireMends(t *testing.T) {
	for body, requests := range map[string]int{"404 page not found": 2, `{"error":{"message":"model \"m\" not found, try pulling it first"}}`: 1} {
		server := fake.Start(t, fake.InOrder(fake.Raw(http.StatusNotFound, "text/plain", body)))
		_, err := clientOf(t, server.URL).Respond(t.Context(), hello())
		if !fault.Is(err, fault.ModelFailed) || !strings.Contains(err.Error(), "not found") || len(server.Requests()) != requests {
			t.Errorf("%s gave %v after %v", body, err, wires(server))
		}
	}
}

func TestLlamaCppIsKnownByItsReply(t *testing.T) {
	server := fake.Start(t, func(r fake.Request) fake.Reply {
		return func(w http.ResponseWriter, _ fake.Request) {
			w.Header().Set("Server", "llama.cpp")
			fake.Say(string(r.Wire))(w, r)
		}
	})
	if got := respond(t, clientOf(t, server.URL), fullRequest()).Text; got != string(fake.Chat) || len(server.Requests()[1].Tools) > 0 {
		t.Errorf("the reply came from %s, after %v", got, wires(server))
	}
}

// Each endpoint refuses every request whose body holds all of refuses, in its own
// words or from behind OpenRouter.
func TestWhatIsRefusedIsLeftOutFromThenOn(t *testing.T) {
	t.Parallel()
	const tools, format, system, inFirstMessage = `"tools"`, `"json_schema"`, `"system"`, `Be brief.\n\nHello`
	for _, c := range []struct {
		message        string
		status         int
		local          bool
		refuses, keeps []string
	}{
		{message: "small does not support tools", refuses: []string{tools}, keeps: []string{`"Be brief."`}},
		{message: "No endpoints found that support tool use.", status: 404, refuses: []string{tools}},
		{message: "tools param requires --jinja flag", status: 500, refuses: []string{tools}},
		{message: "Field 'include' is not supported", refuses: []string{`"include"`}, keeps: []string{tools, "final_answer"}},
		{message: "Unknown parameter: 'input[1].phase'.", refuses: []string{`"phase"`}, keeps: []string{tools, `"include"`}},
		{message: "Developer instruction is not enabled for models/gemma-3-27b-it", refuses: []string{`"instructions"`}, keeps: []string{`Call show.\n\nHello`}},
		{message: "This response_format type is unavailable now", local: true, refuses: []string{format}, keeps: []string{tools}},
		{message: "reasoning_effort: Input should be 'low', 'medium' or 'high'", status: 422, local: true, refuses: []string{"effort"}, keeps: []string{"temperature"}},
		{message: "'max_tokens' is too large. This model's maximum context length is 2048 tokens", local: true, refuses: []string{"max_tokens"}, keeps: []string{format}},
		{message: "Unknown field: stream_options", local: true, refuses: []string{"stream_options"}, keeps: []string{`"stream":true`}},
		{message: "chat_template is not supported for Mistral tokenizers.", local: true, refuses: []string{"chat_template"}, keeps: []string{format, "max_tokens"}},
		{message: "Conversation roles must alternate user/assistant/user/assistant/...", local: true, refuses: []string{system}, keeps: []string{inFirstMessage}},
		{message: "System role not supported", status: 500, local: true, refuses: []string{system}, keeps: []string{inFirstMessage}},
	} {
		status := max(c.status, http.StatusBadRequest)
		refusals := map[string]fake.Reply{"direct": fake.Fail(status, "", c.message), "wrapped": fromProvider(status, status, "", c.message)}
		if status == http.StatusBadRequest {
			refusals["wrapped under 200"] = fromProvider(http.StatusOK, status, "", c.message)
		}
		for how, refusal := range refusals {
			t.Run(how+"/"+c.message, func(t *testing.T) {
				server := fake.Start(t, func(r fake.Request) fake.Reply {
					if holdsAll(r.Body, c.refuses) {
						return refusal
					}
					return fake.Say("Hi")
				})
				client, request := clientOf(t, server.URL), withHistory(fullRequest())
				if c.local {
					client = localClient(t, server.URL)
				}
				request.ToolInstructions, request.Draft = "Call show.", func(string) error { return nil }
				respond(t, client, request)
				respond(t, client, request)
				sent := server.Requests()
				last := sent[len(sent)-1]
				if len(sent) != 3 || !holdsAll(last.Body, c.keeps) || strings.Contains(last.Body, "Call show.") != (len(last.Tools) > 0) {
					t.Errorf("%d requests, want 3; the last should keep %q, and name tools only if it has them: %s", len(sent), c.keeps, last.Body)
				}
			})
		}
	}
}

func holdsAll(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

func TestWhatTheUserAskedForIsNeverLeftOut(t *testing.T) {
	for message, hint := range map[string]string{
		"small does not support tools":                              "--no-prefetch",
		"'reasoning.effort' does not support 'max' with this model": "--effort",
	} {
		server := fake.Start(t, fake.InOrder(fake.Fail(http.StatusBadRequest, "", message), fake.Say("Hi")))
		request := fullRequest()
		request.NeedsTools, request.Effort = true, "max"
		if _, err := clientOf(t, server.URL).Respond(t.Context(), request); err == nil || !strings.Contains(fault.From(err).Hint, hint) {
			t.Errorf("%s gave %v", message, err)
		}
	}
}

func TestOneModelsLimitIsNotAnothers(t *testing.T) {
	server := fake.Start(t, fake.InOrder(fake.Fail(http.StatusBadRequest, "", "m does not support tools"), fake.Say("Hi")))
	client, request := clientOf(t, server.URL), fullRequest()
	respond(t, client, request)
	request.Model = "large"
	respond(t, client, request)
	if sent := server.Requests()[2]; len(sent.Tools) == 0 {
		t.Errorf("sent %s", sent.Body)
	}
}

func TestALocalModelThinksWhenAsked(t *testing.T) {
	server := fake.Start(t, fake.InOrder(fake.Say("Hi")))
	request := hello()
	request.Effort = "high"
	respond(t, localClient(t, server.URL), request)
	if sent := server.Requests()[0]; sent.Reasoning.Effort != "high" || strings.Contains(sent.Body, "enable_thinking") || strings.Contains(sent.Body, "max_tokens") {
		t.Errorf("sent %s", sent.Body)
	}
}
