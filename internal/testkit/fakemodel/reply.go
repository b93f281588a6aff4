package fakemodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
)

// Every reply reports this usage.
const (
	InputTokens  = 100
	CachedTokens = 40
	OutputTokens = 10
)

// Reply writes the answer to one request. Write your own for a gateway's faults.
type Reply func(w http.ResponseWriter, r Request)

// Script picks the reply to each request. It may run on several goroutines.
type Script func(Request) Reply

// InOrder gives one reply to each request, and repeats the last.
func InOrder(replies ...Reply) Script {
	return func(r Request) Reply { return replies[min(r.Number, len(replies))-1] }
}

// Only serves script on one wire, and a 404 on the other. The script does not
// count the requests that got a 404, though the server keeps them.
func Only(wire Wire, script Script) Script {
	var count atomic.Int64
	return func(r Request) Reply {
		if r.Wire != wire {
			return Raw(http.StatusNotFound, "text/plain", "404 page not found")
		}
		r.Number = int(count.Add(1))
		return script(r)
	}
}

// Say replies with a final answer.
func Say(text string) Reply { return Output(Message("final_answer", text)) }

// Write replies with text that is marked as the model's own writing.
func Write(text string) Reply { return Say("write\n" + text) }

// Call replies with one tool call.
func Call(tool, arguments string) Reply { return Output(FunctionCall(tool, arguments)) }

// Message is an assistant message in the given phase, which may be empty.
func Message(phase, text string) Item {
	part := Part{Type: "output_text", Text: text, Annotations: []struct{}{}}
	return Item{Type: "message", Role: "assistant", Phase: phase, Status: "completed", Content: Parts{part}}
}

// FunctionCall is a call that Output gives a call id.
func FunctionCall(tool, arguments string) Item {
	return Item{Type: "function_call", Status: "completed", Name: tool, Arguments: arguments}
}

// Reasoning is a reasoning item with this encrypted content.
func Reasoning(encrypted string) Item {
	return Item{Type: "reasoning", Summary: Parts{}, EncryptedContent: encrypted}
}

// Fail replies with an API error.
func Fail(status int, code, message string) Reply {
	body, _ := json.Marshal(struct {
		Code    string `json:"code"`
		Type    string `json:"type"`
		Message string `json:"message"`
	}{code, "invalid_request_error", message})
	return Raw(status, "application/json", `{"error":`+string(body)+`}`)
}

// Raw replies with exactly this body.
func Raw(status int, contentType, body string) Reply {
	return func(w http.ResponseWriter, _ Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// Output replies with a completed response, on the request's wire, and as a stream if it asks for one.
func Output(items ...Item) Reply {
	return func(w http.ResponseWriter, r Request) {
		output := slices.Clone(items)
		for i := range output {
			output[i].ID = fmt.Sprintf("item_%d_%d_%d", r.Number, len(r.Input), i)
			if output[i].Type == "function_call" {
				output[i].CallID = cmp.Or(output[i].CallID, "call_"+output[i].ID)
			}
		}
		switch {
		case r.Wire == Chat && r.Stream:
			streamChat(w, r, output)
		case r.Wire == Chat:
			Raw(http.StatusOK, "application/json", completion(r, output))(w, r)
		case r.Stream:
			stream(w, r, output)
		default:
			Raw(http.StatusOK, "application/json", response(r, "completed", output))(w, r)
		}
	}
}

func response(r Request, status string, output []Item) string {
	return fmt.Sprintf(`{"id":"resp_%d","object":"response","created_at":1,"model":%s,"status":%q,`+
		`"error":null,"incomplete_details":null,"parallel_tool_calls":true,"tool_choice":"auto","tools":[],"output":%s,`+
		`"usage":{"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d},`+
		`"output_tokens":%d,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":%d}}`,
		r.Number, encode(r.Model), status, encode(append([]Item{}, output...)),
		InputTokens, CachedTokens, OutputTokens, InputTokens+OutputTokens)
}

func stream(w http.ResponseWriter, r Request, output []Item) {
	w.Header().Set("Content-Type", "text/event-stream")
	sequence := 0
	send := func(kind, fields string, args ...any) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q,\"sequence_number\":%d,%s}\n\n", kind, sequence, fmt.Sprintf(fields, args...))
		_ = http.NewResponseController(w).Flush() // a client that has left is no fault of the script
		sequence++
	}
	send("response.created", `"response":%s`, response(r, "in_progress", nil))
	for i, item := range output {
		opened := item
		opened.Arguments = ""
		if item.Content != nil {
			opened.Content = Parts{}
		}
		send("response.output_item.added", `"output_index":%d,"item":%s`, i, encode(opened))
		place := fmt.Sprintf(`"item_id":%q,"output_index":%d`, item.ID, i)
		if item.Arguments != "" {
			send("response.function_call_arguments.delta", `%s,"delta":%s`, place, encode(item.Arguments))
		}
		if item.Type == "message" {
			for _, delta := range item.deltas() {
				send("response.output_text.delta", `%s,"content_index":0,"delta":%s`, place, encode(delta))
			}
		}
		send("response.output_item.done", `"output_index":%d,"item":%s`, i, encode(item))
	}
	send("response.completed", `"response":%s`, response(r, "completed", output))
}

// deltas splits a message's text as a stream sends it.
func (item Item) deltas() []string {
	if item.Unbroken {
		return []string{item.Content.String()}
	}
	return strings.SplitAfter(item.Content.String(), " ")
}

func encode(value any) []byte {
	data, _ := json.Marshal(value) // only strings and our own structs, which always encode
	return data
}
