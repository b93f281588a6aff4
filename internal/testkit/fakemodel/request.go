package fakemodel

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
)

// Wire is one of the two APIs, named by the end of its path.
type Wire string

// The wires.
const (
	Responses Wire = "/responses"
	Chat      Wire = "/chat/completions"
)

// Request is one accepted call. One made over Chat Completions is given in the
// terms of Responses, so that a script serves both.
type Request struct {
	Model        string   `json:"model"`
	Instructions string   `json:"instructions"`
	Input        []Item   `json:"input"`
	Tools        []Tool   `json:"tools"`
	Store        *bool    `json:"store"`
	Stream       bool     `json:"stream"`
	Include      []string `json:"include"`
	Reasoning    struct {
		Effort string `json:"effort"`
	} `json:"reasoning"`

	Wire   Wire            `json:"-"`
	Schema json.RawMessage `json:"-"` // of the reply, or nil
	Number int             `json:"-"` // 1 for the server's first request
	Header http.Header     `json:"-"`
	Body   string          `json:"-"`
}

// replyFormat is how both wires ask for a reply that follows a schema.
type replyFormat struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

func (r *Request) readResponses(body []byte) (replyFormat, error) {
	var rest struct {
		Text struct {
			Format replyFormat `json:"format"`
		} `json:"text"`
	}
	err := errors.Join(json.Unmarshal(body, r), json.Unmarshal(body, &rest))
	return rest.Text.Format, err
}

// Tool is a function that a request offers, or a namespace of them.
type Tool struct {
	Type        string          `json:"type"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	Strict      *bool           `json:"strict"`
	Tools       []Tool          `json:"tools"` // of a namespace
}

// Item is an input or output item.
type Item struct {
	Type             string `json:"type,omitempty"`
	ID               string `json:"id,omitempty"`
	Role             string `json:"role,omitempty"`
	Phase            string `json:"phase,omitempty"`
	Status           string `json:"status,omitempty"`
	Content          Parts  `json:"content,omitzero"`
	Summary          Parts  `json:"summary,omitzero"`
	EncryptedContent string `json:"encrypted_content,omitempty"`
	CallID           string `json:"call_id,omitempty"`
	Name             string `json:"name,omitempty"`
	Namespace        string `json:"namespace,omitempty"`
	Arguments        string `json:"arguments,omitempty"`
	Output           Parts  `json:"output,omitzero"`

	Unbroken bool `json:"-"` // stream a message as one delta, not word by word
}

// Part is a piece of a message or of a tool's output.
type Part struct {
	Type        string     `json:"type"`
	Text        string     `json:"text"`
	Refusal     string     `json:"refusal,omitempty"`
	ImageURL    string     `json:"image_url,omitempty"`
	Annotations []struct{} `json:"annotations,omitzero"`
}

// Parts is content, which the API takes as one string or as a list.
type Parts []Part

// UnmarshalJSON reads a bare string as one part with no type.
func (p *Parts) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]Part)(p))
	}
	*p = Parts{{}}
	return json.Unmarshal(data, &(*p)[0].Text)
}

// String joins the parts' text.
func (p Parts) String() string {
	texts := make([]string, len(p))
	for i, part := range p {
		texts[i] = part.Text
	}
	return strings.Join(texts, "\n")
}

// ToolNames lists the offered tools in order.
func (r Request) ToolNames() []string {
	var names []string
	for _, tool := range r.Tools {
		names = append(names, tool.Name)
	}
	return names
}

// Question is the question at the end of the last user message.
func (r Request) Question() string {
	message := "\n" + r.LastMessage()
	const mark = "\nQuestion: "
	if at := strings.LastIndex(message, mark); at >= 0 {
		return message[at+len(mark):]
	}
	return message[1:]
}

// Ledger is what was read before the first request, as the model is given it.
func (r Request) Ledger() string {
	text := r.Text()
	end := strings.LastIndex(text, "\n</ledger>")
	if end < 0 {
		return ""
	}
	return text[strings.LastIndex(text, "<ledger>\n")+len("<ledger>\n") : end]
}

// LastMessage is all the text of the last user message.
func (r Request) LastMessage() string {
	var text string
	for _, item := range r.Input {
		if item.Role == "user" {
			text = item.Content.String()
		}
	}
	return text
}

// Messages lists the text of each message with this role, oldest first.
func (r Request) Messages(role string) []string {
	var texts []string
	for _, item := range r.Input {
		if item.Role == role {
			texts = append(texts, item.Content.String())
		}
	}
	return texts
}

// Text is all that the model can read but its tools: instructions, messages, calls and outputs.
func (r Request) Text() string {
	texts := []string{r.Instructions}
	for _, item := range r.Input {
		texts = append(texts, item.Content.String()+item.Arguments+item.Output.String())
	}
	return strings.Join(texts, "\n")
}

// Output is what the last call of this tool returned, or "" if there was none.
func (r Request) Output(tool string) string {
	var callID, output string
	for _, item := range r.Input {
		switch {
		case item.Type == "function_call" && item.Name == tool:
			callID = item.CallID
		case item.Type == "function_call_output" && item.CallID == callID:
			output = item.Output.String()
		}
	}
	return output
}
