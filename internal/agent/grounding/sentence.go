package grounding

import (
	"slices"
	"strings"
)

// sentence is a run of tokens: most often one sentence, but also a clause or a
// whole line. A parameter named "at" is the place of one token in it.
type sentence []token

// split cuts a line into its sentences. A row of a table is one sentence.
func (s sentence) split() (all []sentence) {
	start := 0
	for i, t := range s {
		if i == len(s)-1 || t.is("sentence-end") && s[0].key != "|" {
			all, start = append(all, s[start:i+1]), i+1
		}
	}
	return all
}

func (s sentence) isItem() bool { return s[0].key == "-" || s[0].key == "|" }

func (s sentence) isHeading() bool {
	const fewTokens = 5
	last := s[len(s)-1]
	return s[0].key == "#" || last.key == ":" || !s.isItem() && len(s) <= fewTokens && !last.is("sentence-end") && !s.namesRecord()
}

// index returns the place of the first token in any of these classes, or -1.
func (s sentence) index(classes ...string) int {
	return slices.IndexFunc(s, func(t token) bool { return t.is(classes...) })
}

func (s sentence) has(classes ...string) bool { return s.index(classes...) >= 0 }

// value returns the value of the first token in a class, or "".
func (s sentence) value(class string) string {
	if at := s.index(class); at >= 0 {
		return s[at].value(class)
	}
	return ""
}

func (s sentence) namesRecord() bool {
	return slices.ContainsFunc(s, func(t token) bool { return t.record != nil || t.titleOf != nil })
}

func (s sentence) String() string {
	var words []string
	for _, t := range s {
		words = append(words, t.text)
	}
	return strings.Join(words, " ")
}

// near returns this token, with up to so many tokens before it and after it.
func (s sentence) near(at, before, after int) sentence {
	return s[max(at-before, 0):min(at+after+1, len(s))]
}

// backTo returns the tokens before this one, as far back as one in these classes.
func (s sentence) backTo(at int, classes ...string) sentence {
	start := at
	for start > 0 && !s[start-1].is(classes...) {
		start--
	}
	return s[start:at]
}

// onTo returns the tokens after this one, as far on as one in these classes.
func (s sentence) onTo(at int, classes ...string) sentence {
	rest := s[at+1:]
	if end := rest.index(classes...); end >= 0 {
		return rest[:end]
	}
	return rest
}

// hedges reports whether this word is supposed, wished for, past or asked about.
func (s sentence) hedges(at int) bool {
	return s.near(at, 3, -1).has("past") || s.backTo(at, "clause-end").has("hedge") || s[len(s)-1].key == "?" || s.has("unclear-order")
}

// asserts reports whether this word is stated as a fact.
func (s sentence) asserts(at int) bool {
	isDenied := s.backTo(at, "clause-end", "comma", "state").has("negation") || s.near(at, 0, 2).has("trailing-negation")
	return !isDenied && !s.hedges(at)
}
