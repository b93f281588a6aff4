package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"assync/internal/shared/fault"
)

// maxReply bounds the memory that an endpoint can make us spend.
const maxReply = 32 << 20

var errCutShort = errors.New("the connection closed in mid-reply")

// readResponse returns the response object of a successful HTTP reply. Gateways
// stream or not as they please, so the reply decides, not the request.
func readResponse(reply *http.Response, draft func(string) error) (gjson.Result, error) {
	if strings.Contains(strings.ToLower(reply.Header.Get("Content-Type")), "event-stream") {
		response, err := readStream(reply.Body, draft)
		if err == nil && reply.ContentLength > 0 { // only the end shows whether bytes were lost
			_, err = io.Copy(io.Discard, reply.Body)
		}
		return response, err
	}
	body, err := io.ReadAll(reply.Body)
	if err != nil {
		return gjson.Result{}, err
	}
	// Unlike gjson, the standard decoder tells a cut body from a wrong one, and limits depth.
	var response json.RawMessage
	switch err := json.NewDecoder(bytes.NewReader(body)).Decode(&response); {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return gjson.Result{}, errCutShort
	case err != nil:
		return gjson.Result{}, notResponses(string(body))
	}
	return gjson.ParseBytes(response), nil
}

// readStream reads up to the event that ends the response.
func readStream(body io.Reader, draft func(string) error) (gjson.Result, error) {
	// The decoder drops a last event that no blank line follows.
	events := ssestream.NewDecoder(&http.Response{Body: io.NopCloser(io.MultiReader(body, strings.NewReader("\n\n")))})
	var text strings.Builder
	var items []string
	for events.Next() {
		data := events.Event().Data
		if len(bytes.TrimSpace(data)) == 0 {
			continue
		}
		if !json.Valid(data) { // such as [DONE]
			break
		}
		event := gjson.ParseBytes(data)
		switch kind := cmp.Or(event.Get("type").Str, events.Event().Type); {
		case kind == "response.output_item.added":
			text.Reset()
		case kind == "response.output_text.delta" && draft != nil:
			text.WriteString(event.Get("delta").Str)
			if err := draft(text.String()); err != nil {
				return gjson.Result{}, finalError{err}
			}
		case kind == "response.output_item.done" && event.Get("item").IsObject():
			items = append(items, event.Get("item").Raw)
		case kind == "response.completed", kind == "response.incomplete", kind == "response.failed":
			return finalResponse(event.Get("response"), strings.TrimPrefix(kind, "response."), items)
		case kind == "error" || event.Get("error").Type != gjson.Null:
			return gjson.Result{}, readAPIError(0, event.Raw)
		}
	}
	return gjson.Result{}, cmp.Or(events.Err(), errCutShort)
}

// finalResponse fills in what some gateways leave out of the last event.
func finalResponse(response gjson.Result, status string, items []string) (gjson.Result, error) {
	raw, err := response.Raw, error(nil)
	if status != "completed" || !response.Get("status").Exists() {
		raw, err = sjson.Set(raw, "status", status)
	}
	if err == nil && response.Get("output.#").Int() == 0 {
		raw, err = sjson.SetRaw(raw, "output", "["+strings.Join(items, ",")+"]")
	}
	if err != nil {
		return gjson.Result{}, notResponses(response.Raw)
	}
	return gjson.Parse(raw), nil
}

func notResponses(body string) error {
	return fault.New(fault.ModelFailed, "the reply is not a Responses API object: %s", excerpt(body)).
		WithHint("Check --base-url or OPENAI_BASE_URL. It usually ends in /v1, and must serve /responses.")
}

// finalError carries an error through the SDK's retry loop unchanged.
type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

func tooLarge() error {
	return fault.New(fault.ModelFailed, "the reply is over the limit of %d MiB", maxReply>>20).
		WithHint("Check that --base-url or OPENAI_BASE_URL names a model's API.")
}
