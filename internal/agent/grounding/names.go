package grounding

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"assync/internal/agent/evidence"
)

// minShortened is the fewest digits that shorten an id or a hash.
const minShortened = 4

// checkNames checks each id and hash, wherever it stands, and marks the ids.
func (c *checker) checkNames(ts tokens) tokens {
	aboutCommits := false
	for i := range ts {
		t := &ts[i]
		aboutCommits = t.is(commit|branch|trunk) || aboutCommits && !t.is(stop)
		switch {
		case t.is(unknown) && c.namesProject(t.text):
			t.kind = evidence.Project
		case strings.Contains(t.text, "_") && c.checkIDs(t):
		case len(t.lower) >= minShortened && !t.is(nameless):
			c.checkHashes(ts, i, aboutCommits)
		}
	}
	return ts
}

func (c *checker) namesProject(word string) bool {
	return slices.ContainsFunc(c.ev.Statuses(), func(s evidence.Status) bool {
		return strings.EqualFold(s.Name, word) || strings.EqualFold(strings.TrimPrefix(s.ProjectID, "project_"), word)
	})
}

// checkIDs reports whether a word holds any record id.
func (c *checker) checkIDs(t *token) bool {
	if fact, ok := c.ev.Lookup(t.text); ok { // even one that reads like a field: project_todo_list
		t.sense, t.text = sense{class: id, kind: fact.Kind}, fact.ID
		return true
	}
	ids := evidence.IDs(t.text)
	for _, written := range ids {
		full, known := c.resolve(written, t.elided)
		if !known {
			c.report(Finding{problem: unknownID, subject: written, truth: c.nearest(written)})
		}
		if len(written) == len(t.text) && full != "" {
			t.sense, t.text = sense{class: id, kind: evidence.KindOf(written)}, full
		}
	}
	return len(ids) > 0
}

// resolve returns the id that a written one stands for, or "" if it is sound
// but stands for no one record.
func (c *checker) resolve(written string, elided bool) (full string, known bool) {
	if fact, ok := c.ev.Lookup(written); ok {
		return fact.ID, true
	}
	asked := c.asked[strings.ToLower(written)]
	_, suffix, _ := strings.Cut(written, "_")
	switch longer := c.completions(written); {
	case len(longer) == 1 && elided:
		return longer[0], true
	// An id that lacks only its last character is a slip, unless the user's own.
	case len(longer) == 1 && len(suffix) >= minShortened && (asked || len(longer[0])-len(written) > 1):
		return longer[0], true
	case len(longer) > 1 && elided || c.isCompound(written):
		return "", true
	}
	return written, asked
}

// completions returns up to two known ids that start with prefix.
func (c *checker) completions(prefix string) []string {
	facts, prefix := c.facts(), strings.ToLower(prefix)
	i, _ := slices.BinarySearchFunc(facts, prefix, func(fact evidence.Fact, id string) int {
		return strings.Compare(strings.ToLower(fact.ID), id)
	})
	var ids []string
	for _, fact := range facts[i:min(i+2, len(facts))] {
		if strings.HasPrefix(strings.ToLower(fact.ID), prefix) {
			ids = append(ids, fact.ID)
		}
	}
	return ids
}

// isCompound recognises "mission_7f3a91c2-related" and "mission_001-003".
func (c *checker) isCompound(written string) bool {
	stem, rest, _ := strings.Cut(written, "-")
	fact, known := c.ev.Lookup(stem)
	kind := string(fact.Kind) + "_"
	_, isRange := c.ev.Lookup(kind + strings.TrimPrefix(rest, kind))
	return known && strings.ContainsAny(stem, digits) && (isRange || rest == "related" || lookup(strings.ToLower(rest)).is(noun))
}

const digits = "0123456789"

// nearest returns a known id that is one slip away from written, or "".
func (c *checker) nearest(written string) string {
	if c.full() {
		return ""
	}
	for _, fact := range c.facts() {
		a, b := written, fact.ID
		for a != "" && b != "" && a[0] == b[0] {
			a, b = a[1:], b[1:]
		}
		for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
			a, b = a[:len(a)-1], b[:len(b)-1]
		}
		if len(a) <= 1 && len(b) <= 1 {
			return fact.ID
		}
	}
	return ""
}

// checkHashes also looks inside a word, such as a URL or another kind of id.
func (c *checker) checkHashes(ts tokens, i int, aboutCommits bool) {
	t := &ts[i]
	const uuidHyphens = 4
	if c.markBareID(t) || strings.Count(t.lower, "-") >= uuidHyphens {
		return
	}
	cue := ts.at(ts.skip(i-1, -1, link|introducer|preposition))
	likely := t.literal || aboutCommits && !ts.at(i+1).is(unknown) || ts.at(i-1).is(opening) && ts.at(i+1).is(closing)
	for word := range strings.FieldsFuncSeq(t.lower, func(r rune) bool { return r == '/' || r == '-' || r == '_' }) {
		whole := word == t.lower
		if !isHash(word, cue.is(commit) && whole, likely && whole) {
			continue
		}
		if whole {
			t.class = number
		}
		fragment := len(word) < evidence.MinHash || t.elided || !evidence.IsHex(word)
		// A hash from the question may be repeated, but not confirmed as HEAD.
		confirmed := cue.lower == "head" && !ts[max(0, i-maxSkip):i].has(hedge) && !ts.at(i+1).is(be)
		switch {
		case c.ev.HasHash(word), fragment && c.ev.Contains(word), !confirmed && c.asked[word[:min(len(word), evidence.MinHash)]]:
		case strings.HasSuffix(t.lower, "_"+word): // an id of a kind that no read tool shows
			c.report(Finding{problem: unknownID, subject: t.text})
		default:
			c.report(Finding{problem: unknownHash, subject: word, truth: c.head()})
		}
	}
}

// markBareID recognises an id that is written without its kind.
func (c *checker) markBareID(t *token) bool {
	if len(t.lower) < evidence.MinHash || !evidence.IsHex(t.lower) {
		return false
	}
	for _, kind := range [...]evidence.Kind{evidence.Mission, evidence.Handoff, evidence.Decision} {
		if fact, ok := c.ev.Lookup(string(kind) + "_" + t.lower); ok {
			t.sense, t.text = sense{class: id, kind: kind}, fact.ID
			return true
		}
	}
	return false
}

// isHash tells a hash from a number or a word such as "defaced". Those, and
// hashes that are short or not even hexadecimal, count only where the text
// names them as a commit or makes that likely.
func isHash(word string, named, likely bool) bool {
	if !evidence.IsHex(word) {
		garbled := len(strings.FieldsFunc(word, unicode.IsDigit)) > 2 && !strings.ContainsAny(word, ".")
		return named && garbled && len(word) >= evidence.MinHash
	}
	if strings.ContainsAny(word, digits) && strings.ContainsAny(word, "abcdef") {
		return len(word) >= evidence.MinHash || likely && len(word) == evidence.MinHash-1 || named && len(word) >= minShortened
	}
	if len(word) < evidence.MinHash {
		return false
	}
	_, notDate := time.Parse("20060102", word)
	return named || likely && notDate != nil
}

func (c *checker) head() string {
	if statuses := c.ev.Statuses(); len(statuses) == 1 {
		return statuses[0].Head
	}
	return ""
}
