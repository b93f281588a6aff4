package commands

import (
	"fmt"

	"assync/internal/ledger/ops"
	"assync/internal/query"
	"assync/internal/query/layout"
)

func who(step query.Step) string { return fmt.Sprintf("%s (%s)", step.Actor, step.Via) }

type auditCmd struct {
	ID    string `arg:"" optional:"" help:"Only the events of this record."`
	Limit int    `help:"The most events to show." default:"50"`
}

func (c auditCmd) Run(e *env) error {
	log, err := e.service.Audit(e.ctx, "", c.ID, c.Limit)
	if err != nil {
		return err
	}
	return e.print(log, func(v *view) {
		v.Row("WHEN", "WHO", "RECORD", "ACTION", "CHANGE")
		for _, event := range log.Events {
			step := ops.StepOf(event)
			v.Row(layout.Time(step.At), who(step), event.RecordID, step.Action, step.Change)
		}
		if log.More {
			v.Line("There are older events; raise --limit.")
		}
	})
}
