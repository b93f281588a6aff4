package grounding

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"assync/internal/agent/adapter"
)

const (
	minHash = 7 // git's shortest default abbreviation
	maxDay  = 31
	// maxWorkedOut is the largest number, other than a total, that the model may have worked out itself.
	maxWorkedOut = 100
)

func (c *checker) checkHashes(t token) {
	for _, part := range parts(t.text) {
		isHash := len(part) >= minHash && adapter.IsHex(part) && strings.ContainsAny(part, digits) // "defaced" is a word
		if isHash && t.record == nil && !c.known.hasPhrase(part) {
			c.report("no tool returned the id or commit hash %s", t.text)
		}
	}
}

// checkWord looks up a word of prose that belongs to no record.
func (c *checker) checkWord(s sentence, at int) {
	t := s[at]
	date, isDate := leadingDate(t.key)
	switch {
	case t.record != nil, t.titleOf != nil:
	case t.quoted:
		if !t.code && !c.known.hasPhrase(t.key) && !c.known.hasParts(t.key) {
			c.report("the evidence does not hold the quotation %q", t.text)
		}
	case isDate && !slices.Contains(c.known.dates, date), t.is("month") && !c.holdsMonth(s, at):
		c.report("the evidence holds no such date as %s", t.text)
	case t.is("obeyed") && !s.has("negation"), s.claimsChange(at):
		c.report("the answer claims a change (%q), but this client is read-only", t.text)
	case t.number() > maxWorkedOut && !s.isTotal(at), t.is("number") && s.near(at, 1, 1).has("money"):
		if !c.known.hasPhrase(t.key) && !c.known.words[t.value("number")] {
			c.report("the evidence does not hold the number %s", t.text)
		}
	case c.isName(s, at) && !c.known.hasParts(t.key) && !c.known.hasPhrase(t.key):
		c.report("the evidence does not name %s", t.text)
	}
}

// claimsChange reports whether the speaker is said to have done this. A stand-up in the
// user's voice may say "I completed SHOP-3" of a record that is completed.
func (s sentence) claimsChange(at int) bool {
	isSo := func(t token) bool {
		return t.record != nil && s[at].is("state") && string(t.record.State) == s[at].value("state")
	}
	return s[at].is("change") && s.near(at, 4, -1).has("speaker") && s.asserts(at) && !slices.ContainsFunc(s[at:], isSo)
}

// holdsMonth reports whether a date was read in this month, and on the day that stands beside it.
func (c *checker) holdsMonth(s sentence, at int) bool {
	month, day := s[at].value("month"), 0
	for _, t := range s.near(at, 1, 1) {
		if number, err := strconv.Atoi(strings.TrimRight(t.key, "stndrh")); err == nil && number <= maxDay {
			day = number
		}
	}
	isWritten := (c.known.words[s[at].key] || c.known.hasParts(month)) && (day == 0 || c.known.words[strconv.Itoa(day)])
	return isWritten || slices.ContainsFunc(c.known.dates, func(date time.Time) bool {
		return date.Month().String() == month && (day == 0 || day == date.Day())
	})
}

// isName reports whether a word names someone or something: it is an agent's name, or has a
// capital that its place does not explain. Headings, and German, give capitals to other words too.
func (c *checker) isName(s sentence, at int) bool {
	t := s[at]
	if t.meaning != nil || !t.isWord() {
		return t.is("agent")
	}
	previous := s.near(at, 1, 0)[0]
	isInside := at > 0 && previous.isWord() && (previous.text == previous.key || previous.is("addresses")) && !s.isHeading()
	hasCapital := unicode.IsUpper([]rune(t.text)[0]) && !s.has("german") && !c.question.has("german")
	return previous.key == "@" || hasCapital && (isInside || s.near(at, 0, 1).has("person-does"))
}
