package toolfilter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assync/internal/shared/fault"
	"assync/internal/toolfilter/mcpproc"
)

const (
	// startTimeout covers the handshake and the tool list. It leaves a launcher
	// such as npx or uvx time to warm up.
	startTimeout = 15 * time.Second
	maxToolPages = 100

	// The SDK's default opens with server/discover, which older servers may never answer.
	handshakeVersion = "2025-11-25"
	statelessVersion = "2026-07-28"
)

// Tool is a read-only tool as the server describes it.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
}

// Session is a running server. It is safe for concurrent use.
type Session struct {
	// Tools are those of the seven that the server has, in the order of Names.
	Tools []Tool
	// Hidden names the server's other tools.
	Hidden []string

	process *mcpproc.Process
	client  *mcp.ClientSession
}

// Open starts the server and learns its tools. The session outlives ctx.
func Open(ctx context.Context, command mcpproc.Command) (*Session, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	session, refusal, err := open(ctx, command, handshakeVersion)
	if refusal != nil {
		// Should this fail too, the first refusal is the better cause to report.
		if session, _, retryErr := open(ctx, command, versionAfter(refusal)); retryErr == nil {
			return session, nil
		}
	}
	return session, err
}

// versionAfter picks the newest version that a refused handshake names and we
// speak. A server that names none may be a stateless one, which has no initialize.
func versionAfter(refusal *jsonrpc.Error) string {
	var named mcp.UnsupportedProtocolVersionData
	if json.Unmarshal(refusal.Data, &named) == nil {
		for _, version := range mcp.SupportedProtocolVersions() {
			if slices.Contains(named.Supported, version) {
				return version
			}
		}
	}
	return statelessVersion
}

// open makes one attempt. If the server refused the handshake, it also returns that reply.
func open(ctx context.Context, command mcpproc.Command, protocol string) (session *Session, refusal *jsonrpc.Error, err error) {
	process, err := mcpproc.Start(command)
	if err != nil {
		return nil, nil, err
	}
	session = &Session{process: process}
	session.client, err = newClient().Connect(ctx, &connection{Process: process}, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	refusal = serverError(err)
	if err == nil {
		err = session.listTools(ctx)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("it did not finish the MCP handshake within %v", startTimeout)
	}
	if err != nil {
		return nil, refusal, process.Fail(err)
	}
	if len(session.Tools) == 0 {
		session.Close()
		return nil, nil, fault.New(fault.NoReadTools, "the server has none of the seven read tools, and %d others", len(session.Hidden)).
			WithHint("Check that --server or ASSYNC_MCP_COMMAND starts an Assync server, such as `assync mcp`.")
	}
	return session, nil, nil
}

// listTools pages by hand, since the SDK's iterator never ends if a cursor repeats.
func (s *Session) listTools(ctx context.Context) error {
	found, visited := map[string]Tool{}, map[string]bool{}
	for cursor := ""; !visited[cursor]; {
		if len(visited) == maxToolPages {
			return fmt.Errorf("its tool list has more than %d pages", maxToolPages)
		}
		visited[cursor] = true
		raw, err := rawResult(ctx, s.client.ListTools, &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return err
		}
		var page struct {
			Tools      []Tool `json:"tools"`
			NextCursor string `json:"nextCursor"`
		}
		if err := json.Unmarshal(raw, &page); err != nil {
			return fmt.Errorf("its tool list is malformed: %w", err)
		}
		for _, tool := range page.Tools {
			if Allowed(tool.Name) {
				found[tool.Name] = tool
			} else {
				s.Hidden = append(s.Hidden, tool.Name)
			}
		}
		cursor = page.NextCursor
	}
	for _, name := range Names() {
		if tool, ok := found[name]; ok {
			s.Tools = append(s.Tools, tool)
		}
	}
	slices.Sort(s.Hidden)
	s.Hidden = slices.Compact(s.Hidden)
	return nil
}

// Call runs a tool. If the tool or the server refuses the call, the Result says
// that it failed. An error means that the run cannot go on.
func (s *Session) Call(ctx context.Context, name string, arguments json.RawMessage) (Result, error) {
	raw, err := rawResult(ctx, s.client.CallTool, &mcp.CallToolParams{Name: name, Arguments: arguments})
	switch refusal := serverError(err); {
	case ctx.Err() != nil:
		return Result{}, context.Cause(ctx)
	case errors.Is(err, errRefused):
		return Result{}, NotFound(name)
	case refusal != nil && s.Alive():
		return Result{Text: refusal.Message, Failed: true}, nil
	case err != nil:
		return Result{}, s.process.Fail(err)
	}
	result, err := readResult(raw)
	if err != nil {
		return Result{}, s.process.Fail(fmt.Errorf("the result of %s is malformed: %w", name, err))
	}
	return result, nil
}

// serverError returns the error that the server replied with, if err is one.
func serverError(err error) *jsonrpc.Error {
	reply, _ := errors.AsType[*jsonrpc.Error](err)
	return reply
}

// NotFound is the fault for a call of any tool that the model was not offered.
func NotFound(name string) error {
	return fault.New(fault.ToolNotFound, "Tool %s not found", name).
		WithHint("This client is read-only, and nothing was changed. Use the assync CLI to change the ledger.")
}

// Alive reports whether the server can still answer.
func (s *Session) Alive() bool { return s.process.Alive() }

// Close ends the server and every process that it started.
func (s *Session) Close() { _ = s.process.Close() }
