package grounding

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"assync/internal/agent/evidence"
)

// checkTokens looks up each hard token that needs no other to be understood.
func (c *checker) checkTokens(s sentence) {
	for i, t := range s {
		c.checkHashes(t)
		switch {
		case c.inCode || t.record != nil || t.titleOf != nil || len(evidence.IDs(t.text)) > 0 && !t.quoted:
		case t.quoted:
			c.checkQuotation(t)
		case t.is("month"):
			c.checkMonth(s, i)
		case t.is("number") && (t.meaning["number"][0] != "1" || s[i:min(i+3, len(s))].has("kind")) || t.isWord() && unicode.IsDigit(rune(t.key[0])):
			c.checkNumber(s, i)
		case isRef(t) && !c.known.words[t.key], c.isName(s, i) && !c.known.hasParts(t.key) && (len(t.key) < 5 || !c.known.hasPhrase(t.key)):
			c.report("the evidence does not name %s", t.text)
		}
	}
}

func (c *checker) checkHashes(t token) {
	for _, part := range parts(t.text) {
		isHash := len(part) >= evidence.MinHash && evidence.IsHex(part) && strings.ContainsAny(part, "0123456789")
		isInID := strings.Contains(t.key, "_"+part) && len(evidence.IDs(t.text)) > 0
		if isHash && !isInID && !c.known.hasPhrase(part) {
			c.report("no tool returned the id or commit hash %s", t.text)
		}
	}
}

func (c *checker) checkQuotation(t token) {
	words := strings.Fields(t.key)
	isCommand := len(words) > 0 && loadLexicon().meanings[words[0]].is("command")
	switch {
	case c.known.hasPhrase(t.key):
	case isCommand && (c.strict && len(evidence.IDs(t.text)) > 0 || c.hasUnknownVerb(words)):
		c.report("no tool returned the command %q", t.text)
	case !isCommand && (c.strict || !c.known.hasParts(t.key)):
		c.report("the evidence does not hold the quotation %q", t.text)
	}
}

// hasUnknownVerb reports whether a command such as "assync handoff approve" has
// a verb that neither our server nor the evidence knows.
func (c *checker) hasUnknownVerb(words []string) bool {
	const verb = 2
	known := loadLexicon().meanings
	if len(words) <= verb || words[0] != "assync" || known[words[1]].is("verb") {
		return false
	}
	return !known[words[verb]].is("verb") && (c.strict || known[words[1]].is("kind") && !c.known.hasParts(words[verb]))
}

// checkMonth wants a date in that month, and on that day if a day stands beside it.
func (c *checker) checkMonth(s sentence, at int) {
	day := 0
	for _, t := range s.around(at, 2) {
		if number, err := strconv.Atoi(strings.TrimRight(t.key, "stndrh")); err == nil && number <= 31 {
			day = number
		}
	}
	isThatDay := func(date time.Time) bool {
		return strconv.Itoa(int(date.Month())) == s[at].meaning["month"][0] && (day == 0 || day == date.Day())
	}
	// The day on which something was closed is that, and not the day of a comment.
	if c.strict && len(c.Facts.Subjects) == 1 && slices.ContainsFunc(s.clause(at, "and", "comma"), func(t token) bool { return t.is("state") && t.fits(&c.Facts.Subjects[0]) }) {
		if closed, ok := leadingDate(c.Facts.Subjects[0].Field("closed_at").Str); ok && !isThatDay(closed) {
			c.report("%s was not closed on that date in %s", c.Facts.Subjects[0].ID, s[at].text)
		}
	}
	isQuoted := c.known.parts[s[at].key] && (day == 0 || c.known.parts[strconv.Itoa(day)])
	if !isQuoted && !slices.ContainsFunc(c.known.dates, isThatDay) {
		c.report("the evidence holds no such date in %s", s[at].text)
	}
}

func (c *checker) checkNumber(s sentence, at int) {
	t := s[at]
	if date, ok := leadingDate(t.key); ok {
		if !slices.Contains(c.known.dates, date) {
			c.report("the evidence does not hold the date %s", t.text)
		}
		return
	}
	digits := append(slices.Clip(t.meaning["number"]), strings.TrimRight(plainNumber(t.key), "stndrh"))[0]
	number, err := strconv.Atoi(digits)
	var found bool
	switch state := slices.IndexFunc(s[at:min(at+5, len(s))], func(t token) bool { return t.is("state") }); {
	case c.strict && t.is("number") && state > 0 && !s[at:at+state].has("comma"):
		found = c.counts(s[at+state:at+state+1], number) || c.known.hasPhrase(digits+" "+s[at+state].meaning["state"][0])
	case c.known.words[digits] || c.known.words[t.key] || evidence.IsHex(firstPart(t.key)) && len(firstPart(t.key)) >= evidence.MinHash:
		found = true
	case err != nil || s.around(at, 3).has("month"):
		found = c.known.hasPhrase(t.key) || !c.strict && c.known.hasParts(t.key) || s.around(at, 3).has("month") && number <= 31
	case digits != t.key && !t.is("number") && number <= 31, s.has("month") && number <= 31 && !s.around(at, 2).has("kind"): // a day, as in "the 24th"
		found = slices.ContainsFunc(c.known.dates, func(date time.Time) bool { return date.Day() == number }) || !c.strict && number <= 100
	case c.strict:
		found = c.counts(s, number) || number == 0 && c.Facts.HasNone
	default:
		// A small number may have been counted or worked out, unless it is money.
		found = c.known.parts[digits] || number <= 100 && !s.around(at, 1).has("money")
	}
	if !found {
		c.report("the evidence does not hold the number %s", t.text)
	}
}

// counts reports whether the facts hold this many items in a field, or this many
// records of a kind or a state that the sentence names.
func (c *checker) counts(s sentence, number int) bool {
	for _, subject := range c.Facts.Subjects {
		for _, field := range []string{"options", "remaining", "done", "acceptance_criteria"} {
			if number == len(subject.Field(field).Array()) {
				return true
			}
		}
	}
	return number == len(c.Records) && len(c.Facts.Subjects) == 0 && len(s) > 1 || slices.ContainsFunc(s, func(t token) bool {
		count := 0
		for _, record := range c.Records {
			isOfKind := slices.Contains(t.meaning["kind"], string(record.Kind)) && !slices.ContainsFunc(c.Facts.Subjects, func(subject evidence.Record) bool { return subject.ID == record.ID })
			if isOfKind || t.is("state") && t.fits(&record) {
				count++
			}
		}
		return count == number && count > 0
	})
}

// isName reports whether a word names someone or something: it is a known name,
// or has a capital that its place does not explain.
func (c *checker) isName(s sentence, at int) bool {
	t := s[at]
	if t.is("name") || c.strict && (t.is("time") || t.is("role") || c.people[t.key]) {
		return true
	}
	if len(t.meaning) > 0 || !t.isWord() {
		return false
	}
	midSentence := at > 0 && s[at-1].isWord()
	return midSentence && unicode.IsUpper([]rune(t.text)[0]) && !s.has("german") && !c.inGerman
}

// isRef reports whether a word looks like SHOP-63 or gh#915.
func isRef(t token) bool {
	return t.isWord() && strings.ContainsAny(t.key, "-#") && unicode.IsDigit(rune(t.key[len(t.key)-1]))
}

// around returns the tokens within reach of one, itself included.
func (s sentence) around(at, reach int) sentence { return s[max(at-reach, 0):min(at+reach+1, len(s))] }
