package grounding

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/adapter"
	"assync/internal/query"
)

// CheckJSON checks the ids, hashes, states, totals and branch in a JSON value, and holds
// each object that has an id to that record.
func CheckJSON(value gjson.Result, ev Evidence) []string {
	c := newChecker(ev)
	c.checkValue("", value)
	return c.findings
}

// checkValue reads a scalar as "field: value", which gives {"blocked": ["mission_x"]},
// {"blocked": 2} and {"mission_x": "blocked"} the meaning that they have in prose.
func (c *checker) checkValue(field string, value gjson.Result) {
	if len(adapter.IDs(field)) == 0 {
		field = strings.ReplaceAll(field, "_", " ")
	}
	if text := value.String(); value.Type != gjson.JSON {
		if strings.Contains(adapter.Fold(field), "branch") && !strings.Contains(text, " ") {
			field, text = field+" branch", "`"+text+"`" // so that any word is taken for the branch's name
		}
		c.checkText(field+": "+text, false)
		return
	}
	own := c.checkObject(value)
	// The field of an object, and the names in it, say whose its totals are.
	scope := []string{field}
	for _, child := range value.All() {
		if name := query.NameKey(child.Str); slices.Contains(c.People, name) || slices.Contains(c.Labels, name) {
			scope = append(scope, name)
		}
	}
	heading := slices.DeleteFunc(tokenize(strings.Join(scope, " ")), func(t token) bool { return t.is("state") })
	for key, child := range value.All() {
		c.lastNamed, c.heading = nil, heading
		if own != nil && own.Kind == query.Handoff {
			c.lastNamed = group{own}
		}
		c.checkValue(cmp.Or(key.Str, field), child)
	}
}

// checkObject holds the state, the title and the other fields of an object to the record whose
// id it has. A handoff or a decision also names its mission, so those kinds come first.
func (c *checker) checkObject(object gjson.Result) (said *adapter.Record) {
	for _, kind := range []query.Kind{query.Mission, query.Decision, query.Handoff} {
		record, _ := adapter.RecordOf(object, kind)
		if record != nil && (said == nil || record.State == "" || slices.Contains(kind.States(), record.State)) {
			said = record
		}
	}
	if said == nil {
		return nil
	}
	c.checkText(said.ID+": "+string(said.State), false)
	record, ok := c.Lookup(said.ID)
	if !ok {
		return said
	}
	for key, value := range object.All() {
		truth := record.Value(key.Str).Str
		if adapter.IsOneOf(key.Str, "title") {
			truth = record.Title
		}
		// A text may be shortened, and a state may be in other words.
		overlaps := strings.Contains(plain(truth), plain(value.Str)) || strings.Contains(plain(value.Str), plain(truth))
		if !overlaps && !adapter.IsOneOf(key.Str, "state", "status") {
			c.report("the answer gives the %s of %s as %q, but the ledger says %q", key.Str, record.ID, value.Str, truth)
		}
	}
	return said
}
