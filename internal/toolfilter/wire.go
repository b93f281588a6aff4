package toolfilter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assync/internal/agent/mcpproc"
	"assync/internal/shared/version"
)

var errRefused = errors.New("the read-only client does not send this")

// newClient returns a client that offers the server nothing and guards both directions.
func newClient() *mcp.Client {
	client := mcp.NewClient(&mcp.Implementation{Name: "assync-agent", Version: version.String()}, &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
	client.AddSendingMiddleware(sendOnlyReads)
	client.AddReceivingMiddleware(grantNothing)
	return client
}

func sendOnlyReads(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		switch method {
		case "initialize", "notifications/initialized", "server/discover", "tools/list":
			return next(ctx, method, request)
		case "tools/call":
			if call, ok := request.GetParams().(*mcp.CallToolParams); ok && Allowed(call.Name) {
				return next(ctx, method, request)
			}
		}
		return nil, fmt.Errorf("%s: %w", method, errRefused)
	}
}

func grantNothing(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method == "ping" {
			return next(ctx, method, request)
		}
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "this client grants no " + method}
	}
}

// wire connects the SDK to the process, and hands results over undecoded. The
// SDK would turn them into maps, which reorders keys, rounds large numbers,
// multiplies the memory of a long list, and fails on a content type it does not know.
type wire struct {
	*mcpproc.Process
	waiting sync.Map     // jsonrpc.ID to *json.RawMessage
	owed    atomic.Int64 // replies to the server's own requests
}

// maxOwed bounds the SDK's queue, which has no limit of its own.
const maxOwed = 10_000

type resultKey struct{}

// rawResult returns the result of the one request that send makes.
func rawResult[P, R any](ctx context.Context, send func(context.Context, P) (R, error), params P) (json.RawMessage, error) {
	result := new(json.RawMessage)
	if _, err := send(context.WithValue(ctx, resultKey{}, result), params); err != nil {
		return nil, err
	}
	return *result, nil
}

func (w *wire) Connect(context.Context) (mcp.Connection, error) { return w, nil }

func (w *wire) SessionID() string { return "" }

func (w *wire) Write(ctx context.Context, message jsonrpc.Message) error {
	switch message := message.(type) {
	case *jsonrpc.Request:
		if result := ctx.Value(resultKey{}); result != nil && message.IsCall() {
			w.waiting.Store(message.ID, result)
		}
	case *jsonrpc.Response:
		defer w.owed.Add(-1)
	}
	return w.Send(ctx, message)
}

func (w *wire) Read(context.Context) (jsonrpc.Message, error) {
	for {
		message, err := w.Receive()
		switch message := message.(type) {
		case *jsonrpc.Request:
			if !message.IsCall() {
				continue // no notification concerns us, and the SDK would queue them all
			}
			if w.owed.Add(1) > maxOwed {
				return nil, w.Fail(errors.New("it sends requests faster than it reads the replies"))
			}
		case *jsonrpc.Response:
			if result, found := w.waiting.LoadAndDelete(message.ID); found {
				*result.(*json.RawMessage), message.Result = message.Result, json.RawMessage("{}")
			}
		}
		return message, err
	}
}
