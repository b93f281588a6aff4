// Package adapter gives typed results from any Assync server. Ours runs a query
// itself. Another's JSON is turned into records here, and the query runs on those.
// It assumes only that an id starts with its kind: field names, letter case and wrapping may all vary.
package adapter

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/query"
	"assync/internal/toolfilter"
)

// Call is a call of a read tool.
type Call struct{ Tool, Arguments string }

// Server reads for one question, and reads nothing twice.
type Server struct {
	// Tools are those that are offered.
	Tools []Tool
	// Read runs calls at once, and returns their outputs in order.
	Read func(ctx context.Context, calls []Call) ([]Output, error)
	// Project is the one that a query is about unless it names another. If it is empty, the server chooses.
	Project string

	outputs map[Call]Output
	err     error // the first of Read, after which nothing is read
	named   int   // how many words were tried as the name of a record
	// chosen is the project that the server chose, and behind holds each project's warning that it is out of date.
	chosen string
	behind map[string]string
}

// Err is the failure that ended all reading, if there was one. Any other error concerns one read alone.
func (s *Server) Err() error { return s.err }

// Tool returns a tool if it is offered, and else one with no name.
func (s *Server) Tool(name string) Tool {
	if at := slices.IndexFunc(s.Tools, func(t Tool) bool { return t.Name == name }); at >= 0 {
		return s.Tools[at]
	}
	return Tool{}
}

// toolFor returns the tool that lists or shows a kind of record.
func (s *Server) toolFor(kind query.Kind, verb string) Tool {
	return s.Tool("assync_" + strings.Replace(string(kind), "handoff", "execution_handoff", 1) + "_" + verb)
}

// CanSearch reports whether the server ranks records by a question. Only such a one is likely to know refs.
func (s *Server) CanSearch() bool {
	return slices.ContainsFunc(s.Tools, func(t Tool) bool { return t.argument("about") != "" })
}

// ProjectID names the project, as far as that is known without another read.
func (s *Server) ProjectID() string { return cmp.Or(s.Project, s.chosen) }

// call names the project in some arguments. If the tool requires one and none is chosen, the status tells which.
func (s *Server) call(ctx context.Context, tool Tool, project string, given arguments) Call {
	given[projectArgument] = cmp.Or(project, s.Project)
	if given[projectArgument] == "" && tool.Name != toolfilter.StatusShow && IsOneOf(projectArgument, tool.schema("required")...) {
		status, _ := s.Status(ctx, "", false) // Without it, the call is not made.
		given[projectArgument] = status.ProjectID
	}
	return tool.call(given)
}

// readAll runs at once those calls that have not run yet.
func (s *Server) readAll(ctx context.Context, calls ...Call) {
	var fresh []Call
	for _, call := range calls {
		if _, done := s.outputs[call]; !done && call.Tool != "" && !slices.Contains(fresh, call) {
			fresh = append(fresh, call)
		}
	}
	if len(fresh) == 0 || s.err != nil {
		return
	}
	if s.outputs == nil {
		s.outputs = map[Call]Output{}
	}
	outputs, err := s.Read(ctx, fresh)
	s.err = err
	for i, output := range outputs {
		s.outputs[fresh[i]], s.err = output, cmp.Or(s.err, output.outage())
	}
}

// read returns a call's JSON. Its error is a *Refusal, a Plain, or that of [Server.Err].
func (s *Server) read(ctx context.Context, call Call) (gjson.Result, error) {
	s.readAll(ctx, call)
	switch {
	case s.err != nil:
		return gjson.Result{}, s.err
	case call.Tool == "":
		return gjson.Result{}, cannot("The server offers no tool that reads this.")
	}
	return s.outputs[call].JSON()
}
