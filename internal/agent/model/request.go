package model

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"
)

// The wire types are our own: the SDK's unions build reflective codecs for the
// whole API on first use, which would be the largest cost of a run.
type wireRequest struct {
	Model        string        `json:"model"`
	Instructions string        `json:"instructions"`
	Tools        []wireTool    `json:"tools"`
	Store        bool          `json:"store"`
	Stream       bool          `json:"stream,omitempty"`
	Include      []string      `json:"include,omitempty"`
	Reasoning    wireReasoning `json:"reasoning,omitzero"`
	Input        []any         `json:"input"`
}

type wireReasoning struct {
	Effort string `json:"effort"`
}

type wireTool struct {
	Type        string `json:"type"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Parameters  any    `json:"parameters"`
	Strict      bool   `json:"strict"` // strict mode refuses ordinary MCP schemas
}

type wireItem struct {
	Type      string `json:"type"`
	Role      string `json:"role,omitempty"`
	Phase     string `json:"phase,omitempty"`
	Content   any    `json:"content,omitempty"`
	CallID    string `json:"call_id,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Output    any    `json:"output,omitempty"`
}

type wirePart struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ImageURL string `json:"image_url,omitempty"`
	Detail   string `json:"detail,omitempty"`
}

// encode returns the request's body. Without reasoning, the model's other items
// are rebuilt too, since their ids tie them to the reasoning that is left out.
func (r Request) encode(withReasoning bool) ([]byte, error) {
	body := wireRequest{
		Model:        r.Model,
		Instructions: r.Instructions,
		Stream:       r.Draft != nil,
		Reasoning:    wireReasoning{cmp.Or(r.Effort, lowestEffort(r.Model))},
	}
	if withReasoning {
		body.Include = []string{"reasoning.encrypted_content"}
	}
	for _, tool := range r.Tools {
		body.Tools = append(body.Tools, wireTool{Type: "function", Name: tool.Name, Description: tool.Description, Parameters: acceptedSchema(tool.Schema)})
	}
	for _, item := range r.Input {
		switch {
		case withReasoning && len(item.Raw) > 0:
			body.Input = append(body.Input, item.Raw)
		case item.Kind != Reasoning:
			body.Input = append(body.Input, item.wire())
		}
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(body)
	return encoded.Bytes(), err
}

func (item Item) wire() wireItem {
	switch item.Kind {
	case Call:
		return wireItem{Type: "function_call", CallID: item.CallID, Name: item.Tool, Arguments: replayable(item.Arguments)}
	case Output:
		return wireItem{Type: "function_call_output", CallID: item.CallID, Output: item.content()}
	default:
		return wireItem{Type: "message", Role: string(item.Kind), Phase: gjson.GetBytes(item.Raw, "phase").Str, Content: item.content()}
	}
}

// replayable replaces broken arguments, since local servers parse those of
// earlier calls and fail the request.
func replayable(arguments string) string {
	if json.Valid([]byte(arguments)) {
		return arguments
	}
	return "{}"
}

// content is a plain string where that will do, which every server takes.
func (item Item) content() any {
	if len(item.Attached)+len(item.Images) == 0 {
		return item.Text
	}
	var parts []wirePart
	for _, text := range append([]string{item.Text}, item.Attached...) {
		if text != "" {
			parts = append(parts, wirePart{Type: "input_text", Text: text})
		}
	}
	for _, image := range item.Images {
		url := "data:" + ImageType(image) + ";base64," + base64.StdEncoding.EncodeToString(image)
		parts = append(parts, wirePart{Type: "input_image", ImageURL: url, Detail: "auto"})
	}
	return parts
}

// ImageType is the media type of an image that the API takes, else empty.
func ImageType(data []byte) string {
	if found := http.DetectContentType(data); slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, found) {
		return found
	}
	return ""
}
