package model

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/openai/openai-go/v3/packages/ssestream"

	"assync/internal/shared/fault"
)

var (
	errBrokenStream = errors.New("the stream ended before the reply did")
	errDamagedEvent = errors.New("one of its events is damaged")
)

func isStream(response *http.Response) bool {
	return response.StatusCode < http.StatusMultipleChoices &&
		strings.Contains(strings.ToLower(response.Header.Get("Content-Type")), "event-stream")
}

// wholeEvents passes a stream on to the SDK, which would lose two kinds of event
// in silence: the last, if no blank line follows it, and a chunk whose line does
// not start with "data:". The first gets its blank line, and the second is an error.
type wholeEvents struct {
	io.Closer
	lines  *bufio.Reader
	unread []byte
	err    error
}

func newWholeEvents(body io.ReadCloser) *wholeEvents {
	return &wholeEvents{Closer: body, lines: bufio.NewReader(io.MultiReader(body, strings.NewReader("\n\n")))}
}

func (w *wholeEvents) Read(into []byte) (int, error) {
	if len(w.unread) == 0 && w.err == nil {
		w.unread, w.err = w.lines.ReadBytes('\n')
		w.unread = bytes.TrimPrefix(w.unread, []byte("\uFEFF")) // A stream may start with a byte order mark.
		if isChunk := bytes.Contains(w.unread, []byte(`"choices":`)); isChunk && !bytes.HasPrefix(w.unread, []byte("data:")) {
			w.unread, w.err = nil, errDamagedEvent
		}
	}
	if len(w.unread) == 0 {
		return 0, w.err
	}
	n := copy(into, w.unread)
	w.unread = w.unread[n:]
	return n, nil
}

// follow hands each event to handle, until that reports the reply's end or the
// stream has no more. It returns whether the end was reported.
func follow[Event interface{ RawJSON() string }](stream *ssestream.Stream[Event], handle func(Event) (done bool, err error)) (bool, error) {
	defer stream.Close()
	// Out of events mode, the SDK takes even `"error": null` for an error.
	for stream.WithEventsMode(); stream.Next(); {
		event := stream.Current()
		if err := errorWithin(event.RawJSON()); err != nil {
			return false, err
		}
		if done, err := handle(event); done || err != nil {
			return done, err
		}
	}
	if err := overLimit(stream.Err()); err != nil {
		return false, brokenStream(err)
	}
	return false, nil
}

func brokenStream(cause error) error { return fmt.Errorf("%w: %w", errBrokenStream, cause) }

// brokeOff reports whether a reply began well, and then failed in a way that is worth another try.
func brokeOff(err error) bool {
	if refusal, ok := errors.AsType[*apiError](err); ok {
		// Groq refuses a reply in which the model miscalled a tool, and the next may be sound.
		return refusal.status == 0 && refusal.transient() || refusal.is("tool_use_failed")
	}
	_, final := errors.AsType[*fault.Error](err)
	return !final && errors.Is(err, errBrokenStream)
}
