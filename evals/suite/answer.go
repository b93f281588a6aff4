package suite

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Answer is what an agent printed. All of an answer without facts is the model's own writing.
type Answer struct {
	Text      string `json:"answer"`
	Facts     []Fact `json:"facts"`
	ProjectID string `json:"project_id"`
}

// Fact is one query, and what code printed for it.
type Fact struct {
	Query  string     `json:"query"`
	Kind   string     `json:"kind"`
	Text   string     `json:"text"`
	Total  *int       `json:"total"`
	Groups []struct{} `json:"groups"` // The totals that are graded are those in the text.
}

var (
	idPattern  = regexp.MustCompile(`(?i)\b(?:project|mission|handoff|decision)_[0-9a-z]+(?:[_-][0-9a-z]+)*`)
	refPattern = regexp.MustCompile(`[\pL#][\w#./-]*\d`)
	recordLine = regexp.MustCompile(`^(\S*[\d_]\S*) {2,}([a-z]+) {2,}(.*)$`)
	fieldLine  = regexp.MustCompile(`^(\p{Lu}[a-z ]*?) {2,}(.*)$`)
	emphasis   = regexp.MustCompile(`\b_+|_+\b`)
)

// reading is an answer taken apart, the way that its reader sees it.
type reading struct {
	text      string  // all of it, without Markdown's emphasis and escapes
	words     string  // the model's writing, with ids in place of refs
	sentences string  // code's lines that belong to no record, such as totals
	entries   []entry // the records that code printed
	misstated []misstatement
}

// entry is a printed record: a line of name, state, columns and title, and the fields under it.
type entry struct {
	id, state, title string
	fields           []field
	linked           bool // it stands in a field of another record
}

// field has its label in the ledger's spelling, so "Superseded by" is superseded_by.
type field struct{ label, value string }

func (f *Fixture) read(a Answer) reading {
	r := reading{text: plain(a.Text)}
	if len(a.Facts) == 0 {
		r.words = f.withIDs(r.text)
	} else {
		r.readLines(f, r.text)
	}
	r.misstated = f.misstatements(r)
	return r
}

// readLines goes by indentation: the lines that stand deeper than a record's own belong to it.
// Under a verdict, its fields stand level with it.
func (r *reading) readLines(f *Fixture, rendered string) {
	owner, ownerIndent := -1, 0
	for line := range strings.Lines(rendered) {
		text := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " "))
		head := recordLine.FindStringSubmatch(text)
		isBeside := indent == ownerIndent && head == nil && fieldLine.MatchString(text) && indent > 0
		owned := owner >= 0 && (indent > ownerIndent || isBeside)
		if owned {
			r.entries[owner].addLine(text, indent <= ownerIndent+2)
		}
		if head != nil {
			r.entries = append(r.entries, entry{id: cmp.Or(f.byRef[strings.ToLower(head[1])], head[1]), state: head[2], title: head[3], linked: owned})
		}
		switch {
		case owned:
		case head != nil:
			owner, ownerIndent = len(r.entries)-1, indent
		default:
			owner, r.sentences = -1, r.sentences+text+"\n"
		}
	}
}

// addLine starts a field, which a sentence or a quotation does without a label, or goes on with the last one.
func (e *entry) addLine(text string, startsField bool) {
	if match := fieldLine.FindStringSubmatch(text); match != nil && startsField {
		label := strings.NewReplacer(" ", "_", "criteria", "acceptance_criteria").Replace(strings.ToLower(match[1]))
		if label == "assignee" && strings.HasPrefix(e.id, "handoff_") {
			label = "to"
		}
		e.fields = append(e.fields, field{label, match[2]})
		return
	}
	if startsField || e.fields == nil {
		e.fields = append(e.fields, field{})
	}
	e.fields[len(e.fields)-1].value += "\n" + text
}

// idsIn returns each id once, in lower case and in the order of the text.
func idsIn(text string) []string {
	var ids []string
	for _, id := range idPattern.FindAllString(text, -1) {
		isErrorCode := id == strings.ToUpper(id) // such as PROJECT_NOT_FOUND
		if id = strings.ToLower(id); !isErrorCode && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func plain(text string) string {
	text = strings.NewReplacer(`\_`, "_", "*", "", "`", "", "’", "'", "\u2011", "-", "\u00a0", " ", "\u202f", " ").Replace(text)
	return emphasis.ReplaceAllString(text, "")
}
