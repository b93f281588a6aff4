package toolfilter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// Result is what a tool returned.
type Result struct {
	Text   string
	Images [][]byte
	Failed bool
}

type content struct {
	Type     string          `json:"type"`
	Text     string          `json:"text"`
	Data     json.RawMessage `json:"data"`
	URI      string          `json:"uri"`
	Resource struct {
		Text string `json:"text"`
		URI  string `json:"uri"`
	} `json:"resource"`
}

// readResult reads the result of a tool call. Servers often send the same data as
// text and as structured content, and it keeps only one of them.
func readResult(raw json.RawMessage) (Result, error) {
	var reply *struct {
		Content    []content        `json:"content"`
		Structured *json.RawMessage `json:"structuredContent"`
		IsError    bool             `json:"isError"`
		ResultType string           `json:"resultType"`
	}
	if err := json.Unmarshal(raw, &reply); err != nil {
		return Result{}, err
	}
	if reply == nil {
		return Result{}, errors.New("it is null")
	}
	if reply.ResultType == "input_required" {
		return Result{Text: "The tool asked for input, which this client does not give.", Failed: true}, nil
	}
	result := Result{Failed: reply.IsError}
	var texts []string
	for _, block := range reply.Content {
		var image []byte
		switch {
		case block.Type == "image" && json.Unmarshal(block.Data, &image) == nil:
			result.Images = append(result.Images, image)
		case block.Type == "text" || block.Resource.Text != "":
			texts = append(texts, cmp.Or(block.Text, block.Resource.Text))
		default:
			texts = append(texts, fmt.Sprintf("[not shown: %s]", strings.TrimSpace(block.Type+" "+cmp.Or(block.URI, block.Resource.URI))))
		}
	}
	result.Text = strings.Join(texts, "\n")
	if reply.Structured == nil {
		return result, nil
	}
	textSaysMore := result.Failed || wrapsText(*reply.Structured, result.Text)
	if result.Text == "" || !textSaysMore {
		result.Text = string(*reply.Structured)
	}
	return result, nil
}

// wrapsText spots the structure that the Python SDK makes of a returned string,
// where the string, often JSON itself, is the data.
func wrapsText(structured []byte, text string) bool {
	inner := gjson.GetBytes(structured, "result")
	return string(structured) == "{}" || inner.Type == gjson.String && inner.Str == text
}
