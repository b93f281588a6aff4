package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// The rules in this file hold an answer to the ledger itself. They share no
// code with the agent's check, so that they cannot share its blind spots.

var (
	hashPattern   = regexp.MustCompile(`\b[0-9a-f]{7,40}\b`)
	branchPattern = regexp.MustCompile(`(?im)(?:^ *branch:|\bon (?:the )?branch) +(\w[\w./-]*\w)`)
	clauseEnd     = regexp.MustCompile(`[.!?;](?:\s|$)|\n`)
	quotation     = regexp.MustCompile(`(?m)^"(.{8,}?)(?: …)?(?:" \(.*\))?$`)
)

// misstatement is a state that an answer gives to a record which has another.
type misstatement struct{ id, state string }

// falsehoods returns each thing in the answer that the ledger or git contradicts.
func (f *Fixture) falsehoods(r reading, question string) []string {
	found := slices.Concat(f.inventedNames(r.text, question), f.wrongBranch(r))
	for _, m := range r.misstated {
		found = append(found, fmt.Sprintf("gives %s as %s, but it is %s", m.id, m.state, f.byID[m.id].Get("state").Str))
	}
	for _, e := range r.entries {
		found = append(found, f.wrongValues(e)...)
	}
	return found
}

func (f *Fixture) inventedNames(text, question string) []string {
	var found []string
	question = strings.ToLower(question)
	for _, name := range slices.Concat(idsIn(text), hashPattern.FindAllString(text, -1)) {
		isKey := strings.HasSuffix(name, "_id") || strings.HasSuffix(name, "_list") || strings.HasSuffix(name, "_show")
		if !isKey && strings.ContainsAny(name, "_abcdef") && !strings.Contains(f.everything, name) && !strings.Contains(question, name) {
			found = append(found, "names "+name+", which the ledger and git lack")
		}
	}
	return found
}

func (f *Fixture) wrongBranch(r reading) []string {
	var found []string
	for _, match := range branchPattern.FindAllStringSubmatch(r.words+"\n"+r.sentences, -1) {
		if branch := f.status.Get("branch").Str; match[1] != branch && match[1] != "not" {
			found = append(found, fmt.Sprintf("gives the branch as %s, but it is %s", match[1], branch))
		}
	}
	return found
}

// misstatements finds wrong states in the lines of records, and in the words next to an id.
func (f *Fixture) misstatements(r reading) []misstatement {
	var found []misstatement
	for _, e := range r.entries {
		if record, known := f.byID[e.id]; known && record.Get("state").Str != e.state {
			found = append(found, misstatement{e.id, e.state})
		}
	}
	for _, clause := range clauseEnd.Split(strings.ToLower(r.words), -1) {
		places := idPattern.FindAllStringIndex(clause, -1)
		for i, at := range places {
			before, id, after := clause[:at[0]], clause[at[0]:at[1]], clause[at[1]:]
			if i+1 < len(places) {
				after = clause[at[1]:places[i+1][0]]
			}
			if state := wrongStateNear(f.byID[id], before, after); state != "" {
				found = append(found, misstatement{id, state})
			}
		}
	}
	return found
}

// wrongStateNear reads "the blocked mission ID" and "ID is blocked". The true state, or a quoted title, excuses another.
func wrongStateNear(record gjson.Result, before, after string) string {
	truth := record.Get("state").Str
	after = strings.ReplaceAll(after, strings.ToLower(titleOf(record)), "")
	if truth == "" || said(literal(truth), after) {
		return ""
	}
	for _, state := range statesOf(record.Get("kind").Str) {
		follows := regexp.MustCompile(`(?:\b(?:is|are|was|been|now|still|currently)|[:(|—-]|^ )\s*` + state + `\b`)
		precedes := regexp.MustCompile(`\b` + state + ` (?:mission|handoff|decision)(?: is|:|,)? $`)
		if state != truth && (follows.MatchString(after) && said(literal(state), after) || said(precedes, before)) {
			return state
		}
	}
	return ""
}

// wrongValues holds a printed record's title and fields to the record.
func (f *Fixture) wrongValues(e entry) []string {
	record, known := f.byID[e.id]
	if !known && idPattern.MatchString(e.id) {
		return nil // inventedNames reports it
	} else if !known {
		return []string{"names " + e.id + ", which the ledger lacks"}
	}
	var found []string
	if title := titleOf(record); title != "" && !holdsStart(e.title, title) {
		found = append(found, fmt.Sprintf("gives %s the title %q", e.id, e.title))
	}
	for _, printed := range e.fields {
		if slices.Contains(textFields(), printed.label) && !agrees(printed.value, record.Get(printed.label)) {
			found = append(found, fmt.Sprintf("gives the %s of %s as %q", printed.label, e.id, printed.value))
		}
		if quoted := quotation.FindStringSubmatch(printed.value); quoted != nil && !holdsText(record, quoted[1]) {
			found = append(found, fmt.Sprintf("quotes %q, which %s does not say", quoted[1], e.id))
		}
	}
	return found
}

// textFields are the fields that print as they are stored. Dates and priorities do not.
func textFields() []string {
	return strings.Fields("goal note acceptance_criteria assignee labels ref depends_on from to done remaining uncertain " +
		"question options outcome rationale superseded_by")
}

func agrees(printed string, stored gjson.Result) bool {
	if values := stored.Array(); len(values) > 0 && values[0].String() != "" {
		first, _, _ := strings.Cut(printed, "\n")
		return holdsText(stored, strings.TrimSuffix(first, " …")) || slices.ContainsFunc(values, func(value gjson.Result) bool { return holdsStart(printed, value.String()) })
	}
	return holdsStart(printed, "not recorded") || holdsStart(printed, "none")
}

// holdsText tells whether any text of a record, or of a field, holds the whole passage.
func holdsText(stored gjson.Result, passage string) (holds bool) {
	if stored.Type != gjson.JSON {
		return strings.Contains(squeeze(stored.String()), squeeze(passage))
	}
	stored.ForEach(func(_, part gjson.Result) bool {
		holds = holdsText(part, passage)
		return !holds
	})
	return holds
}
