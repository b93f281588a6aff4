package model

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
)

// maxRetryDelay is the longest Retry-After that is worth the wait.
const maxRetryDelay = 30 * time.Second

// Endpoint is where the model is, and who asks.
type Endpoint struct {
	URL          *url.URL
	Key          string // empty for a local server
	Organization string
	Project      string
}

// Header returns the headers that say who asks.
func (e Endpoint) Header() http.Header {
	header := http.Header{}
	if e.Key == "" {
		return header
	}
	header.Set("Authorization", "Bearer "+e.Key)
	if e.Organization != "" {
		header.Set("OpenAI-Organization", e.Organization)
	}
	if e.Project != "" {
		header.Set("OpenAI-Project", e.Project)
	}
	return header
}

// Client calls one endpoint. It is safe for concurrent use.
type Client struct {
	endpoint  Endpoint
	transport *warmTransport
	http      *http.Client
	responses responses.ResponseService
}

// New opens no connection yet.
func New(endpoint Endpoint) *Client {
	c := &Client{endpoint: endpoint, transport: newWarmTransport(endpoint.URL)}
	c.http = &http.Client{
		Transport: c.transport,
		// A redirect could take the key, or a local conversation, elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	base := *endpoint.URL
	base.RawQuery = ""
	// Unlike openai.NewClient, a bare service reads nothing from the environment.
	options := []option.RequestOption{option.WithBaseURL(base.String()), option.WithHTTPClient(c.http), option.WithMaxRetryDelay(maxRetryDelay)}
	for name, values := range endpoint.Header() {
		options = append(options, option.WithHeader(name, values[0]))
	}
	for name, values := range endpoint.URL.Query() { // such as Azure's api-version
		options = append(options, option.WithQuery(name, values[0]))
	}
	c.responses = responses.NewResponseService(options...)
	return c
}

// Warm starts to open the connection, once, and returns at once. It sends no request.
func (c *Client) Warm(ctx context.Context) { c.transport.warm(ctx) }

// Respond calls the model, with retries. A failed reply still reports its usage.
func (c *Client) Respond(ctx context.Context, request Request) (Reply, error) {
	reply, err := c.send(ctx, request, true)
	if api, ok := errors.AsType[*apiError](err); ok && api.againstReasoning() {
		reply, err = c.send(ctx, request, false)
	}
	if err != nil {
		return reply, c.explain(ctx, err)
	}
	reply.Text = secret.Keys{c.endpoint.Key}.HideKnown(reply.Text)
	return reply, nil
}

// send reads the whole reply inside the SDK's retry loop, so that a reply that
// breaks off is retried like a connection that never opened.
func (c *Client) send(ctx context.Context, request Request, withReasoning bool) (reply Reply, outcome error) {
	body, err := request.encode(withReasoning)
	if err != nil {
		return Reply{}, finalError{err}
	}
	attempt := func(httpRequest *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		response, err := next(httpRequest)
		if outcome = err; err != nil {
			return nil, err
		}
		defer response.Body.Close()
		reply, outcome = read(response, request.Draft)
		return &http.Response{StatusCode: response.StatusCode, Header: retryAdvice(response, outcome), Body: http.NoBody}, nil
	}
	var unread *http.Response
	_, err = c.responses.New(ctx, responses.ResponseNewParams{},
		option.WithRequestBody("application/json", body), option.WithMiddleware(attempt), option.WithResponseBodyInto(&unread))
	if outcome == nil {
		outcome = err
	}
	return reply, outcome
}

func read(response *http.Response, draft func(string) error) (Reply, error) {
	response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	if response.StatusCode >= http.StatusMultipleChoices {
		return Reply{}, readHTTPError(response)
	}
	object, err := readResponse(response, draft)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return Reply{}, tooLarge()
	}
	if err != nil {
		return Reply{}, err
	}
	return readReply(object)
}

func readHTTPError(response *http.Response) error {
	if location, err := response.Location(); err == nil {
		location.RawQuery, location.User = "", nil
		return fault.New(fault.ModelFailed, "HTTP %d: the endpoint redirects to %s", response.StatusCode, location).
			WithHint("Redirects are not followed. If you trust that address, make it the base URL.")
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status is cause enough
	return readAPIError(response.StatusCode, string(body))
}

// retryAdvice overrides the SDK's choice, made by status alone, where the body knows better.
func retryAdvice(response *http.Response, outcome error) http.Header {
	api, fromAPI := errors.AsType[*apiError](outcome)
	_, judged := errors.AsType[*fault.Error](outcome)
	_, final := errors.AsType[finalError](outcome)
	switch {
	case fromAPI && api.status != 0 && !api.outOfQuota() && !api.tooLong():
	case fromAPI && api.status == 0 && api.passing(), !fromAPI && !judged && !final && outcome != nil:
		response.Header.Set("X-Should-Retry", "true")
	default:
		response.Header.Set("X-Should-Retry", "false")
	}
	return response.Header
}

// Models lists the endpoint's models, which spends no tokens.
func (c *Client) Models(ctx context.Context) ([]string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.endpoint.URL.JoinPath("models").String(), http.NoBody)
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	request.Header = c.endpoint.Header()
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, c.explain(ctx, readHTTPError(response))
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	list, err := readResponse(response, nil)
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	var names []string
	for _, name := range list.Get("data.#.id").Array() {
		names = append(names, name.String())
	}
	return names, nil
}
