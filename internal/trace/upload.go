package trace

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// A trace is not worth a long wait.
const (
	uploadTimeout = 3 * time.Second
	attempts      = 3
	firstBackoff  = 100 * time.Millisecond
)

// Finish ends the trace with the run's outcome and uploads it. Its error is
// worth a warning, and no more.
func (t *Trace) Finish(ctx context.Context, outcome error) error {
	if t == nil {
		return nil
	}
	t.root.Ended, t.root.Error = stamp(time.Now()), errorOf(outcome)
	batch := struct {
		Data []any `json:"data"`
	}{[]any{t.header, t.root}}
	for _, child := range t.spans {
		batch.Data = append(batch.Data, child)
	}
	body, err := json.Marshal(batch)
	if err == nil {
		err = t.upload(ctx, body)
	}
	if err != nil && ctx.Err() == nil { // whoever stopped us wants no warning
		return fmt.Errorf("the trace was not uploaded: %w", err)
	}
	return nil
}

func (t *Trace) upload(ctx context.Context, body []byte) error {
	ctx, cancel := context.WithTimeout(ctx, uploadTimeout)
	defer cancel()
	for attempt := 1; ; attempt++ {
		status, err := t.post(ctx, body)
		if err == nil && status >= http.StatusMultipleChoices {
			err = fmt.Errorf("HTTP %d", status) // the body may quote the key
		}
		worthRetrying := status == 0 || status >= http.StatusInternalServerError // 0 is no reply at all
		if !worthRetrying || attempt == attempts {
			return err
		}
		select {
		case <-time.After(firstBackoff * time.Duration(attempt)):
		case <-ctx.Done():
			return err
		}
	}
}

func (t *Trace) post(ctx context.Context, body []byte) (status int, err error) {
	endpoint := t.settings.Endpoint
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint.URL.JoinPath("traces", "ingest").String(), bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header = endpoint.Header()
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("OpenAI-Beta", "traces=v1")
	response, err := http.DefaultTransport.RoundTrip(request) // follows no redirect
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}
