package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
)

// effect is what a tool does to the ledger.
type effect int

const (
	reads effect = iota
	adds
	alters
)

func (e effect) annotations() *mcp.ToolAnnotations {
	annotations := &mcp.ToolAnnotations{ReadOnlyHint: e == reads, IdempotentHint: e != adds, OpenWorldHint: new(false)}
	if e != reads {
		annotations.DestructiveHint = new(e == alters)
	}
	return annotations
}

type tool struct {
	name, description string
	effect            effect
	input, output     *schema
	call              func(ctx context.Context, service ops.Service, arguments json.RawMessage) (any, error)
}

func newTool[In, Out any](name string, effect effect, description string, run func(ops.Service, context.Context, In) (Out, error)) tool {
	return tool{
		name: name, description: description, effect: effect, input: schemaOf[In](true), output: schemaOf[Out](false),
		call: func(ctx context.Context, service ops.Service, arguments json.RawMessage) (any, error) {
			var in In
			if err := json.Unmarshal(arguments, &in); err != nil {
				return nil, ledger.InvalidJSON(err)
			}
			return run(service, ctx, in)
		},
	}
}

func (t tool) handler(service ops.Service) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		arguments, err := readArguments(request.Params.Arguments, t.input, t.effect)
		if err != nil {
			return failure(err), nil
		}
		roots, ask := clientRoots(ctx, request)
		if ask != nil {
			return ask, nil
		}
		caller := service
		caller.Actor = ledger.Actor{Name: cmp.Or(service.Actor.Name, clientName(request), "mcp-client"), Via: ledger.MCP}
		caller.Dir = clientDir(service.Dir, roots)
		out, err := t.callLocated(ctx, caller, arguments)
		if err != nil {
			return failure(err), nil
		}
		data, err := json.Marshal(out)
		// A ledger from before credentials were refused may hold one, and this goes to a model.
		text := secret.Hide(string(data))
		return &mcp.CallToolResult{StructuredContent: json.RawMessage(text), Content: []mcp.Content{&mcp.TextContent{Text: text}}}, err
	}
}

// callLocated calls the tool. If that fails in a way that a missing project
// explains, it looks the project up by its repository and tries once more. The
// usual call thus pays nothing for moved folders and other clones.
func (t tool) callLocated(ctx context.Context, service ops.Service, arguments json.RawMessage) (any, error) {
	out, err := t.call(ctx, service, arguments)
	// Without a project, a ref that several projects use is invalid.
	if fault.Is(err, fault.ProjectNotFound) || fault.Is(err, ledger.Invalid) {
		if located, _ := service.Locate(ctx); located.Recognised != "" {
			return t.call(ctx, located, arguments)
		}
	}
	return out, err
}

// failure is a tool's own error, which goes to the model rather than ending the session.
func failure(err error) *mcp.CallToolResult {
	known, result := ledger.Fault(err), &mcp.CallToolResult{}
	// Whole sentences on one line read the same however a client lays them out.
	result.SetError(errors.New(strings.TrimSpace(known.Error() + ". " + known.Hint)))
	return result
}
