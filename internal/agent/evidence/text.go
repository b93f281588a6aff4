package evidence

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// textRecords reads plain text, where a record starts at a line with an id and
// runs on through "Name: value" lines. Its other lines become the field "text".
func textRecords(text string, visit visitor) {
	var record Record
	var heading string
	var members, prose []string
	flush := func() {
		if len(prose) > 0 {
			members = append(members, member("text", strings.Join(prose, "\n")))
		}
		if record.ID != "" {
			record.JSON = "{" + strings.Join(members, ",") + "}"
			visit(record)
		}
		members, prose = nil, nil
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
			record.Title, heading = cmp.Or(titleBeside(record, line, name), heading), ""
		case strings.HasPrefix(line, "##"):
			heading = strings.Trim(line, decoration)
		case record.ID == "":
		case name != "":
			label, _, _ := strings.Cut(line, ":")
			members = append(members, member(strings.Trim(label, decoration), value))
		case strings.TrimSpace(line) != "":
			prose = append(prose, strings.TrimSpace(line))
		}
	}
	flush()
}

// decoration is what Markdown puts around a name or a value.
const decoration = " \t\r\n-*#`\"',"

func member(name, value string) string {
	return string(gjson.AppendJSONString(append(gjson.AppendJSONString(nil, name), ':'), value))
}

// titleBeside returns the longest cell of a record's line that is neither its
// id nor its state. A line without a state may be an error, and has no title.
func titleBeside(record Record, line, fieldName string) (title string) {
	if record.State == "" || fieldName == "id" {
		return ""
	}
	for cell := range cells(strings.ReplaceAll(line, record.ID, "|")) {
		if cell = strings.Trim(cell, decoration); len(cell) > len(title) && !strings.EqualFold(cell, record.State) {
			title = cell
		}
	}
	return title
}

// cells splits a line at brackets, colons and the gaps between columns.
func cells(line string) iter.Seq[string] {
	for _, gap := range [...]string{"  ", " - ", " — "} {
		line = strings.ReplaceAll(line, gap, "|")
	}
	return strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune("|\t[]():=,", r) })
}

// startsRecord tells a new record from a field of the current one that names
// another, such as a handoff's "Mission: mission_x".
func startsRecord(current Record, name, id string) bool {
	inNoRecord := current.ID == "" || current.Kind == Project
	if inNoRecord || name == "" || name == "id" {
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
	name, value, found := strings.Cut(line, ":")
	if !found || firstID(name) != "" {
		return "", ""
	}
	return Fold(strings.Trim(name, decoration)), strings.Trim(value, decoration)
}

// soleState returns the state on a line if it stands apart from the title, in
// brackets, a column or after a colon, and if there is just one.
func soleState(line string, kind Kind) string {
	found := ""
	for cell := range cells(strings.ToLower(line)) {
		words := slices.DeleteFunc(strings.Fields(cell), isID)
		if len(words) != 1 || !kind.HasState(words[0]) {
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
