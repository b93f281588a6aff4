package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"assync/internal/shared/fault"
)

// maxReply bounds the memory that an endpoint can make us spend.
const maxReply = 32 << 20

var (
	errCutShort    = errors.New("the connection closed in mid-reply")
	errLocalServer = errors.New("the endpoint is llama.cpp, which needs Chat Completions")
)

// service is the shape that the SDK gives both wires.
type service[Params, Whole, Event any] interface {
	New(context.Context, Params, ...option.RequestOption) (*Whole, error)
	NewStreaming(context.Context, Params, ...option.RequestOption) *ssestream.Stream[Event]
}

// exchange is one call through the SDK. Its middleware keeps what the SDK would
// lose: the errors of gateways, which are not in OpenAI's shape.
type exchange struct {
	wantStream bool

	response *http.Response // the last try's
	body     []byte         // all of its body, unless that is a live stream
	failure  error
}

// call returns a whole reply or else a stream, which the caller closes. Gateways
// stream or not as they please, so it may not be the one that was asked for.
func call[Params, Whole, Event any](
	ctx context.Context, x *exchange, api service[Params, Whole, Event], params Params,
) (whole *Whole, stream *ssestream.Stream[Event], err error) {
	if x.wantStream {
		stream = api.NewStreaming(ctx, params, option.WithMiddleware(x.inspect))
		if err := x.cause(stream.Err()); err != nil {
			return nil, nil, err
		}
		if isStream(x.response) {
			return nil, stream, nil
		}
		err = json.Unmarshal(x.body, &whole)
		return whole, nil, err
	}
	whole, err = api.New(ctx, params, option.WithMiddleware(x.inspect))
	if x.failure == nil && x.response != nil && isStream(x.response) {
		x.response.Body = newWholeEvents(io.NopCloser(bytes.NewReader(x.body)))
		return nil, ssestream.NewStream[Event](ssestream.NewDecoder(x.response), nil), nil
	}
	return whole, nil, x.cause(err)
}

// cause prefers what the middleware saw to the SDK's account of it.
func (x *exchange) cause(err error) error { return cmp.Or(x.failure, err) }

// inspect reads each response inside the SDK's retry loop, so that a body that
// breaks off is retried, and a failure that cannot pass is not.
func (x *exchange) inspect(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	x.response, x.failure = nil, nil
	response, err := next(request)
	if err != nil {
		return nil, err
	}
	x.response = response
	response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	streams := x.wantStream && isStream(response)
	if isLive := response.ContentLength < 0; streams && isLive {
		response.Body = newWholeEvents(response.Body)
		return response, nil
	}
	x.body, err = io.ReadAll(response.Body)
	_ = response.Body.Close() // all that matters of it has been read
	response.Body = io.NopCloser(bytes.NewReader(x.body))
	if streams {
		response.Body = newWholeEvents(response.Body)
	}
	x.failure = x.check(err)
	refusal, refused := errors.AsType[*apiError](x.failure)
	_, final := errors.AsType[*fault.Error](x.failure)
	switch {
	case final, refused && refusal.permanent():
		response.Header.Set("X-Should-Retry", "false")
	case x.failure != nil && !refused:
		return nil, x.failure
	}
	return response, nil
}

// check says what is wrong with a response that has been read as far as it goes.
func (x *exchange) check(readErr error) error {
	if x.response.StatusCode >= http.StatusMultipleChoices {
		return readHTTPError(x.response, x.body)
	}
	if readErr != nil || isStream(x.response) {
		return overLimit(readErr)
	}
	// A decoder tells a body that is cut from one that is wrong, and limits its depth.
	var object json.RawMessage
	switch err := json.NewDecoder(bytes.NewReader(x.body)).Decode(&object); {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCutShort
	case err != nil || object[0] != '{':
		return notAReply(string(x.body))
	}
	x.response.Header.Set("Content-Type", "application/json") // the SDK decodes nothing else
	return nil
}

// errorWithin finds the error that a gateway sends under HTTP 200.
func errorWithin(object string) error {
	if gjson.Get(object, "error").Type == gjson.Null {
		return nil
	}
	return readAPIError(0, object)
}

func overLimit(err error) error {
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return fault.New(fault.ModelFailed, "the reply is over the limit of %d MiB", maxReply>>20).
			WithHint("Check that --base-url or OPENAI_BASE_URL names a model's API.")
	}
	return err
}

func notAReply(body string) error {
	return fault.New(fault.ModelFailed, "the reply is not a Responses API object or a chat completion: %s", excerpt(body)).
		WithHint("Check --base-url or OPENAI_BASE_URL. It usually ends in /v1.")
}
