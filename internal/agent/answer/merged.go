package answer

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

// merged joins the fields that a person would read as one, or twice.
func merged(fields []field) []field {
	find := func(name string) int { return slices.IndexFunc(fields, func(f field) bool { return f.is(name) }) }
	if all, met := find("acceptance_criteria"), find("criteria_met"); all >= 0 && met >= 0 {
		fields[all].value, fields[met].value = ticked(fields[all].value, fields[met].value)
	}
	// Each dependency prints with its state, which says whether it is waited for.
	if waits := find("waits_for"); waits >= 0 && find("depends_on") >= 0 {
		fields = slices.Delete(fields, waits, waits+1)
	}
	// A number or a flag such as more_commits becomes the last line of its list.
	for at, more := range slices.Backward(fields) {
		if more.value.Type == gjson.JSON || more.value.Type == gjson.String {
			continue
		}
		list := slices.IndexFunc(fields, func(f field) bool { return isMoreOf(more.name, f.name) && f.value.Get("#").Int() > 0 })
		if list >= 0 {
			fields[list].more = more.value
			fields = slices.Delete(fields, at, at+1)
		}
	}
	return fields
}

// ticked marks the criteria that are met, and counts them. If that would lose one
// that is met, it changes nothing.
func ticked(criteria, met gjson.Result) (marked, count gjson.Result) {
	isMet := map[string]bool{}
	for _, criterion := range met.Array() {
		isMet[criterion.Raw] = true
	}
	var texts []string
	ticks := 0
	for _, criterion := range criteria.Array() {
		box := "[ ] "
		if isMet[criterion.Raw] && criterion.Str != "[redacted]" { // redacted criteria are all alike
			box, ticks = "[x] ", ticks+1
		}
		texts = append(texts, box+criterion.String())
	}
	if ticks == 0 || ticks < len(isMet) {
		return criteria, met
	}
	list, _ := json.Marshal(texts) // strings always encode
	return gjson.ParseBytes(list), gjson.Parse(fmt.Sprintf(`"%d of %d"`, ticks, len(texts)))
}
