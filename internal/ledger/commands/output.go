package commands

import (
	"io"

	"assync/internal/ledger"
	"assync/internal/query/layout"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// output tells a failure to print from a failure of the ledger.
type output struct{ io.Writer }

func (o output) Write(data []byte) (int, error) {
	count, err := o.Writer.Write(data)
	if err != nil {
		return count, fault.New(fault.OutputFailed, "%w", err).
			WithHint("The output is incomplete, but any change to the ledger was saved.")
	}
	return count, nil
}

// print writes value as JSON if that was asked for, and else lets draw lay it out.
func (e *env) print(value any, draw func(*view)) error {
	if e.globals.JSON {
		return writeJSON(e.stdout, value)
	}
	var v view
	draw(&v)
	_, err := io.WriteString(e.stdout, v.String())
	return err
}

func writeJSON(out io.Writer, value any) error {
	encoder := termtext.NewJSONEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// view adds the CLI's own parts to a sheet.
type view struct{ layout.Sheet }

func briefColumns() []layout.Column {
	return layout.Columns("id", "state", "ref", "priority", "assignee", "title")
}

func (v *view) summaries(items []ledger.Summary) { v.Table(items, briefColumns(), false) }
