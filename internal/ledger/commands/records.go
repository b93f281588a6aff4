package commands

import (
	"fmt"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/shared/cli"
)

// written prints the record that an operation changed.
func (e *env) written(record ops.Written, err error) error {
	if err != nil {
		return err
	}
	// Only a write warns: hooks hand text to any command, and a read loses nothing.
	if e.text.Piped == nil && cli.TextWaits(e.stdin) {
		fmt.Fprintln(e.stderr, "warning: stdin was not read; to use its text, give - as a value, as in --goal -")
	}
	return e.print(record, func(v *view) {
		v.summaries([]ledger.Summary{record.Summary()})
		if record.Notice != "" {
			v.Line("%s", record.Notice)
		}
	})
}

// target is the record that a command names.
type target struct {
	ID string `arg:"" help:"The id, any unique start of it, or the ref."`
}

// targetWithNote names a record, and says why it moves.
type targetWithNote struct {
	Target target `embed:""`
	Note   string `help:"Why."`
}

type commentCmd struct {
	Target target `embed:""`
	Text   string `arg:"" help:"The comment."`
}

func (c commentCmd) Run(e *env) error {
	return e.written(e.service.Comment(e.ctx, ops.NewComment{ID: c.Target.ID, Text: c.Text}))
}
