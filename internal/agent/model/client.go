package model

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"

	"github.com/openai/openai-go/v3/option"

	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
)

var errLocalServer = fault.New(fault.ModelFailed, "the endpoint is llama.cpp, which needs the local profile")

// Client calls one endpoint. It is safe for concurrent use.
type Client struct {
	endpoint  Endpoint
	transport *warmTransport
	learned   sync.Map // the dialect that last worked, by model name
}

// New opens no connection yet.
func New(endpoint Endpoint) *Client {
	return &Client{endpoint: endpoint, transport: newWarmTransport()}
}

// Local reports whether the model runs on the user's own server, and so is likely small.
func (c *Client) Local() bool { return c.endpoint.dialect().local }

// Warm starts, once, to open the connection, so that the handshakes overlap the
// caller's other work. It returns at once, and sends no request.
func (c *Client) Warm(ctx context.Context) { c.transport.warm(ctx, c.endpoint.URL) }

// Respond calls the model, with retries. A failed reply still reports its usage.
func (c *Client) Respond(ctx context.Context, request Request) (Reply, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	show := func(text string) {
		if request.Draft == nil || ctx.Err() != nil {
			return
		}
		if err := request.Draft(text); err != nil {
			stop(err)
		}
	}
	keys := secret.Known(c.endpoint.Key)
	reply, err := c.negotiate(ctx, request.withoutSecrets(keys), show)
	if err != nil {
		return reply, c.endpoint.explain(ctx, err)
	}
	onlyThought := reply.Text == "" && len(reply.Calls) == 0
	if text := strings.TrimSpace(reply.thinking); onlyThought && text != "" && request.Usable != nil && request.Usable(text) {
		reply.Text, reply.Items = text, []Item{{Kind: Assistant, Text: text}}
	}
	reply.Text = keys.HideKnown(reply.Text)
	return reply, nil
}

// negotiate asks again for as long as each refusal shows something new to leave
// out or another wire to try, and remembers what worked.
func (c *Client) negotiate(ctx context.Context, request Request, show func(string)) (Reply, error) {
	current := c.endpoint.dialect()
	if learned, ok := c.learned.Load(request.Model); ok {
		current = learned.(dialect)
	}
	for tried := map[dialect]bool{}; ; {
		tried[current] = true
		sent := current.fit(request)
		reply, err := c.send(ctx, sent, current, show)
		refusal, refused := errors.AsType[*apiError](err)
		otherWire := current
		otherWire.chat = !current.chat
		switch {
		case err == nil:
			c.learned.Store(request.Model, current)
			return reply, current.checkUsage(sent, reply.Usage)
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

// send asks over the dialect's wire.
func (c *Client) send(ctx context.Context, request Request, d dialect, show func(string)) (reply Reply, err error) {
	x, readReply := exchange{method: http.MethodPost}, readResponses
	if d.chat {
		x.path, x.params, readReply = "chat/completions", chatParams(request, d), readChat
	} else {
		x.path, x.params = "responses", responsesParams(request, d)
	}
	if request.Draft != nil {
		x.options = append(x.options, option.WithJSONSet("stream", true))
	}
	x.read = func(response *http.Response) (err error) {
		// Over Responses it ignores the schema, and calls a cut reply complete.
		if !d.local && response.Header.Get("Server") == "llama.cpp" {
			return errLocalServer
		}
		reply, err = readReply(response, show)
		return err
	}
	err = c.endpoint.do(ctx, c.transport, x)
	return reply, err
}
