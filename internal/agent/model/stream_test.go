package model

import (
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	fake "assync/internal/testkit/fakemodel"
)

// canned is a response that needs no socket.
func canned(body string, streamed bool) http.Response {
	header := http.Header{}
	if streamed {
		header.Set("Content-Type", "text/event-stream")
	}
	return http.Response{Header: header, Body: io.NopCloser(strings.NewReader(body))}
}

func gatherText(body string) (string, error) {
	reply, err := readChat(new(canned(body, true)), func(string) {})
	return reply.Text, err
}

// The text is in capitals, and nothing else is, so that a test can tell the two apart.
const notDone = `data: {"id":"a","choices":[{"index":0,"delta":{"content":"IS_"}}]}` + "\n\n" +
	`data: {"id":"a","choices":[{"index":0,"delta":{"content":"NOT_"}}]}` + "\n\n" +
	`data: {"id":"a","choices":[{"index":0,"delta":{"content":"DONE"},"finish_reason":"stop"}]}` + "\n\n"

// A changed byte in the text, or in a key on the way to it, leaves valid JSON.
func TestDamageToTheFramingLosesNoWord(t *testing.T) {
	valid := regexp.MustCompile(`[A-Z_]+|choices|delta|content`).FindAllStringIndex(notDone, -1)
	for at := range len(notDone) {
		if slices.ContainsFunc(valid, func(span []int) bool { return span[0] <= at && at < span[1] }) {
			continue
		}
		for _, garbage := range []byte("\x00\n\r \"{}[],\\\xffx0") {
			damaged := []byte(notDone)
			damaged[at] = garbage
			if text, err := gatherText(string(damaged)); err == nil && text != "IS_NOT_DONE" || err != nil && !worthRetrying(err) {
				t.Errorf("%q gave %q, %v", damaged, text, err)
			}
		}
	}
}

func TestWhatServersAddToAStreamIsNoDamage(t *testing.T) {
	for name, before := range map[string]string{
		"a byte order mark":       "\uFEFF",
		"a comment":               ": {\"queue\":3}\n\n",
		"a keep-alive":            " \nping\n\n",
		"the other fields":        "retry: 10\nid: 1\nevent: message\n",
		"an event of its own":     "data: {\"type\":\"ping\"}\n\n",
		"no choices":              "data: {\"choices\":[],\"prompt_filter_results\":[]}\n\n",
		"a choice with no delta":  "data: {\"choices\":[{\"content_filter_results\":{}}]}\n\n",
		"Azure's citations":       "data: {\"choices\":[{\"delta\":{\"role\":\"assistant\",\"context\":{\"citations\":[]}}}]}\n\n",
		"a delta of its own kind": "data: {\"choices\":[{\"delta\":{\"reasoning\":\"hm\",\"channel\":\"analysis\"}}]}\n\n",
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			if text, err := gatherText(strings.ReplaceAll(before+notDone, "\n", newline)); text != "IS_NOT_DONE" {
				t.Errorf("%s gave %q, %v", name, text, err)
			}
		}
	}
}

func TestAStreamThatStaysOpenAfterItsEndGivesTheReply(t *testing.T) {
	for name, m := range modes() {
		t.Run(name, func(t *testing.T) {
			released := make(chan struct{})
			defer close(released)
			client, _, request := m.start(t, func(w http.ResponseWriter, r fake.Request) {
				r.Stream = true
				fake.Say("Hi")(w, r)
				_ = http.NewResponseController(w).Flush()
				<-released
			})
			if got := respond(t, client, request).Text; got != "Hi" {
				t.Errorf("got %q", got)
			}
		})
	}
}
