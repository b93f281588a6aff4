package evidence

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// textRecords reads plain text, where a record starts at a line with an id and
// runs on through "Name: value" lines.
func textRecords(text string, visit visitor) {
	var record Record
	flush := func() {
		if record.ID != "" {
			visit(record)
		}
	}
	for line := range strings.Lines(text) {
		name, value := textField(line)
		switch id := firstID(line); {
		case name == "state" || name == "status":
			record.State = recordState(strings.ToLower(value))
		case name == "title" || name == "question":
			record.Title = value
		case id != "" && startsRecord(record, name, id):
			flush()
			record = Record{ID: id, Kind: KindOf(id), State: soleState(line, KindOf(id))}
		}
	}
	flush()
}

// startsRecord tells a new record from a field of the current one that names
// another, such as a handoff's "Mission: mission_x".
func startsRecord(current Record, name, id string) bool {
	if current.ID == "" || current.Kind == Project || name == "" || name == "id" {
		return true
	}
	kind := KindOf(id)
	return kind == current.Kind && strings.HasPrefix(name, string(kind))
}

func firstID(line string) string {
	for id := range allIDs(line) {
		return id
	}
	return ""
}

// textField splits a "Name: value" line. The name is folded.
func textField(line string) (name, value string) {
	const decoration = " \t\r\n-*#`\"',"
	name, value, found := strings.Cut(line, ":")
	if !found || firstID(name) != "" {
		return "", ""
	}
	return fold(strings.Trim(name, decoration)), strings.Trim(value, decoration)
}

// soleState returns the state on a line if it stands apart from the title, in
// brackets, a column or after a colon, and if there is just one.
func soleState(line string, kind Kind) string {
	cells := strings.ToLower(line)
	for _, gap := range [...]string{"  ", " - ", " — "} {
		cells = strings.ReplaceAll(cells, gap, "|")
	}
	found := ""
	for cell := range strings.FieldsFuncSeq(cells, func(r rune) bool { return strings.ContainsRune("|\t[]():=,", r) }) {
		words := slices.DeleteFunc(strings.Fields(cell), isID)
		if len(words) != 1 || !slices.Contains(kind.States(), words[0]) {
			continue
		}
		if found != "" && found != words[0] {
			return ""
		}
		found = words[0]
	}
	return found
}

func textTotal(text string) int {
	total := 0
	for line := range strings.Lines(text) {
		if name, value := textField(line); name == "total" {
			digits, _, _ := strings.Cut(value, " ")
			n, _ := strconv.Atoi(digits)
			total = cmp.Or(n, total)
		}
	}
	return total
}
