package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"assync/internal/agent/evidence"
	"assync/internal/agent/grounding"
	"assync/internal/shared/termtext"
)

// Told is a fact, and what code wrote for it.
type Told struct {
	Fact
	// Text is empty if nothing could be told.
	Text string `json:"text"`

	lines   []line
	untold  bool   // all or part of it could not be told
	cause   string // why, if that is known
	problem string // what the model got wrong

	status *evidence.Status
	list   *evidence.List
}

// untold is a fact that the ledger does not hold. The cause may be empty.
func untold(cause string) Told { return Told{untold: true, cause: cause} }

// unresolved is a fact that the model got wrong, and may repair.
func unresolved(format string, args ...any) Told { return Told{problem: fmt.Sprintf(format, args...)} }

// line is a line of text, or that of a record with text after its title.
type line struct {
	depth  int
	text   string
	record *evidence.Record

	tallied []string // the states of which it counts at least one record
	isNone  bool     // it says that there are none
}

// Sheet is the facts of one answer, laid out.
type Sheet struct {
	Facts []Told
	Text  string
	// NotVerified says that nothing could be told.
	NotVerified bool
}

// newSheet lays out the facts without repeats, then what could not be told, and last the warnings.
func newSheet(all []Told, warnings []string) Sheet {
	var lines []line
	var causes []string
	var previous Op
	for i, told := range all {
		if told.untold && !slices.Contains(causes, told.cause) {
			causes = append(causes, told.cause)
		}
		all[i].Text = layOut(told.lines)
		isRepeat := slices.ContainsFunc(all[:i], func(earlier Told) bool { return earlier.Text == all[i].Text })
		if len(told.lines) == 0 || isRepeat {
			continue
		}
		staysTogether := told.Op == previous && (told.Op == Show || told.Op == Count)
		if previous != "" && !staysTogether {
			lines = append(lines, line{})
		}
		lines, previous = append(lines, told.lines...), told.Op
	}
	sheet := Sheet{Facts: all, NotVerified: len(lines) == 0}
	why := strings.TrimRight(" "+strings.Join(strings.Fields(strings.Join(causes, " ")), " "), " ")
	switch {
	case sheet.NotVerified:
		lines = []line{{text: NotVerified + ": The ledger does not hold the answer." + why}}
	case len(causes) > 0:
		lines = append(lines, line{}, line{text: "The ledger does not hold the rest." + why})
	}
	for _, warning := range warnings {
		lines = append(lines, line{}, line{text: warning})
	}
	sheet.Text = layOut(lines)
	return sheet
}

// Evidence is what words that stand above the sheet may rest on.
func (s Sheet) Evidence(question string) grounding.Evidence {
	facts := &grounding.Facts{}
	ev := grounding.Evidence{Set: &evidence.Set{}, Question: question, Facts: facts}
	for _, told := range s.Facts {
		ev.Texts = append(ev.Texts, told.cause)
		facts.HasNone = facts.HasNone || told.untold
		facts.Refused = facts.Refused || told.Op == Change
		if told.status != nil {
			ev.AddStatus(*told.status)
		}
		for _, line := range told.lines {
			if line.record != nil {
				ev.AddRecord(*line.record)
				ev.Texts = append(ev.Texts, line.record.Ref, line.record.Title)
			}
			if line.record != nil && line.depth == 0 {
				facts.Subjects = append(facts.Subjects, *line.record)
			}
			ev.Texts = append(ev.Texts, line.text)
			facts.Lines = append(facts.Lines, strings.ToLower(line.withPeople()))
			facts.Tallied = append(facts.Tallied, line.tallied...)
			facts.HasNone = facts.HasNone || line.isNone
		}
	}
	return ev
}

// withPeople is the line as it prints, and who has its record.
func (l line) withPeople() string {
	if l.record == nil {
		return l.text
	}
	people := l.record.Field("assignee").Str + " " + l.record.Field("to").Str + " " + l.record.Field("from").Str
	return layOut([]line{l}) + " " + people
}

// layOut aligns the ids, states and refs of the records at each depth. All text
// passes through here on its way out, so here it loses its control characters.
func layOut(lines []line) string {
	widths := map[int][3]int{}
	for _, line := range lines {
		width := widths[line.depth]
		for i, cell := range line.cells() {
			width[i] = max(width[i], utf8.RuneCountInString(cell))
		}
		widths[line.depth] = width
	}
	var rows []string
	for _, line := range lines {
		var row strings.Builder
		row.WriteString(strings.Repeat("  ", line.depth))
		for i, cell := range line.cells() {
			if cell != "" {
				fmt.Fprintf(&row, "%-*s  ", widths[line.depth][i], cell)
			}
		}
		if line.record != nil {
			row.WriteString(termtext.Line(line.record.Title) + " ")
		}
		rows = append(rows, strings.TrimRight(row.String()+termtext.Clean(line.text), " "))
	}
	return strings.Join(rows, "\n")
}

func (l line) cells() []string {
	if l.record == nil {
		return nil
	}
	return []string{termtext.Line(l.record.ID), cmp.Or(termtext.Line(l.record.State), "(no state)"), termtext.Line(l.record.Ref)}
}

// shorten cuts text after a whole word, since half an id would pass for a real one.
func shorten(text string, limit int) string {
	short := termtext.Shorten(text, limit)
	if space := strings.LastIndexByte(short, ' '); short != text && space > 0 {
		return short[:space] + " …"
	}
	return short
}
