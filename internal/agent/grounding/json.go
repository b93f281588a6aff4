package grounding

import (
	"cmp"
	"slices"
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

// checkValue reads a scalar as the line "field: value", which gives {"blocked":
// ["mission_x"]} and {"mission_x": "blocked"} the meaning that they have in prose.
func (c *checker) checkValue(field string, value gjson.Result) {
	if value.Type != gjson.JSON {
		if strings.Contains(evidence.Fold(field), "branch") && !strings.Contains(value.Str, " ") && value.Str != "" {
			c.checkText(label(field) + ": `" + value.Str + "`")
		} else {
			c.checkText(label(field) + ": " + value.String())
		}
		return
	}
	own, isRecord := evidence.RecordOf(value)
	if isRecord && own.Kind != "" && own.Kind != evidence.Project {
		c.checkText(own.ID + ": " + own.State)
		c.holdToRecord(own)
	}
	for key, child := range value.All() {
		c.lastNamed, c.heading = nil, nil
		c.saidHandoff, c.aboutBranch = own.Kind == evidence.Handoff || strings.Contains(field, "handoff"), true
		c.checkValue(cmp.Or(key.Str, field), child)
	}
}

// label turns a key such as blocked_missions into words.
func label(field string) string {
	if strings.ContainsAny(field, "0123456789-") {
		return field
	}
	return strings.ReplaceAll(field, "_", " ")
}

// holdToRecord wants the title of an object, and each text that it gives under the
// name of one of the record's own fields, to be the record's.
func (c *checker) holdToRecord(said evidence.Record) {
	record, known := c.Lookup(said.ID)
	if !known {
		return
	}
	for key, value := range gjson.Parse(said.JSON).All() {
		truth := record.Field(key.Str).Str
		if evidence.SameName(key.Str, "title") {
			truth = record.Title
		}
		isState := slices.Contains([]string{"state", "status"}, evidence.Fold(key.Str))
		if truth != "" && value.Str != "" && !isState && !overlaps(truth, value.Str) {
			c.report("the answer gives the %s of %s as %q, but the ledger says %q", key.Str, record.ID, value.Str, truth)
		}
	}
}

// overlaps reports whether one text holds the other, as a shortened one would.
func overlaps(a, b string) bool {
	a, b = strings.Join(parts(a), " "), strings.Join(parts(b), " ")
	return strings.Contains(a, b) || strings.Contains(b, a)
}
