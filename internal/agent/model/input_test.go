package model

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	fake "assync/internal/testkit/fakemodel"
)

var token = "ghp_" + strings.Repeat("q7Rw", 9)

func TestNoSecretIsSentToTheModel(t *testing.T) {
	for name, m := range modes() {
		t.Run(name, func(t *testing.T) {
			client, server, request := m.start(t,
				fake.Output(fake.Reasoning("sealed"), fake.Message("commentary", token), fake.FunctionCall("show", `{"id":"`+token+`"}`)), fake.Say("Hi"))
			request.Instructions = token
			request.Tools[0] = Tool{Name: "show", Description: token, Schema: json.RawMessage(`{"description":"` + token + `"}`)}
			request.Input = []Item{{Kind: User, Text: "Is\n" + token + " live?", Attached: []string{"URL=postgres://app:hunter2@db/x"}}}
			reply := respond(t, client, request)
			request.Input = append(append(request.Input, reply.Items...), Item{Kind: Output, CallID: reply.Calls[0].CallID, Text: token})
			respond(t, client, request)
			for _, sent := range server.Requests() {
				if strings.Contains(sent.Body, "q7Rw") || strings.Contains(sent.Body, "hunter2") || !strings.Contains(sent.Text(), "[key] live?") {
					t.Errorf("sent %s", sent.Body)
				}
			}
			if request.Tools[0].Description != token || !strings.Contains(request.Input[0].Attached[0], "hunter2") {
				t.Error("the caller's request was changed")
			}
		})
	}
}

func TestImagesAndEncryptedReasoningPassUnchanged(t *testing.T) {
	for name, m := range modes() {
		t.Run(name, func(t *testing.T) {
			sealed, image := "gAAAA-"+token, []byte("GIF89a "+token)
			client, server, request := m.start(t, fake.Output(fake.Reasoning(sealed), fake.FunctionCall("show", "{}")), fake.Say("Hi"))
			request.Input[0].Images = [][]byte{image}
			reply := respond(t, client, request)
			output := Item{Kind: Output, CallID: reply.Calls[0].CallID, Text: token, Images: [][]byte{image}}
			request.Input = append(append(request.Input, reply.Items...), output)
			respond(t, client, request)
			sent := server.Requests()[1]
			if strings.Count(sent.Body, "data:image/gif;base64,"+base64.StdEncoding.EncodeToString(image)) != 2 {
				t.Errorf("want the image twice in %s", sent.Body)
			}
			if sent.Wire == fake.Responses && sent.Input[1].EncryptedContent != sealed {
				t.Errorf("the reasoning was changed: %s", sent.Body)
			}
		})
	}
}

// A conversation holds items from whichever wire was in use. The strict model
// fails the test if it would not take them.
func TestAConversationSurvivesChangesOfWire(t *testing.T) {
	server := fake.Start(t, func(r fake.Request) fake.Reply {
		if r.Input[len(r.Input)-1].Role == "user" && len(r.Tools) > 0 {
			return fake.Output(fake.Reasoning("sealed"), fake.Message("commentary", "Looking."), fake.FunctionCall("show", "{}"))
		}
		return fake.Output(fake.Reasoning("sealed"), fake.Message("final_answer", "Answered."))
	})
	client := clientOf(t, server.URL)
	rapid.Check(t, func(rt *rapid.T) {
		request := fullRequest()
		var said []string
		for step := range rapid.IntRange(1, 5).Draw(rt, "steps") {
			d := dialect{chat: rapid.Bool().Draw(rt, "chat"), noTools: rapid.Bool().Draw(rt, "noTools"), noReasoning: rapid.Bool().Draw(rt, "noReasoning")}
			client.learned.Store(request.Model, d)
			reply, err := client.Respond(t.Context(), request)
			if err != nil {
				rt.Fatal(err)
			}
			requests := server.Requests()
			sent := requests[len(requests)-1]
			roles := gjson.Get(sent.Body, `messages.#.role`).Raw
			if !holdsAll(sent.Text(), said) || strings.Contains(roles, `"user","user"`) || strings.Contains(roles, `"assistant","assistant"`) {
				rt.Fatalf("lost some of %q, or did not take turns: %s", said, sent.Body)
			}
			next := Item{Kind: User, Text: "Step " + string(rune('A'+step))}
			if len(reply.Calls) > 0 {
				next.Kind, next.CallID = Output, reply.Calls[0].CallID
			}
			request.Input = append(slices.Concat(request.Input, reply.Items), next)
			said = append(said, reply.Text, next.Text)
		}
	})
}

// Whatever reply we accept, we can send back on either wire.
func FuzzReply(f *testing.F) {
	const items = `[{"type":"reasoning","encrypted_content":"x"},{"type":"function_call","call_id":"a","name":"t","arguments":"{}"},{"type":"message","content":"a"}]`
	const message = `{"content":"a","reasoning_content":"b","tool_calls":[{"index":1,"id":"a","function":{"name":"t","arguments":"{}"},"extra_content":{}}]}`
	f.Add(`{"output":`+items+`}`, false, false)
	f.Add(`data: {"type":"response.completed","response":{"output":`+items+`}}`, false, true)
	f.Add(`{"choices":[{"message":`+message+`}]}`, true, false)
	f.Add(`data: {"choices":[{"delta":`+message+`,"finish_reason":"stop"}]}`, true, true)
	f.Fuzz(func(t *testing.T, body string, chat, streamed bool) {
		read := readResponses
		if chat {
			read = readChat
		}
		reply, err := read(new(canned(body, streamed)), func(string) {})
		if err != nil {
			return
		}
		for _, params := range []any{responsesParams(Request{Input: reply.Items}, dialect{}), chatParams(Request{Input: reply.Items}, dialect{})} {
			if _, err := json.Marshal(params); err != nil {
				t.Error(err)
			}
		}
	})
}
