package grounding

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
)

// CheckJSON checks the ids, hashes, states and branch in a JSON value, and holds
// each object that has an id to that record.
func CheckJSON(value gjson.Result, ev Evidence) []string {
	c := newChecker(ev)
	c.inCode = true
	c.checkValue("", value)
	return c.findings
}

func (c *checker) checkValue(field string, value gjson.Result) {
	if value.Type != gjson.JSON {
		c.checkText(asLine(field, value))
		return
	}
	own, isRecord := evidence.RecordOf(value, evidence.Mission)
	if isRecord && own.Kind != "" && own.Kind != evidence.Project {
		c.checkText(own.ID + ": " + string(own.State))
		c.checkFields(own)
	}
	for key, child := range value.All() {
		// Unlike a sentence, a value never refers to the one before it.
		c.state.lastNamed, c.state.heading = nil, nil
		c.branch.isTopic = true
		c.branch.sawHandoff = own.Kind == evidence.Handoff || strings.Contains(field, "handoff")
		c.checkValue(cmp.Or(key.Str, field), child)
	}
}

// asLine writes a scalar as "field: value", which gives {"blocked": ["mission_x"]}
// and {"mission_x": "blocked"} the meaning that they have in prose.
func asLine(field string, value gjson.Result) string {
	text := value.String()
	isOneWord := value.Str != "" && !strings.Contains(value.Str, " ")
	if isOneWord && strings.Contains(evidence.Fold(field), "branch") {
		text = "`" + text + "`" // so that any word is taken for the branch's name
	}
	if mayBeID := strings.ContainsAny(field, digits+"-"); !mayBeID {
		field = strings.ReplaceAll(field, "_", " ")
	}
	return field + ": " + text
}

// checkFields wants the title of an object, and each text that it gives under the
// name of one of the record's own fields, to be the record's.
func (c *checker) checkFields(said evidence.Record) {
	record, known := c.Lookup(said.ID)
	if !known {
		return
	}
	for key, value := range gjson.Parse(said.JSON).All() {
		truth := record.Field(key.Str).Str
		switch evidence.Fold(key.Str) {
		case "state", "status":
			continue // checkStates judges these, since they may be in other words
		case "title":
			truth = record.Title
		}
		if !overlaps(truth, value.Str) {
			c.report("the answer gives the %s of %s as %q, but the ledger says %q", key.Str, record.ID, value.Str, truth)
		}
	}
}

// overlaps reports whether one text holds the other, as it would if that one
// were shortened or empty.
func overlaps(a, b string) bool {
	a, b = plainText(a), plainText(b)
	return strings.Contains(a, b) || strings.Contains(b, a)
}
