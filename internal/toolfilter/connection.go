package toolfilter

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assync/internal/toolfilter/mcpproc"
)

// connection is the SDK's transport to the process. It keeps results as the
// server wrote them. The SDK would decode them into maps, which reorders the keys
// of records and schemas, rounds large numbers, multiplies the memory of a long
// list, and fails on a type of content that it does not know.
type connection struct {
	*mcpproc.Process
	rawResults sync.Map     // from a call's jsonrpc.ID to the *json.RawMessage that takes its result
	unanswered atomic.Int64 // the server's own requests that await our reply
}

// maxUnanswered bounds the SDK's queue of the server's requests, which has no limit of its own.
const maxUnanswered = 10_000

type resultKey struct{}

// rawResult calls send, a method of the SDK's session, and returns the result of
// its request undecoded. The context tells the connection where to put it.
func rawResult[P, R any](ctx context.Context, send func(context.Context, P) (R, error), params P) (json.RawMessage, error) {
	result := new(json.RawMessage)
	if _, err := send(context.WithValue(ctx, resultKey{}, result), params); err != nil {
		return nil, err
	}
	return *result, nil
}

func (c *connection) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (c *connection) SessionID() string { return "" }

func (c *connection) Write(ctx context.Context, message jsonrpc.Message) error {
	switch message := message.(type) {
	case *jsonrpc.Request:
		if result := ctx.Value(resultKey{}); result != nil && message.IsCall() {
			c.rawResults.Store(message.ID, result)
		}
	case *jsonrpc.Response:
		defer c.unanswered.Add(-1)
	}
	return c.Send(ctx, message)
}

func (c *connection) Read(context.Context) (jsonrpc.Message, error) {
	for {
		message, err := c.Receive()
		switch message := message.(type) {
		case *jsonrpc.Request:
			if !message.IsCall() {
				continue // No notification concerns us, and the SDK would queue them all.
			}
			if c.unanswered.Add(1) > maxUnanswered {
				return nil, c.Fail(errors.New("it sends requests faster than it reads the replies"))
			}
		case *jsonrpc.Response:
			if result, found := c.rawResults.LoadAndDelete(message.ID); found {
				*result.(*json.RawMessage) = message.Result
				message.Result = json.RawMessage("{}") // The SDK has nothing left to decode.
			}
		}
		return message, err
	}
}
