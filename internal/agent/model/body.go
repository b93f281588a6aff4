package model

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/shared/fault"
)

var (
	errCutShort     = errors.New("the connection closed in mid-reply")
	errDamagedEvent = errors.New("an event of the stream is damaged")
)

// isStream goes by the response, since gateways stream or not as they please.
func isStream(response *http.Response) bool {
	return strings.Contains(strings.ToLower(response.Header.Get("Content-Type")), "event-stream")
}

// readWhole decodes a body that is one JSON object.
func readWhole(response *http.Response, into any) error {
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	// A decoder tells a body that is cut from one that is wrong, and limits its depth.
	var object json.RawMessage
	switch err := json.NewDecoder(bytes.NewReader(body)).Decode(&object); {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCutShort
	case err != nil || object[0] != '{' || json.Unmarshal(object, into) != nil:
		return notAReply(string(body))
	}
	return errorWithin(string(object))
}

// follow hands each event of a stream to handle, which reports the last one. The SDK's
// reader would lose two kinds of event in silence: the last, if no blank line follows
// it, and a chunk whose line does not start with "data:".
func follow[Event any](response *http.Response, handle func(Event) (last bool, err error)) error {
	lines := bufio.NewScanner(io.MultiReader(response.Body, strings.NewReader("\n\n")))
	lines.Buffer(nil, 2*maxReply) // The body's own limit comes first.
	var data []byte
	for ended := false; lines.Scan(); {
		line := bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))
		switch more, isData := bytes.CutPrefix(line, []byte("data:")); {
		case ended:
		case isData && string(bytes.TrimSpace(more)) == "[DONE]":
			ended = true
		case isData:
			data = append(data, bytes.TrimSpace(more)...)
		case bytes.Contains(line, []byte(`"choices":`)):
			return errDamagedEvent
		case len(line) == 0 && len(data) > 0:
			var err error
			if ended, err = handleEvent(data, handle); err != nil {
				return err
			}
			data = nil
		}
		// A live stream may stay open. One of a known length is read out, which shows if bytes were lost.
		if ended && response.ContentLength < 0 {
			return nil
		}
	}
	return lines.Err()
}

func handleEvent[Event any](data []byte, handle func(Event) (bool, error)) (last bool, err error) {
	var event Event
	if json.Unmarshal(data, &event) != nil {
		return false, errDamagedEvent
	}
	if err := errorWithin(string(data)); err != nil {
		return false, err
	}
	return handle(event)
}

// errorWithin finds the error that a gateway sends under HTTP 200.
func errorWithin(object string) error {
	if gjson.Get(object, "error").Type == gjson.Null {
		return nil
	}
	return readAPIError(0, object)
}

func notAReply(body string) error {
	return fault.New(fault.ModelFailed, "the reply is not a Responses API object or a chat completion: %s", excerpt(body)).
		WithHint("Check --base-url or OPENAI_BASE_URL. It usually ends in /v1.")
}
