// Package adapter gives typed results from any Assync server. Ours runs a query
// itself. Another's JSON is turned into records here, and the query runs on those.
package adapter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
	"assync/internal/query"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
	"assync/internal/toolfilter"
)

// Call is a call of a read tool.
type Call struct{ Tool, Arguments string }

// Output is the whole result of a call.
type Output struct {
	Text     string
	Failed   bool
	Rejected bool // by the user, so it never ran

	json gjson.Result
}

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

// Refusal says why the server cannot tell something. It does not end the run.
type Refusal struct {
	Cause string
	// Code is the server's own, if it gave one.
	Code fault.Code
}

func (r *Refusal) Error() string { return r.Cause }

func cannot(format string, args ...any) error { return &Refusal{Cause: fmt.Sprintf(format, args...)} }

// IsRefusal reports whether an error is a [Refusal].
func IsRefusal(err error) bool {
	_, is := errors.AsType[*Refusal](err)
	return is
}

// Plain is the error of a result that is no JSON. It is the server's text, which prints as it came.
type Plain string

func (p Plain) Error() string { return string(p) }

// Err is the failure that ended all reading, if there was one. Any other error concerns one read alone.
func (s *Server) Err() error { return s.err }

// Tool returns a tool if it is offered, and else one with no name.
func (s *Server) Tool(name string) Tool {
	if at := slices.IndexFunc(s.Tools, func(t Tool) bool { return t.Name == name }); at >= 0 {
		return s.Tools[at]
	}
	return Tool{}
}

func (s *Server) listTool(kind query.Kind) Tool {
	return s.Tool(map[query.Kind]string{
		query.Mission: toolfilter.MissionList, query.Handoff: toolfilter.HandoffList, query.Decision: toolfilter.DecisionList,
	}[kind])
}

func (s *Server) showTool(kind query.Kind) Tool {
	return s.Tool(map[query.Kind]string{
		query.Mission: toolfilter.MissionShow, query.Handoff: toolfilter.HandoffShow, query.Decision: toolfilter.DecisionShow,
	}[kind])
}

// CanSearch reports whether the server ranks records by a question. Only such a one is likely to know refs.
func (s *Server) CanSearch() bool {
	return slices.ContainsFunc(s.Tools, func(t Tool) bool { return t.argument("about") != "" })
}

// ProjectID names the project, as far as that is known without another read.
func (s *Server) ProjectID() string { return cmp.Or(s.Project, s.chosen) }

// call names the project in some arguments. If the tool requires one and none is chosen, the status tells which.
func (s *Server) call(ctx context.Context, tool Tool, arguments, project string) Call {
	arguments = tool.WithProject(arguments, cmp.Or(project, s.Project))
	if tool.Name != toolfilter.StatusShow && evidence.IsOneOf(tool.lacks(arguments), projectArgument) {
		status, _ := s.Status(ctx, "", false) // Without it, the call is not made.
		arguments = tool.WithProject(arguments, status.ProjectID)
	}
	if tool.lacks(arguments) != "" {
		return Call{}
	}
	return Call{tool.Name, arguments}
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
		if len(output.Text) > 4<<20 { // The copies made on its way here would let the heap grow to twice their size.
			runtime.GC()
		}
		output.json = evidence.JSON(output.Text)
		s.outputs[fresh[i]], s.err = output, cmp.Or(s.err, output.outage())
	}
}

// read returns a call's JSON. Its error is a *Refusal, a Plain, or that of [Server.Err].
func (s *Server) read(ctx context.Context, call Call) (gjson.Result, error) {
	s.readAll(ctx, call)
	output := s.outputs[call]
	result := output.json
	switch {
	case s.err != nil:
		return result, s.err
	case call.Tool == "":
		return result, cannot("The server offers no tool that reads this.")
	case output.Rejected:
		return result, cannot("You rejected the call that would have read it.")
	case output.Failed || evidence.IsError(result):
		message := cmp.Or(result.Get("[error.message,error].0").Str, output.Text)
		return result, &Refusal{Cause: "The server says: " + termtext.Shorten(termtext.Line(message), 400), Code: output.code()}
	case !result.Exists() && strings.TrimSpace(output.Text) != "":
		return result, Plain(output.Text)
	}
	return result, nil
}

func (o Output) code() fault.Code {
	code, _, _ := strings.Cut(o.Text, ":")
	return fault.Code(code)
}

// outage is the failure of a server that cannot reach its ledger. That is no answer,
// not even "the ledger does not tell".
func (o Output) outage() error {
	if !o.Failed || !slices.Contains([]fault.Code{"LEDGER_UNAVAILABLE", "LEDGER_FAILED", "LEDGER_TOO_NEW", fault.ConfigInvalid}, o.code()) {
		return nil
	}
	return fault.New(fault.ServerFailed, "the server cannot read its ledger: %s", termtext.Shorten(termtext.Line(o.Text), 600)).
		WithHint("Run `assync status`, which fails in the same way until that is mended.")
}
