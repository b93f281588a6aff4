package model

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"assync/internal/shared/secret"
)

// The SDK retries a request that fails. We retry a reply that begins well and then fails.
const (
	maxRetryDelay    = 30 * time.Second // the longest Retry-After that is worth the wait
	brokenReplyTries = 3
	brokenReplyPause = 250 * time.Millisecond
)

// wire is one of the two protocols that endpoints speak.
type wire interface {
	// respond makes one call. A failed reply still reports its usage.
	respond(ctx context.Context, request Request, d dialect) (Reply, error)
}

// Client calls one endpoint. It is safe for concurrent use.
type Client struct {
	endpoint        Endpoint
	transport       *warmTransport
	responses, chat wire
	models          openai.ModelService

	learned sync.Map // the dialect that last worked, by model name
}

// New opens no connection yet.
func New(endpoint Endpoint) *Client {
	transport := newWarmTransport(endpoint.URL)
	base := *endpoint.URL
	base.RawQuery = ""
	options := []option.RequestOption{
		option.WithBaseURL(base.String()),
		option.WithMaxRetryDelay(maxRetryDelay),
		option.WithHTTPClient(&http.Client{
			Transport: transport,
			// A redirect could take the key, or a local conversation, elsewhere.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}),
	}
	for name, values := range endpoint.Header() {
		options = append(options, option.WithHeader(name, values[0]))
	}
	for name, values := range endpoint.URL.Query() { // such as Azure's api-version
		options = append(options, option.WithQuery(name, values[0]))
	}
	// Unlike openai.NewClient, a bare service reads nothing from the environment.
	return &Client{
		endpoint:  endpoint,
		transport: transport,
		responses: responsesWire{new(responses.NewResponseService(options...))},
		chat:      chatWire{new(openai.NewChatCompletionService(options...))},
		models:    openai.NewModelService(options...),
	}
}

// Local reports whether the model runs on the user's own server, and so is likely small.
func (c *Client) Local() bool { return c.endpoint.dialect().local }

// Warm starts, once, to open the connection, so that the handshakes overlap the
// caller's other work. It returns at once, and sends no request.
func (c *Client) Warm(ctx context.Context) { c.transport.warm(ctx) }

func (c *Client) wire(d dialect) wire {
	if d.chat {
		return c.chat
	}
	return c.responses
}

// Respond calls the model, with retries. A failed reply still reports its usage.
func (c *Client) Respond(ctx context.Context, request Request) (Reply, error) {
	keys := secret.Known(c.endpoint.Key)
	reply, err := c.negotiate(ctx, request.withoutSecrets(keys))
	if err != nil {
		return reply, c.explain(ctx, err)
	}
	if text := strings.TrimSpace(reply.thinking); reply.Text == "" && len(reply.Calls) == 0 && text != "" && request.Usable != nil && request.Usable(text) {
		reply.Text, reply.Items = text, []Item{{Kind: Assistant, Text: text}}
	}
	reply.Text = keys.HideKnown(reply.Text)
	return reply, nil
}

// negotiate asks again for as long as each refusal shows something new to leave
// out or another wire to try, and remembers what worked.
func (c *Client) negotiate(ctx context.Context, request Request) (Reply, error) {
	current := c.endpoint.dialect()
	if learned, ok := c.learned.Load(request.Model); ok {
		current = learned.(dialect)
	}
	for tried := map[dialect]bool{}; ; {
		tried[current] = true
		sent := current.fit(request)
		reply, err := c.send(ctx, sent, current)
		if err == nil {
			c.learned.Store(request.Model, current)
		}
		refusal, refused := errors.AsType[*apiError](err)
		otherWire := current
		otherWire.chat = !current.chat
		switch {
		case errors.Is(err, errLocalServer):
			current = localDialect()
		case refused && refusal.lacksRoute(request.Model) && !tried[otherWire]:
			current = otherWire
		case refused:
			current = current.without(refusal, sent)
		}
		if tried[current] {
			return reply, err
		}
	}
}

func (c *Client) send(ctx context.Context, request Request, d dialect) (Reply, error) {
	for try := 1; ; try++ {
		reply, err := c.wire(d).respond(ctx, request, d)
		if err == nil && d.local {
			err = d.checkUsage(request, reply.Usage)
		}
		if try == brokenReplyTries || !brokeOff(err) {
			return reply, err
		}
		select {
		case <-time.After(brokenReplyPause * time.Duration(try)):
		case <-ctx.Done():
			return reply, err
		}
	}
}
