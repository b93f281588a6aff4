package toolfilter

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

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
	client.AddReceivingMiddleware(refuseServerRequests)
	return client
}

// sendOnlyReads lets out the handshake, the tool list and calls of the seven tools.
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

// refuseServerRequests answers a ping, and gives the server nothing else that it asks for.
func refuseServerRequests(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method == "ping" {
			return next(ctx, method, request)
		}
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "this client grants no " + method}
	}
}
