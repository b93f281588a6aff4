package suite

import (
	"regexp"
	"slices"
	"strings"
)

// Answer is what an agent printed. All of an answer without facts is the model's own words.
type Answer struct {
	Text  string `json:"answer"`
	Words string `json:"words"`
	Facts []Fact `json:"facts"`
}

// Fact is one fact that the model chose, and what code printed for it.
type Fact struct {
	Op      string   `json:"op"`
	Kind    string   `json:"kind"`
	Filters []Filter `json:"filters"`
	Text    string   `json:"text"`
}

// Filter is one argument of a list or a count.
type Filter struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

var (
	idPattern  = regexp.MustCompile(`(?i)\b(?:project|mission|handoff|decision)_[0-9a-z]+(?:[_-][0-9a-z]+)*`)
	recordLine = regexp.MustCompile(`^((?:mission|handoff|decision)_\S+) {2,}(\w+)(?: {2,}(.*))?$`)
	fieldLine  = regexp.MustCompile(`^(\p{Lu}[\w ]*):(?: +(.*))?$`)
	emphasis   = regexp.MustCompile(`\b_+|_+\b`)
)

// reading is an answer taken apart, the way that its reader sees it.
type reading struct {
	text      string  // all of it, without Markdown's emphasis and escapes
	words     string  // the model's own part
	sentences string  // code's lines that belong to no record, such as totals
	entries   []entry // the records that code printed
	facts     []Fact
	misstated []misstatement
}

// entry is a printed record: a line of id, state and title, and the fields under it.
type entry struct {
	id, state, title string
	fields           []field
	linked           bool // it stands in a field of another record
}

// field has its label in the ledger's spelling, so "Superseded by" is superseded_by.
type field struct{ label, value string }

func readAnswer(a Answer) reading {
	r := reading{text: plain(a.Text), facts: a.Facts}
	if len(a.Facts) == 0 {
		r.words = r.text
		return r
	}
	rendered := r.text
	// Words that the agent withheld are no part of the answer.
	if words := plain(strings.TrimSpace(a.Words)); strings.Contains(r.text, words) {
		r.words, rendered = words, strings.Replace(r.text, words, "", 1)
	}
	r.readLines(rendered)
	return r
}

// readLines goes by indentation: the lines that stand deeper than a record's own belong to it.
func (r *reading) readLines(rendered string) {
	owner, ownerIndent := -1, 0
	for line := range strings.Lines(rendered) {
		text := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " "))
		owned := owner >= 0 && indent > ownerIndent
		if owned {
			r.entries[owner].addLine(text, indent == ownerIndent+2)
		}
		head := recordLine.FindStringSubmatch(text)
		if head != nil {
			r.entries = append(r.entries, entry{id: head[1], state: head[2], title: head[3], linked: owned})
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

// addLine starts a field, or goes on with the last one.
func (e *entry) addLine(text string, mayStartField bool) {
	if match := fieldLine.FindStringSubmatch(text); match != nil && mayStartField {
		e.fields = append(e.fields, field{strings.ReplaceAll(strings.ToLower(match[1]), " ", "_"), match[2]})
		return
	}
	if e.fields == nil {
		e.fields = []field{{}}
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
