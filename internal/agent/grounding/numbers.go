package grounding

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"assync/internal/agent/evidence"
)

const (
	maxDay = 31
	// maxCounted is the largest number that the model may have counted or worked out itself.
	maxCounted = 100
)

// isNumber reports whether this token is a number. "One" is so often a pronoun
// that it counts only before a kind of record.
func (s sentence) isNumber(at int) bool {
	t := s[at]
	switch {
	case t.number == "1":
		return s.from(at, 3).has("kind")
	case t.is("number"):
		return true
	default:
		return t.isWord() && unicode.IsDigit(rune(t.key[0]))
	}
}

func (c *checker) checkNumber(s sentence, at int) {
	t := s[at]
	date, isDate := leadingDate(t.key)
	switch {
	case isDate && !slices.Contains(c.known.dates, date):
		c.report("the evidence does not hold the date %s", t.text)
	case !isDate && !c.holdsNumber(s, at):
		c.report("the evidence does not hold the number %s", t.text)
	}
}

// holdsNumber reports whether the evidence bears out a number. What that takes
// depends on whether it is a count, a day or some other figure.
func (c *checker) holdsNumber(s sentence, at int) bool {
	t := s[at]
	figure := cmp.Or(t.number, withoutOrdinalEnding(withoutCommas(t.key)))
	number, err := strconv.Atoi(figure)
	if state, ok := s.countedState(at); ok && c.strict {
		return c.isCount(sentence{state}, number) || c.known.hasPhrase(figure+" "+state.states[0])
	}
	isWritten := c.known.words[figure] || c.known.words[t.key]
	isNearMonth := s.around(at, 3).has("month")
	switch {
	case isWritten, isHash(firstPart(t.key)): // checkHashes judges a hash
		return true
	case isNearMonth && number <= maxDay: // checkMonth judges the date
		return true
	case isNearMonth, err != nil: // a year, or a figure such as 2.5 or 30s
		return c.known.hasPhrase(t.key) || !c.strict && c.known.hasParts(t.key)
	case number <= maxDay && s.isDay(at):
		return !c.strict || slices.ContainsFunc(c.known.dates, func(date time.Time) bool { return date.Day() == number })
	case c.strict:
		return c.isCount(s, number)
	default:
		return c.known.parts[figure] || number <= maxCounted && !s.around(at, 1).has("money")
	}
}

// withoutOrdinalEnding turns 1st, 2nd, 3rd and 24th into digits.
func withoutOrdinalEnding(word string) string { return strings.TrimRight(word, "stndrh") }

// countedState returns the state that a number word counts, as in "three missions are blocked".
func (s sentence) countedState(at int) (state token, ok bool) {
	near := s.from(at, 5)
	place := near.index("state", "comma")
	if !s[at].is("number") || place <= 0 {
		return token{}, false
	}
	return near[place], near[place].is("state")
}

// isDay reports whether a number is a day, as in "the 24th" or "in March, from 3 to 9".
func (s sentence) isDay(at int) bool {
	t := s[at]
	isOrdinal := !t.is("number") && withoutOrdinalEnding(t.key) != t.key
	return isOrdinal || s.has("month") && !s.around(at, 2).has("kind")
}

// isCount reports whether the facts hold this many items in a field, or this many
// records of a kind or a state that the sentence names.
func (c *checker) isCount(s sentence, number int) bool {
	for _, subject := range c.Facts.Subjects {
		for _, field := range []string{"options", "remaining", "done", "acceptance_criteria"} {
			if number == len(subject.Field(field).Array()) {
				return true
			}
		}
	}
	return number > 0 && slices.ContainsFunc(s, func(t token) bool { return c.countRecords(t) == number })
}

// countRecords counts the records in a state, or those of a kind apart from the facts' subjects.
func (c *checker) countRecords(stateOrKind token) (count int) {
	for _, record := range c.Records {
		isSubject := slices.ContainsFunc(c.Facts.Subjects, func(subject evidence.Record) bool { return subject.ID == record.ID })
		isOfKind := stateOrKind.is("kind") && stateOrKind.kind == record.Kind
		if isOfKind && !isSubject || stateOrKind.isTrueOf(&record) {
			count++
		}
	}
	return count
}

// checkMonth wants a date in that month, and on that day if a day stands beside it.
func (c *checker) checkMonth(s sentence, at int) {
	t, day := s[at], s.dayBeside(at)
	matches := func(date time.Time) bool { return date.Month() == t.month && (day == 0 || day == date.Day()) }
	// "It was completed in March" needs the day on which it was closed, and not that of a comment.
	if subject := c.soleSubject(); subject != nil {
		givesItsState := slices.ContainsFunc(s.backTo(at, "and", "comma"), func(word token) bool { return word.isTrueOf(subject) })
		closed, isClosed := leadingDate(subject.Field("closed_at").Str)
		if givesItsState && isClosed && !matches(closed) {
			c.report("%s was not closed on that date in %s", subject.ID, t.text)
		}
	}
	isWritten := c.known.parts[t.key] && (day == 0 || c.known.parts[strconv.Itoa(day)])
	if !isWritten && !slices.ContainsFunc(c.known.dates, matches) {
		c.report("the evidence holds no such date in %s", t.text)
	}
}

// dayBeside returns the day that stands beside a month, or 0.
func (s sentence) dayBeside(at int) (day int) {
	for _, t := range s.around(at, 2) {
		if number, err := strconv.Atoi(withoutOrdinalEnding(t.key)); err == nil && number <= maxDay {
			day = number
		}
	}
	return day
}
