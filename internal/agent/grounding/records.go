package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/evidence"
)

// minShortID is the fewest characters after its kind that a shortened id has.
const minShortID = 4

// linkRecords ties ids, refs and titles to their records, and reports those that
// are wrong. A title becomes one token, so that its words are not read as claims.
func (c *checker) linkRecords(tokens sentence) sentence {
	var linked sentence
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		t.record = c.recordNamed(t)
		if record, length := c.leadingTitle(tokens[i:]); record != nil {
			t = token{text: record.Title, quoted: true, titleOf: record}
			i += length - 1
		}
		if t.record != nil && t.record.Kind == evidence.Project {
			t.record = nil // a project has no state
		}
		linked = append(linked, t)
	}
	c.checkTitles(linked)
	return linked
}

// namesRecord reports whether linkRecords has dealt with a token.
func (t token) namesRecord() bool {
	isID := t.holdsID() && !t.quoted
	return isID || t.record != nil || t.titleOf != nil
}

// recordNamed returns the record whose id or ref a token is, or nil. It checks
// every id in the token, even one inside a quotation.
func (c *checker) recordNamed(t token) (named *evidence.Record) {
	for _, id := range evidence.IDs(t.text) {
		record := c.checkID(id)
		if !t.quoted && strings.HasPrefix(t.key, strings.ToLower(id)) {
			named = record
		}
	}
	if record, ok := c.Lookup(t.key); ok {
		return &record
	}
	return named
}

// checkID reports an id that the evidence lacks, and returns the record that it
// stands for. That has no state if only a text or the question names it.
func (c *checker) checkID(id string) *evidence.Record {
	if record, ok := c.Lookup(id); ok {
		return &record
	}
	key := strings.ToLower(id)
	_, suffix, _ := strings.Cut(key, "_")
	for _, record := range c.Records {
		// An id that lacks only its last character is a slip, and no short form.
		isShortForm := len(suffix) >= minShortID && len(record.ID) > len(id)+1
		if isShortForm && strings.HasPrefix(strings.ToLower(record.ID), key) {
			return &record
		}
	}
	if !c.known.words[key] {
		c.report("no tool returned the id %s", id)
	}
	return &evidence.Record{ID: id, Kind: evidence.KindOf(id)}
}

type title struct {
	parts  []string
	record *evidence.Record
}

// indexTitles lists titles by their first word. A title of one word is too like any other word.
func indexTitles(records []evidence.Record) map[string][]title {
	titles := map[string][]title{}
	for i, record := range records {
		if words := parts(record.Title); len(words) > 1 && record.Kind != evidence.Project {
			titles[words[0]] = append(titles[words[0]], title{words, &records[i]})
		}
	}
	return titles
}

// leadingTitle returns the record with the longest title that the tokens start
// with, and how many tokens that title takes.
func (c *checker) leadingTitle(tokens sentence) (found *evidence.Record, longest int) {
	first := tokens[0]
	for _, title := range c.titles[firstPart(first.text)] {
		length := title.lengthIn(tokens)
		// One unquoted token, such as the branch add-refunds, is no title.
		isTitle := length > 1 || length == 1 && first.quoted
		if isTitle && length > longest {
			found, longest = title.record, length
		}
	}
	return found, longest
}

// lengthIn returns how many of the first tokens spell the title, or 0.
func (t title) lengthIn(tokens sentence) int {
	var said []string
	length := 0
	for ; length < len(tokens) && len(said) < len(t.parts); length++ {
		said = append(said, parts(tokens[length].text)...)
	}
	if !slices.Equal(said, t.parts) {
		return 0
	}
	return length
}

// checkTitles fails a title that stands right after the id of another record of its kind.
func (c *checker) checkTitles(tokens sentence) {
	var last *evidence.Record
	for _, t := range tokens {
		followsID := last != nil && t.titleOf != nil
		switch {
		case followsID && t.titleOf.Kind == last.Kind && t.titleOf.Title != last.Title:
			c.report("%q is the title of %s, not of %s", t.text, t.titleOf.ID, last.ID)
		case t.record != nil:
			last = t.record
		case t.isWord(), t.quoted, slices.Contains([]string{",", ";", ".", ")"}, t.key):
			last = nil
		}
	}
}
