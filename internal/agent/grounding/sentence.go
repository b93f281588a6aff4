package grounding

import "slices"

// sentence is a run of tokens: most often one sentence, but also a clause or a
// whole line. A parameter named "at" is the place of one token in it.
type sentence []token

// split cuts a line into its sentences. A row of a table is one sentence.
func (s sentence) split() []sentence {
	var all []sentence
	start := 0
	for i, t := range s {
		if i == len(s)-1 || t.is("sentence-end") && s[0].key != "|" {
			all = append(all, s[start:i+1])
			start = i + 1
		}
	}
	return all
}

// index returns the place of the first token in any of these classes, or -1.
func (s sentence) index(classes ...string) int {
	return slices.IndexFunc(s, func(t token) bool { return t.is(classes...) })
}

// has reports whether any token is in one of these classes.
func (s sentence) has(classes ...string) bool { return s.index(classes...) >= 0 }

// before returns up to count tokens before this one.
func (s sentence) before(at, count int) sentence { return s[max(at-count, 0):at] }

// from returns up to count tokens, of which this one is the first.
func (s sentence) from(at, count int) sentence { return s[at:min(at+count, len(s))] }

// around returns this token, and those within reach of it on either side.
func (s sentence) around(at, reach int) sentence { return s[max(at-reach, 0):min(at+reach+1, len(s))] }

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

// clause returns the tokens around this one, up to a comma or a conjunction on either side.
func (s sentence) clause(at int) sentence {
	return s[at-len(s.backTo(at, "comma", "clause-end")) : at+1+len(s.onTo(at, "comma", "clause-end"))]
}

// hedges reports whether this word is supposed, wished for, past or asked about.
func (s sentence) hedges(at int) bool {
	isSupposed := s.before(at, 3).has("past") || s.backTo(at, "clause-end").has("hedge")
	isQuestion := s[len(s)-1].key == "?"
	return isSupposed || isQuestion || s.has("unclear-order")
}

// denies reports whether this word is negated.
func (s sentence) denies(at int) bool {
	return s.backTo(at, "clause-end", "comma", "state").has("negation", "none") || s.from(at, 3).has("trailing-negation")
}

// asserts reports whether this word is stated as a fact.
func (s sentence) asserts(at int) bool { return !s.hedges(at) && !s.denies(at) }
