package grounding

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
)

// outline rewrites the JSON in an answer as nested bullets, so that one reader
// serves prose and documents alike.
func outline(answer string, ev *evidence.Set) string {
	o := outliner{ev: ev}
	for part := range strings.SplitSeq(answer, "```") {
		value, prose := evidence.JSON(strings.TrimPrefix(part, "json"))
		if !value.Exists() {
			prose = part
		}
		o.WriteString(prose)
		o.WriteByte('\n')
		o.writeValue("", value, 0)
	}
	return o.String()
}

type outliner struct {
	strings.Builder
	ev *evidence.Set
}

func (o *outliner) writeValue(label string, value gjson.Result, depth int) {
	if !value.Exists() {
		return
	}
	indent := strings.Repeat("  ", depth)
	if value.Type != gjson.JSON {
		text := value.Raw
		if value.Type == gjson.String {
			text = strings.ReplaceAll(value.Str, "\n", "\n  "+indent)
		}
		if strings.Contains(label, "branch") && !strings.Contains(text, " ") {
			text = "`" + text + "`"
		}
		o.WriteString(indent + "- " + label + text + "\n")
		return
	}
	if label != "" {
		o.WriteString(indent + "- " + label + "\n")
		indent, depth = indent+"  ", depth+1
	}
	own := evidence.OwnID(value)
	if own != "" {
		o.WriteString(indent + "- " + own + "\n")
		depth++
	}
	for rank := range 4 {
		for key, child := range value.All() {
			if rankOf(child) == rank && (own == "" || child.Str != own) {
				o.writeValue(keyLabel(key.Str, o.ev), child, depth)
			}
		}
	}
}

// rankOf orders fields so that no other record comes between an id and its state.
func rankOf(value gjson.Result) int {
	switch {
	case evidence.KindOf(value.Str) != "":
		return 0
	case value.Type == gjson.JSON:
		return 3
	case strings.Contains(value.Str, " ") && strings.Contains(value.Str, "_"):
		return 2
	}
	return 1
}

// keyLabel turns "pendingHandoffs" into "pending handoffs: ".
func keyLabel(key string, ev *evidence.Set) string {
	if key == "" {
		return ""
	}
	// A key such as "mission_overview" is the schema's word, not an id.
	if _, known := ev.Lookup(key); known || evidence.LeadingID(key) == key && strings.ContainsAny(key, digits+"-") {
		return key + ": "
	}
	var label strings.Builder
	previous := ' '
	for _, r := range key {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			label.WriteByte(' ')
		}
		if previous = r; r == '_' || r == '\n' {
			r = ' '
		}
		label.WriteRune(unicode.ToLower(r))
	}
	return label.String() + ": "
}
