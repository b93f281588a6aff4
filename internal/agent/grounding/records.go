package grounding

import (
	"slices"
	"strings"

	"assync/internal/agent/adapter"
	"assync/internal/query"
)

const (
	minShortID = 4  // the fewest characters after its kind that a shortened id has
	maxTitle   = 40 // in tokens
)

// linkRecords ties ids, refs and titles to their records, and reports those that
// are wrong. A title becomes one token, so that its words are not read as claims.
func (c *checker) linkRecords(tokens sentence) (linked sentence) {
	var last *adapter.Record // the record just before, with nothing but marks since
	for at := 0; at < len(tokens); at++ {
		t := tokens[at]
		t.record = c.recordNamed(t)
		if record, length := c.leadingTitle(tokens.near(at, 0, maxTitle)); record != nil && t.record == nil {
			t, at = token{text: record.Title, quoted: true, titleOf: record}, at+length-1
			if last != nil && last.Kind == record.Kind && plain(last.Title) != plain(record.Title) {
				c.report("%q is the title of %s, not of %s", t.text, record.ID, last.ID)
			}
		}
		if t.isWord() || t.quoted || t.is("comma", "sentence-end") || t.key == ")" {
			last = t.record
		}
		linked = append(linked, t)
	}
	return linked
}

// recordNamed returns the record whose id or ref a token is, or nil. It checks
// every id in the token, even one inside a quotation.
func (c *checker) recordNamed(t token) (named *adapter.Record) {
	for _, id := range adapter.IDs(t.text) {
		if record := c.checkID(id); !t.quoted && !adapter.IsProject(id) && strings.HasPrefix(t.key, strings.ToLower(id)) {
			named = record
		}
	}
	if record, ok := c.Lookup(t.key); ok && !t.is("digits") {
		return record
	}
	// A word with a number is a ref if it starts as one that was read does, or is in capitals, as SHOP-63 is.
	cut := strings.IndexAny(t.key, "-#")
	if named != nil || cut <= 0 || !t.isUnlisted() || !strings.ContainsAny(t.key[cut:], digits) {
		return named
	}
	isOfSeries := slices.ContainsFunc(c.Records, func(record *adapter.Record) bool {
		return strings.HasPrefix(strings.ToLower(record.Ref), t.key[:cut]+"-")
	})
	if isRef := isOfSeries || t.key[cut] == '#' || t.text == strings.ToUpper(t.text) && !strings.ContainsAny(t.key[:cut], digits); isRef && !c.known.words[t.key] {
		c.report("no tool returned the ref %s", t.text)
	} else if isOfSeries {
		return &adapter.Record{Summary: query.Summary{ID: t.text}}
	}
	return nil
}

// checkID reports an id that the evidence lacks, and returns the record that it
// stands for. That has no state if only a text or the question names it.
func (c *checker) checkID(id string) *adapter.Record {
	if record, ok := c.Lookup(id); ok {
		return record
	}
	key := strings.ToLower(id)
	_, suffix, _ := strings.Cut(key, "_")
	at := slices.IndexFunc(c.Records, func(record *adapter.Record) bool {
		// An id that lacks only its last character is a slip, and no short form.
		return len(suffix) >= minShortID && len(record.ID) > len(id)+1 && strings.HasPrefix(strings.ToLower(record.ID), key)
	})
	if at >= 0 {
		return c.Records[at]
	}
	if !c.known.words[key] {
		c.report("no tool returned the id %s", id)
	}
	return &adapter.Record{Summary: query.Summary{ID: id}, Kind: query.KindOf(id)}
}

// leadingTitle returns the record with the longest title that the tokens start with, and how
// many of them it takes. One word, such as the branch add-refunds, is too like any other.
func (c *checker) leadingTitle(tokens sentence) (found *adapter.Record, length int) {
	said := ""
	for i, t := range tokens {
		words := plain(t.text)
		if i == 0 && words == "" {
			break
		}
		said = strings.TrimSpace(said + " " + words)
		if record := c.known.titles[said]; record != nil && words != "" && (i > 0 || t.quoted) {
			found, length = record, i+1
		}
	}
	return found, length
}
