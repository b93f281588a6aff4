package model

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"assync/internal/shared/fault"
)

const (
	maxReply      = 32 << 20         // bounds the memory that an endpoint can make us spend
	maxRetryDelay = 30 * time.Second // the longest Retry-After that is worth the wait
)

// exchange is one request to an endpoint.
type exchange struct {
	method, path string
	params       any
	options      []option.RequestOption
	// read is given each response that has a good status.
	read func(*http.Response) error
}

// do reads each response inside the SDK's retry loop. So that one loop also repeats
// a reply that begins well and then fails, and leaves alone a failure that cannot pass.
func (e Endpoint) do(ctx context.Context, transport http.RoundTripper, x exchange) error {
	var failure error // the last try's, since the SDK misreads the errors of gateways
	try := func(request *http.Request, _ option.MiddlewareNext) (response *http.Response, err error) {
		// A transport follows no redirect, which could take the key or a local conversation elsewhere.
		if response, failure = transport.RoundTrip(request); failure != nil {
			return nil, failure
		}
		defer response.Body.Close()
		failure = x.receive(response)
		response.Header.Set("X-Should-Retry", strconv.FormatBool(worthRetrying(failure)))
		return response, nil
	}
	// Unlike openai.NewClient, a bare client reads nothing from the environment.
	api := openai.Client{Options: append(e.options(), option.WithMiddleware(try), option.WithMaxRetryDelay(maxRetryDelay))}
	err := api.Execute(ctx, x.method, x.path, x.params, nil, x.options...)
	return cmp.Or(ctx.Err(), failure, err)
}

func (x exchange) receive(response *http.Response) error {
	if response.StatusCode >= http.StatusMultipleChoices {
		return readHTTPError(response)
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	err := x.read(response)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return fault.New(fault.ModelFailed, "the reply is over the limit of %d MiB", maxReply>>20).
			WithHint("Check that --base-url or OPENAI_BASE_URL names a model's API.")
	}
	return err
}

// worthRetrying takes what is neither a refusal nor a fault for a reply that broke off.
func worthRetrying(err error) bool {
	if refusal, ok := errors.AsType[*apiError](err); ok {
		return refusal.transient()
	}
	_, final := errors.AsType[*fault.Error](err)
	return err != nil && !final
}

// UploadTrace sends spans to OpenAI's traces dashboard.
func (e Endpoint) UploadTrace(ctx context.Context, batch any) error {
	const longestPause = 200 * time.Millisecond // a trace is not worth a long wait
	return e.explain(ctx, e.do(ctx, http.DefaultTransport, exchange{
		method: http.MethodPost, path: "traces/ingest", params: batch,
		options: []option.RequestOption{option.WithHeader("OpenAI-Beta", "traces=v1"), option.WithMaxRetryDelay(longestPause)},
		read:    func(*http.Response) error { return nil },
	}))
}
