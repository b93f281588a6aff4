package mcpserver

import (
	"cmp"
	"context"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/query"
)

// A default page fits a prefetched list's 8 KiB, and any page a tool result's
// 32 KiB, with room for the fields around the items.
const (
	defaultLimit     = 25
	maxLimit         = 200
	defaultPageBytes = 7<<10 + 512
	maxPageBytes     = 31 << 10
)

func readTools() []tool {
	return []tool{
		statusTool(),
		listTool("assync_mission_list", ledger.Mission, "missions (work)"),
		showTool("assync_mission_show", ledger.Mission, "criteria, comments, relations, commits"),
		listTool("assync_execution_handoff_list", ledger.Handoff, "handoffs", "priority", "label", "ready"),
		showTool("assync_execution_handoff_show", ledger.Handoff, "done, remaining, uncertain"),
		listTool("assync_decision_list", ledger.Decision, "decisions", "priority", "label", "ready", "assignee"),
		showTool("assync_decision_show", ledger.Decision, "options, outcome, rationale"),
		listTool("assync_authorization_list", ledger.Authorization, "requests to a person",
			"priority", "label", "ready", "assignee", "parent", "about", "since", "until"),
		newTool("assync_project_list", reads, "List the projects and their folders.",
			func(s ops.Service, ctx context.Context, _ struct{}) (ops.ProjectList, error) { return s.Projects(ctx) }),
		newTool("assync_audit_list", reads, "Who changed what and when, newest first.", listAudit),
	}
}

type statusArgs struct {
	ProjectID string `json:"project_id,omitempty" jsonschema:"Usually omit"`
	All       bool   `json:"all,omitempty" jsonschema:"Every project"`
	History   string `json:"history,omitempty" jsonschema:"Changes instead: [ID] [actor:NAME] [on:PERIOD]"`
	ops.StatusOptions
}

// statusResult is one project's status, or all of them, or its history.
type statusResult struct {
	*query.Standing
	Projects []query.Standing `json:"projects,omitempty"`
	Changes  *query.Changes   `json:"changes,omitempty"`
}

func statusTool() tool {
	status := newTool("assync_status_show", reads,
		"Git branch and head, exact counts, what is ready, in progress or waits for a person.", showStatus)
	status.output.Required = nil // The result has three shapes, so no field is always there.
	return status
}

func showStatus(s ops.Service, ctx context.Context, in statusArgs) (statusResult, error) { //nolint:revive // a handler has the shape of a method of the service
	if in.History != "" {
		changes, err := s.History(ctx, in.ProjectID, in.History)
		return statusResult{Changes: &changes}, err
	}
	if in.All {
		all, err := s.StatusOfAll(ctx, in.StatusOptions)
		return statusResult{Projects: all.Projects}, err
	}
	status, err := s.Status(ctx, in.ProjectID, in.StatusOptions)
	return statusResult{Standing: &status}, err
}

type listArgs struct {
	ProjectID string `json:"project_id,omitempty" jsonschema:"Usually omit"`
	Filter    string `json:"filter,omitempty"`
	State     string `json:"state,omitempty"`
	Text      string `json:"text,omitempty" jsonschema:"All these words"`
	Cursor    string `json:"cursor,omitempty" jsonschema:"next_cursor"`
	Limit     int    `json:"limit,omitempty"`
	About     string `json:"about,omitempty" jsonschema:"Rank by a question"`
	Since     string `json:"since,omitempty" jsonschema:"2026-07-01 or 7d"`
	Until     string `json:"until,omitempty"`
	Parent    string `json:"parent,omitempty" jsonschema:"A mission"`
	Assignee  string `json:"assignee,omitempty" jsonschema:"A name, me (the user) or none"`
	Priority  string `json:"priority,omitempty" jsonschema:"0 to 4, or urgent (0 and 1)"`
	Label     string `json:"label,omitempty"`
	Ready     bool   `json:"ready,omitempty" jsonschema:"Can start, most urgent first"`
}

func listTool(name string, kind ledger.Kind, what string, lacks ...string) tool {
	list := newTool(name, reads, "List "+what+", open first; exact total.",
		func(s ops.Service, ctx context.Context, in listArgs) (query.Page, error) {
			return s.List(ctx, in.query(kind))
		})
	// Clients pay for each argument in every request, so a tool declares no filter that its kind lacks.
	for _, filter := range lacks {
		delete(list.input.Properties, filter)
	}
	list.input.Properties["state"].Description = "Any of: open, " + ledger.Join(kind.States())
	list.input.Properties["filter"].Description = query.Kind(kind).FilterHelp()
	return list
}

func (in listArgs) query(kind ledger.Kind) ops.Query {
	q := ops.Query{
		ProjectID: in.ProjectID, Kind: kind, Filter: in.Filter, State: in.State, Text: in.Text, About: in.About,
		Since: in.Since, Until: in.Until, Parent: in.Parent, Assignee: in.Assignee, Priority: in.Priority, Label: in.Label,
		Ready: in.Ready, Cursor: in.Cursor, Limit: cmp.Or(in.Limit, defaultLimit), MaxLimit: maxLimit, MaxBytes: defaultPageBytes,
	}
	if in.Limit != 0 || strings.Contains(in.Filter, "limit:") {
		q.MaxBytes = maxPageBytes
	}
	return q
}

type showArgs struct {
	ID string `json:"id" jsonschema:"Id or ref"`
	// ProjectID says whose ref is meant.
	ProjectID string `json:"project_id,omitempty" jsonschema:"Usually omit"`
	// Quick leaves out the commits.
	Quick bool `json:"quick,omitempty"`
}

func showTool(name string, kind ledger.Kind, what string) tool {
	return newTool(name, reads, "One "+string(kind)+" in full: "+what+", history.", func(s ops.Service, ctx context.Context, in showArgs) (ops.Detail, error) {
		s.ProjectID = cmp.Or(in.ProjectID, s.ProjectID)
		return s.Show(ctx, kind, in.ID, in.Quick)
	})
}

type auditArgs struct {
	ProjectID string `json:"project_id,omitempty" jsonschema:"Usually omit"`
	RecordID  string `json:"record_id,omitempty"`
	Limit     int    `json:"limit,omitempty"`
}

type auditPage struct {
	Events []query.RecordStep `json:"events"`
	More   bool               `json:"more,omitempty"`
}

func listAudit(s ops.Service, ctx context.Context, in auditArgs) (auditPage, error) { //nolint:revive // a handler has the shape of a method of the service
	log, err := s.Audit(ctx, in.ProjectID, in.RecordID, min(cmp.Or(in.Limit, defaultLimit), maxLimit))
	page := auditPage{Events: make([]query.RecordStep, len(log.Events)), More: log.More}
	for i, event := range log.Events {
		page.Events[i] = query.RecordStep{RecordID: event.RecordID, Step: ops.StepOf(event)}
	}
	return page, err
}
