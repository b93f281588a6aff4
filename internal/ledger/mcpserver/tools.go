package mcpserver

import (
	"context"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
)

func writeTools() []tool {
	return []tool{
		recordTool("assync_mission_create", adds, "Plan a piece of work. First search the list for it.", ops.Service.CreateMission),
		recordTool("assync_mission_edit", alters, "Set fields of an open mission. labels and depends_on add.", ops.Service.EditMission),
		recordTool("assync_mission_claim", adds, "Take a mission and start it. Only one caller gets it.", ops.Service.ClaimMission),
		recordTool("assync_mission_transition", alters,
			"Move a mission to active, blocked or planned. To complete or cancel, use assync_authorization_request.",
			transition(ledger.Mission)),
		recordTool("assync_comment_add", adds, "Comment on any record.", ops.Service.Comment),
		recordTool("assync_execution_handoff_create", adds, "Hand a mission's work on before you stop.", ops.Service.CreateHandoff),
		recordTool("assync_execution_handoff_transition", alters, "Move a handoff to accepted, rejected or completed.", transition(ledger.Handoff)),
		recordTool("assync_decision_propose", adds, "Put a question to a person.", ops.Service.ProposeDecision),
		recordTool("assync_decision_supersede", alters,
			"Replace a pending decision with a pending one, or a resolved one with a later one.", ops.Service.SupersedeDecision),
		recordTool("assync_authorization_request", adds,
			"Ask a person to complete or cancel a mission, or resolve a decision. Show them the commands in next.",
			ops.Service.RequestAuthorization),
		newTool("assync_project_register", alters, "Add a project, or bind an existing id to a moved or cloned folder.", ops.Service.Register),
		newTool("assync_project_remove", alters, "Remove a project that has no records.",
			func(s ops.Service, ctx context.Context, in idArgs) (ledger.Project, error) {
				return s.RemoveProject(ctx, in.ID)
			}),
	}
}

type idArgs struct {
	ID string `json:"id"`
}

// receipt confirms a write without sending the caller's own text back.
type receipt struct {
	ID     string       `json:"id"`
	State  ledger.State `json:"state"`
	Notice string       `json:"notice,omitempty"`
	Next   []string     `json:"next"`
}

func recordTool[In any](name string, effect effect, description string, run func(ops.Service, context.Context, In) (ops.Written, error)) tool {
	return newTool(name, effect, description, func(s ops.Service, ctx context.Context, in In) (receipt, error) {
		written, err := run(s, ctx, in)
		if err != nil {
			return receipt{}, err
		}
		return receipt{written.ID, written.State, written.Notice, ops.NextCommands(&written.Record, nil)}, nil
	})
}

func transition(kind ledger.Kind) func(ops.Service, context.Context, ops.Transition) (ops.Written, error) {
	return func(s ops.Service, ctx context.Context, in ops.Transition) (ops.Written, error) {
		return s.Transition(ctx, kind, in)
	}
}
