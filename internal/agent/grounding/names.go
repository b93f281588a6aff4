package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/evidence"
)

// minShortened is the fewest characters after its kind that shorten an id.
const minShortened = 4

// nameRecords ties ids, refs and titles to their records, and reports the ids
// that the evidence lacks. A title becomes one token, so that its words are not
// read as claims.
func (c *checker) nameRecords(tokens []token) []token {
	var named []token
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		for _, id := range evidence.IDs(t.text) {
			if record := c.recordOf(id, t.text); strings.HasPrefix(t.key, strings.ToLower(id)) && !t.quoted {
				t.record = record
			}
		}
		if record, ok := c.Lookup(t.key); ok {
			t.record = &record
		}
		if record, length := c.titleAt(tokens[i:]); record != nil {
			t, i = token{text: record.Title, quoted: true, titleOf: record}, i+length-1
		}
		if t.record != nil && t.record.Kind == evidence.Project {
			t.record = nil // a project has no state
		}
		named = append(named, t)
	}
	c.checkTitles(named)
	return named
}

// recordOf returns the record that an id stands for, whole or shortened. The
// record has no state if only a text or the question names it.
func (c *checker) recordOf(id, written string) *evidence.Record {
	if record, ok := c.Lookup(id); ok {
		return &record
	}
	key := strings.ToLower(id)
	_, suffix, _ := strings.Cut(key, "_")
	elided := strings.Contains(written, id+"…") || strings.Contains(written, id+"...")
	for _, record := range c.Records {
		// An id that lacks only its last character is a slip, and no short form.
		isShortForm := elided || len(suffix) >= minShortened && len(record.ID) > len(id)+1
		if isShortForm && strings.HasPrefix(strings.ToLower(record.ID), key) {
			return &record
		}
	}
	if !c.known.words[key] {
		c.report("no tool returned the id %s", id)
	}
	return &evidence.Record{ID: id, Kind: evidence.KindOf(id)}
}

// titleAt returns the record whose title the tokens start with, and its length in tokens.
func (c *checker) titleAt(tokens []token) (found *evidence.Record, length int) {
	if !tokens[0].quoted && !tokens[0].isWord() {
		return nil, 0
	}
	for _, title := range c.titles[firstPart(tokens[0].text)] {
		var said []string
		for i := 0; i < len(tokens) && len(said) < len(title.parts); i++ {
			if said = append(said, parts(tokens[i].text)...); slices.Equal(said, title.parts) && i >= length && (i > 0 || tokens[0].quoted) {
				found, length = title.record, i+1
			}
		}
	}
	return found, length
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

func firstPart(text string) string { return append(parts(text), "")[0] }

// checkTitles fails a title that stands right after the id of another record of its kind.
func (c *checker) checkTitles(tokens []token) {
	var last *evidence.Record
	for _, t := range tokens {
		isAnother := last != nil && t.titleOf != nil && t.titleOf.Kind == last.Kind && t.titleOf.Title != last.Title
		switch {
		case isAnother:
			c.report("%q is the title of %s, not of %s", t.text, t.titleOf.ID, last.ID)
		case t.record != nil:
			last = t.record
		case t.isWord() || t.quoted || t.key == "," || t.key == ";" || t.key == "." || t.key == ")":
			last = nil
		}
	}
}
