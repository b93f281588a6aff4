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
		"https://api.openai.com/v1":                               {},
		"https://shop.openai.azure.com/openai/v1":                 {},
		"https://gateway.invalid:11434/v1":                        {},
		"http://localhost:4000/v1":                                {},
		"http://localhost:11434/v1":                               localDialect(),
		"http://127.0.0.1:1234/v1":                                localDialect(),
		"https://api.anthropic.com/v1":                            {chat: true},
		"https://api.mistral.ai/v1":                               {chat: true, schemaOrTools: true},
		"https://api.groq.com/openai/v1":                          {chat: true, schemaOrTools: true},
		"https://generativelanguage.googleapis.com/v1beta/openai": {chat: true, schemaOrTools: true},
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

// Each endpoint refuses every request whose body holds all of refuses.
func TestWhatIsRefusedIsLeftOutFromThenOn(t *testing.T) {
	const tools, format = `"tools"`, `"json_schema"`
	for _, c := range []struct {
		message           string
		status            int
		local, needsTools bool
		refuses, keeps    []string
	}{
		{message: "small does not support tools", refuses: []string{tools}, keeps: []string{format}},
		{message: "No endpoints found that support tool use.", status: 404, refuses: []string{tools}, keeps: []string{format}},
		{message: "tools param requires --jinja flag", status: 500, refuses: []string{tools}, keeps: []string{format}},
		{message: "Field 'include' is not supported", refuses: []string{`"include"`}, keeps: []string{tools, format}},
		{message: "Invalid parameter: 'text.format' of type 'json_schema' is not supported with this model.", refuses: []string{format}, keeps: []string{tools}},
		{message: "This response_format type is unavailable now", local: true, refuses: []string{format}, keeps: []string{tools}},
		{message: "json mode cannot be combined with tool/function calling", refuses: []string{tools, format}, keeps: []string{format}},
		{message: "Function calling with a response mime type: 'application/json' is unsupported", needsTools: true, refuses: []string{tools, format}, keeps: []string{tools}},
		{message: "reasoning_effort: Input should be 'low', 'medium' or 'high'", status: 422, local: true, refuses: []string{"effort"}, keeps: []string{"temperature"}},
		{message: "'max_tokens' is too large. This model's maximum context length is 2048 tokens", local: true, refuses: []string{"max_tokens"}, keeps: []string{format}},
		{message: "Unknown field: stream_options", local: true, refuses: []string{"stream_options"}, keeps: []string{`"stream":true`}},
	} {
		t.Run(c.message, func(t *testing.T) {
			server := fake.Start(t, func(r fake.Request) fake.Reply {
				if holdsAll(r.Body, c.refuses) {
					return fake.Fail(max(c.status, http.StatusBadRequest), "", c.message)
				}
				return fake.Say("Hi")
			})
			client, request := clientOf(t, server.URL), fullRequest()
			if c.local {
				client = localClient(t, server.URL)
			}
			request.NeedsTools, request.Draft = c.needsTools, func(string) error { return nil }
			respond(t, client, request)
			respond(t, client, request)
			if sent := server.Requests(); len(sent) != 3 || !holdsAll(sent[2].Body, c.keeps) {
				t.Errorf("%d requests, want 3; the last should keep %q: %s", len(sent), c.keeps, sent[len(sent)-1].Body)
			}
		})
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
