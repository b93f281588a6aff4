package commands

import (
	"fmt"
	"io"
	"strings"
	"time"

	"assync/internal/shared/fault"
	"assync/internal/shared/termtable"
	"assync/internal/shared/termtext"
)

// output tells a failure to print from a failure of the ledger.
type output struct{ io.Writer }

func (o output) Write(data []byte) (int, error) {
	count, err := o.Writer.Write(data)
	if err != nil {
		return count, fault.New(fault.OutputFailed, "%w", err).
			WithHint("The output is incomplete, but any change to the ledger was saved.").
			WithStatus(fault.StatusFailed) // A script takes status 1 for a match of --fail-on.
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
	_, err := io.WriteString(e.stdout, termtable.Align(v.rows))
	return err
}

func writeJSON(out io.Writer, value any) error {
	encoder := termtext.NewJSONEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// view lays out text for people. All that it prints passes through termtext.
type view struct{ rows [][]string }

// row prints cells, aligned with those of the rows next to it.
func (v *view) row(cells ...string) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = termtext.Line(cell)
	}
	v.rows = append(v.rows, row)
}

func (v *view) line(format string, args ...any) { v.row(fmt.Sprintf(format, args...)) }

// field prints a label, and beside it each line of each value.
func (v *view) field(label string, values ...string) {
	for _, value := range values {
		for line := range strings.Lines(termtext.Clean(value)) {
			v.rows = append(v.rows, []string{label, strings.ReplaceAll(strings.TrimRight(line, "\n"), "\t", "    ")})
			label = ""
		}
	}
}

func (v *view) heading(text string) {
	v.row()
	v.row(text)
}

func localTime(at time.Time) string { return at.Local().Format("2006-01-02 15:04") }
