package model

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"

	fake "assync/internal/testkit/fakemodel"
)

func clientOf(t *testing.T, address string) *Client {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return New(Endpoint{URL: parsed, Key: "placeholder"})
}

func hello() Request { return Request{Model: "m", Input: []Item{{Kind: User, Text: "Hello"}}} }

func TestRequestsUseTheWarmConnection(t *testing.T) {
	opened := make(chan struct{}, 10)
	server := httptest.NewUnstartedServer(fake.Handler(fake.InOrder(fake.Say("Hi")), func(err error) { t.Error(err) }))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			opened <- struct{}{}
		}
	}
	server.Start()
	defer server.Close()
	client := clientOf(t, server.URL)
	client.Warm(t.Context())
	<-opened
	if reply, err := client.Respond(t.Context(), hello()); err != nil || reply.Text != "Hi" || len(opened) > 0 {
		t.Errorf("got %+v, %v, over %d more connections", reply, err, len(opened))
	}
	server.CloseClientConnections()
	if _, err := client.Respond(t.Context(), hello()); err != nil {
		t.Errorf("after the connection closed: %v", err)
	}
}

func TestTheBaseURLKeepsItsPathAndQuery(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"output":[{"type":"message","content":%q}]}`, r.URL)
	}))
	defer server.Close()
	reply, err := clientOf(t, server.URL+"/openai/v1?api-version=preview").Respond(t.Context(), hello())
	if want := "/openai/v1/responses?api-version=preview"; err != nil || reply.Text != want {
		t.Errorf("asked %q, %v; want %s", reply.Text, err, want)
	}
}

func TestDraftsStartOverAfterARetry(t *testing.T) {
	cut := fake.Raw(http.StatusOK, "text/event-stream", `data: {"type":"response.output_text.delta","delta":"Lost"}`+"\n\n")
	server := fake.Start(t, fake.InOrder(cut, fake.Say("One two")))
	var drafts []string
	request := hello()
	request.Draft = func(text string) error { drafts = append(drafts, text); return nil }
	reply, err := clientOf(t, server.URL).Respond(t.Context(), request)
	if want := []string{"Lost", "One ", "One two"}; err != nil || reply.Text != "One two" || !slices.Equal(drafts, want) {
		t.Errorf("got %q after %q, %v", reply.Text, drafts, err)
	}
}

func TestADraftsErrorEndsTheCall(t *testing.T) {
	server := fake.Start(t, fake.InOrder(fake.Say("One two")))
	request := hello()
	request.Draft = func(string) error { return context.Canceled }
	if _, err := clientOf(t, server.URL).Respond(t.Context(), request); !errors.Is(err, context.Canceled) || len(server.Requests()) != 1 {
		t.Errorf("got %v after %d requests", err, len(server.Requests()))
	}
}

func TestLowestEffort(t *testing.T) {
	for name, want := range map[string]string{
		"gpt-5.4-mini": "none", "gpt-5.4-mini-2026-03-17": "none", "gpt-5": "minimal", "gpt-5.4-pro": "medium",
		"gpt-6-luna": "none", "openai/gpt-6-luna": "none", "gpt-6.2-sol": "low", "gpt-6-astra": "low",
		"gpt-5.2-chat-latest": "", "gpt-4.1": "", "qwen3": "", "5.1": "",
	} {
		if got := lowestEffort(name); got != want {
			t.Errorf("lowestEffort(%q) = %q, want %q", name, got, want)
		}
	}
}
