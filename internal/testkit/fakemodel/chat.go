package fakemodel

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

type chatRequest struct {
	Model    string        `json:"model"`
	Messages []chatMessage `json:"messages"`
	Tools    []struct {
		Type     string `json:"type"`
		Function Tool   `json:"function"`
	} `json:"tools"`
	Stream          bool   `json:"stream"`
	ReasoningEffort string `json:"reasoning_effort"`
	ResponseFormat  struct {
		JSONSchema replyFormat `json:"json_schema"`
	} `json:"response_format"`
}

type chatMessage struct {
	Role       string          `json:"role"`
	Content    json.RawMessage `json:"content"`
	ToolCalls  []chatCall      `json:"tool_calls,omitempty"`
	ToolCallID string          `json:"tool_call_id,omitempty"`
}

type chatCall struct {
	Index    int          `json:"index"`
	ID       string       `json:"id,omitempty"`
	Type     string       `json:"type,omitempty"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments"`
}

// readChat reads a request of Chat Completions into the fields of Responses.
func (r *Request) readChat(body []byte) (replyFormat, error) {
	var chat chatRequest
	if err := json.Unmarshal(body, &chat); err != nil {
		return replyFormat{}, err
	}
	r.Model, r.Stream, r.Reasoning.Effort = chat.Model, chat.Stream, chat.ReasoningEffort
	if chat.Tools != nil && len(chat.Tools) == 0 {
		return replyFormat{}, errors.New("tools is an empty array")
	}
	for _, tool := range chat.Tools {
		tool.Function.Type = tool.Type
		r.Tools = append(r.Tools, tool.Function)
	}
	previous := ""
	for i, message := range chat.Messages {
		if err := r.addChatMessage(message, previous); err != nil {
			return replyFormat{}, fmt.Errorf("messages[%d]: %w", i, err)
		}
		previous = message.Role
	}
	return chat.ResponseFormat.JSONSchema, nil
}

func (r *Request) addChatMessage(message chatMessage, previousRole string) error {
	content, err := chatContent(message.Content)
	switch {
	case err != nil:
		return err
	case message.Role == "tool" && previousRole != "tool" && previousRole != "assistant":
		return errors.New("a tool's message must follow the message with its call")
	case message.Role == "tool":
		r.Input = append(r.Input, Item{Type: "function_call_output", CallID: message.ToolCallID, Output: content})
	case message.Role == "system" && previousRole == "":
		r.Instructions = content.String()
	case content != nil || len(message.ToolCalls) == 0:
		r.Input = append(r.Input, Item{Type: "message", Role: message.Role, Content: content})
	}
	for _, call := range message.ToolCalls {
		r.Input = append(r.Input, Item{Type: "function_call", CallID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	return nil
}

func chatContent(raw json.RawMessage) (content Parts, err error) {
	if len(raw) == 0 {
		return nil, nil
	}
	if raw[0] != '[' {
		err := json.Unmarshal(raw, &content)
		return content, err
	}
	var parts []struct {
		Type     string `json:"type"`
		Text     string `json:"text"`
		ImageURL struct {
			URL string `json:"url"`
		} `json:"image_url"`
	}
	if err := json.Unmarshal(raw, &parts); err != nil {
		return nil, err
	}
	for _, part := range parts {
		switch part.Type {
		case "text":
			content = append(content, Part{Text: part.Text})
		case "image_url":
			content = append(content, Part{Type: "input_image", ImageURL: part.ImageURL.URL})
		default:
			return nil, fmt.Errorf("unknown type of content %q", part.Type)
		}
	}
	return content, nil
}

// chatChoice folds output items into one message. This wire has no reasoning items.
func chatChoice(output []Item) (message chatMessage, finishReason string) {
	message, finishReason = chatMessage{Role: "assistant"}, "stop"
	var text strings.Builder
	for _, item := range output {
		switch item.Type {
		case "message":
			text.WriteString(item.Content.String())
			message.Content = encode(text.String())
		case "function_call":
			call := chatCall{len(message.ToolCalls), item.CallID, "function", chatFunction{item.Name, item.Arguments}}
			message.ToolCalls, finishReason = append(message.ToolCalls, call), "tool_calls"
		}
	}
	return message, finishReason
}

func chatObject(r Request, kind, fields string) string {
	return fmt.Sprintf(`{"id":"chatcmpl-%d","object":%q,"created":1,"model":%s,%s}`, r.Number, kind, encode(r.Model), fields)
}

func chatUsage() string {
	return fmt.Sprintf(`"usage":{"prompt_tokens":%d,"prompt_tokens_details":{"cached_tokens":%d},"completion_tokens":%d,"total_tokens":%d}`,
		InputTokens, CachedTokens, OutputTokens, InputTokens+OutputTokens)
}

func completion(r Request, output []Item) string {
	message, finishReason := chatChoice(output)
	return chatObject(r, "chat.completion",
		fmt.Sprintf(`"choices":[{"index":0,"message":%s,"finish_reason":%q}],%s`, encode(message), finishReason, chatUsage()))
}

func streamChat(w http.ResponseWriter, r Request, output []Item) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(fields string, args ...any) {
		fmt.Fprintf(w, "data: %s\n\n", chatObject(r, "chat.completion.chunk", fmt.Sprintf(fields, args...)))
		_ = http.NewResponseController(w).Flush() // a client that has left is no fault of the script
	}
	sendDelta := func(field string, value any) {
		send(`"choices":[{"index":0,"delta":{%q:%s},"finish_reason":null}]`, field, encode(value))
	}
	sendDelta("role", "assistant")
	for _, item := range output {
		if item.Type == "message" {
			for _, delta := range item.deltas() {
				sendDelta("content", delta)
			}
		}
	}
	message, finishReason := chatChoice(output)
	for _, call := range message.ToolCalls {
		rest := chatCall{Index: call.Index, Function: chatFunction{Arguments: call.Function.Arguments}}
		call.Function.Arguments = ""
		sendDelta("tool_calls", []chatCall{call})
		sendDelta("tool_calls", []chatCall{rest})
	}
	send(`"choices":[{"index":0,"delta":{},"finish_reason":%q}]`, finishReason)
	send(`"choices":[],%s`, chatUsage())
	fmt.Fprint(w, "data: [DONE]\n\n")
}
