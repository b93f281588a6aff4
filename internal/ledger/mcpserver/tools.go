package mcpserver

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
)

// A default page fits a prefetched list's 8 KiB, and any page a tool result's
// 32 KiB, with room for the fields around the items.
const (
	defaultLimit     = 25
	maxLimit         = 200
	defaultPageBytes = 7<<10 + 512
	maxPageBytes     = 31 << 10
)

func tools() []tool { return slices.Concat(readTools(), writeTools()) }

func readTools() []tool {
	return []tool{
		newTool("assync_status_show", reads,
			"Where a project stands: live git branch, head and dirtiness, exact counts by state, what waits for a person, "+
				"and the other projects' ids.",
			func(s ops.Service, ctx context.Context, in projectArgs) (ops.Status, error) {
				return s.Status(ctx, in.ProjectID)
			}),
		listTool("assync_mission_list", ledger.Mission, "missions (pieces of work)"),
		showTool("assync_mission_show", ledger.Mission, "goal, acceptance criteria, its handoffs and decisions"),
		listTool("assync_execution_handoff_list", ledger.Handoff, "handoffs of work between agents or people"),
		showTool("assync_execution_handoff_show", ledger.Handoff, "done, remaining, uncertain, commits since its base"),
		listTool("assync_decision_list", ledger.Decision, "decisions (the title is the question)"),
		showTool("assync_decision_show", ledger.Decision, "options, outcome, rationale"),
		listTool("assync_authorization_list", ledger.Authorization, "requests to a person"),
		newTool("assync_project_list", reads, "List the registered projects and their folders.",
			func(s ops.Service, ctx context.Context, _ struct{}) (ops.ProjectList, error) { return s.Projects(ctx) }),
		newTool("assync_audit_list", reads, "Who changed what and when, newest first, in a project or in one record.",
			func(s ops.Service, ctx context.Context, in auditArgs) (auditPage, error) { return in.list(ctx, s) }),
	}
}

func writeTools() []tool {
	return []tool{
		recordTool("assync_mission_create", adds, "Plan a piece of work. First search assync_mission_list for it.", ops.Service.CreateMission),
		recordTool("assync_mission_edit", alters, "Replace the given fields of an open mission.", ops.Service.EditMission),
		recordTool("assync_mission_transition", alters,
			"Move a mission to active, blocked or planned. To complete or cancel one, use assync_authorization_request.",
			transition(ledger.Mission)),
		recordTool("assync_execution_handoff_create", adds,
			"Hand a mission's work on before you stop. The present branch and commit are recorded.", ops.Service.CreateHandoff),
		recordTool("assync_execution_handoff_transition", alters,
			"Move a pending handoff to accepted or rejected, or an accepted one to completed.", transition(ledger.Handoff)),
		recordTool("assync_decision_propose", adds,
			"Put a question to a person. To suggest its outcome, then use assync_authorization_request.", ops.Service.ProposeDecision),
		recordTool("assync_decision_supersede", alters,
			"Replace a pending decision with a pending one, or a resolved one with one resolved later. Only a person can do more.",
			ops.Service.SupersedeDecision),
		recordTool("assync_authorization_request", adds,
			"Ask a person to complete or cancel a mission, or to resolve a decision. Nothing happens until they grant it: "+
				"show them the commands in next.", ops.Service.RequestAuthorization),
		newTool("assync_project_register", alters, "Add a project, or bind an existing id to a moved or cloned folder.", ops.Service.Register),
		newTool("assync_project_remove", alters, "Remove a project that has no records.",
			func(s ops.Service, ctx context.Context, in idArgs) (ledger.Project, error) {
				return s.RemoveProject(ctx, in.ID)
			}),
	}
}

type projectArgs struct {
	ProjectID string `json:"project_id,omitempty" jsonschema:"Omit for the current project"`
}

type idArgs struct {
	ID string `json:"id" jsonschema:"The whole id, as a list gives it"`
}

type listArgs struct {
	ProjectID string `json:"project_id,omitempty" jsonschema:"Omit for the current project"`
	State     string `json:"state,omitempty"`
	Text      string `json:"text,omitempty" jsonschema:"Phrase to find in any field"`
	Cursor    string `json:"cursor,omitempty" jsonschema:"A page's next_cursor; omit for the first page"`
	Limit     int    `json:"limit,omitempty"`
}

func listTool(name string, kind ledger.Kind, what string) tool {
	description := "List " + what + ", open ones first; total is exact. state: open, " + ledger.Join(kind.States()) + "."
	return newTool(name, reads, description, func(s ops.Service, ctx context.Context, in listArgs) (ops.Page, error) {
		query := ops.Query{
			ProjectID: in.ProjectID, Kind: kind, State: in.State, Text: in.Text, Cursor: in.Cursor,
			Limit: defaultLimit, MaxBytes: defaultPageBytes,
		}
		if in.Limit != 0 {
			query.Limit, query.MaxBytes = min(in.Limit, maxLimit), maxPageBytes
		}
		return s.List(ctx, query)
	})
}

func showTool(name string, kind ledger.Kind, what string) tool {
	description := "One " + string(kind) + " in full: " + what + ", history, and next: commands that a person could run."
	return newTool(name, reads, description, func(s ops.Service, ctx context.Context, in idArgs) (ops.Detail, error) {
		return s.Show(ctx, kind, strings.ToLower(strings.TrimSpace(in.ID)))
	})
}

// receipt confirms a write without sending the caller's own text back.
type receipt struct {
	ID    string       `json:"id"`
	State ledger.State `json:"state"`
	Next  []string     `json:"next"`
}

func recordTool[In any](name string, effect effect, description string, run func(ops.Service, context.Context, In) (*ledger.Record, error)) tool {
	return newTool(name, effect, description, func(s ops.Service, ctx context.Context, in In) (receipt, error) {
		record, err := run(s, ctx, in)
		if err != nil {
			return receipt{}, err
		}
		return receipt{record.ID, record.State, ops.NextCommands(record, nil)}, nil
	})
}

func transition(kind ledger.Kind) func(ops.Service, context.Context, ops.Transition) (*ledger.Record, error) {
	return func(s ops.Service, ctx context.Context, in ops.Transition) (*ledger.Record, error) {
		return s.Transition(ctx, kind, in)
	}
}

type auditArgs struct {
	ProjectID string `json:"project_id,omitempty" jsonschema:"Omit for the current project"`
	RecordID  string `json:"record_id,omitempty"`
	Limit     int    `json:"limit,omitempty"`
}

type auditEntry struct {
	RecordID string `json:"record_id"`
	ops.Step
}

type auditPage struct {
	Events []auditEntry `json:"events"`
	More   bool         `json:"more,omitempty"`
}

func (in auditArgs) list(ctx context.Context, s ops.Service) (auditPage, error) {
	log, err := s.Audit(ctx, in.ProjectID, in.RecordID, min(cmp.Or(in.Limit, defaultLimit), maxLimit))
	page := auditPage{Events: make([]auditEntry, len(log.Events)), More: log.More}
	for i, event := range log.Events {
		page.Events[i] = auditEntry{event.RecordID, ops.StepOf(event)}
	}
	return page, err
}
