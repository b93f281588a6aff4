package grounding

import (
	"cmp"
	"slices"
	"strings"

	"assync/internal/agent/adapter"
	"assync/internal/query"
)

// group is one record, or several that are listed together and so share a state.
type group []*adapter.Record

// groups returns the records in a sentence. Two are in one group if a comma or an
// "and" joins them: either directly, or with a few words if they are of one kind.
func (s sentence) groups() (groups []group) {
	const fewWords = 4
	joined, words := false, 0
	for _, t := range s {
		switch last := len(groups) - 1; {
		case t.record != nil && joined && last >= 0 && (words == 0 || words <= fewWords && groups[last][0].Kind == t.record.Kind):
			groups[last], joined, words = append(groups[last], t.record), false, 0
		case t.record != nil:
			groups, joined, words = append(groups, group{t.record}), false, 0
		case t.is("and", "or", "comma"):
			joined = true
		case t.isWord():
			words++
		}
	}
	return groups
}

// fits reports whether a word is true of a record of this kind in this state.
func (t token) fits(kind query.Kind, state query.State) bool {
	meant := query.State(t.value("state"))
	switch {
	case state != "" && !slices.Contains(kind.States(), state): // Any word may mean another server's in_review.
		return true
	case slices.Contains(kind.States(), meant), t.key == string(meant) && !t.is("everyday"):
		return meant == state
	default: // "Done" is true of a resolved decision, but only because no decision can be completed.
		return slices.Contains(t.meaning["state"], string(state))
	}
}

// doubts holds the states that seem to be given to records which do not have them. One is
// dropped if the text gives the true state too, as in "it went from planned to active".
type doubts struct {
	wrong     []token // each with the record that it is said of
	confirmed []string
}

// checkStates wants each state in a sentence to be true of the records that it is said of.
func (c *checker) checkStates(s sentence, d *doubts) {
	if s[0].is("program") && s[0].text == s[0].key { // The state in a command is a wish.
		return
	}
	for at, t := range s {
		if t.is("state") && !s.isOfUnnamedRecord(at) && !c.isFromTitle(s, at) && (s.hedges(at) || s.asserts(at)) {
			d.weigh(t, c.candidates(s, at), s.asserts(at))
		}
	}
	groups := s.groups()
	if at := c.heading.index("state"); at >= 0 && c.heading.asserts(at) && c.heading.groups() == nil && !c.heading[at+1:].has("state") && !s.has("state") {
		d.weigh(c.heading[at], groups[:min(len(groups), 1)], true)
	}
	if groups != nil {
		c.lastNamed = groups[0]
	}
}

// weigh gives a state to the first group that it is true of. If there is none, it doubts them all.
func (d *doubts) weigh(state token, candidates []group, isAsserted bool) {
	isWrong := func(record *adapter.Record) bool { return !state.fits(record.Kind, record.State) }
	if at := slices.IndexFunc(candidates, func(g group) bool { return !slices.ContainsFunc(g, isWrong) }); at >= 0 {
		for _, record := range candidates[at] {
			d.confirmed = append(d.confirmed, record.ID)
		}
		return
	}
	for _, state.record = range slices.Concat(candidates...) {
		if isAsserted && isWrong(state.record) {
			d.wrong = append(d.wrong, state)
		}
	}
}

func (c *checker) reportDoubts(d doubts) {
	for _, t := range d.wrong {
		switch name := cmp.Or(t.record.Ref, t.record.ID); {
		case t.record.State == "" && !c.isWritten(name, sentence{t}):
			c.report("the answer gives %s as %s, but no tool returned its state", name, t.text)
		case t.record.State != "" && !slices.Contains(d.confirmed, t.record.ID):
			c.report("the answer gives %s as %s, but the ledger says %s", name, t.text, t.record.State)
		}
	}
}

// candidates returns the groups that this state may be said of, the likeliest first: the
// records named since the state before it, and the next one.
func (c *checker) candidates(s sentence, at int) []group {
	before, after := s.backTo(at, "state").groups(), s.onTo(at, "state").groups()
	after = after[:min(len(after), 1)]
	switch {
	case before != nil && len(after) > 0 && s[at+1].is("comma", "and", "or"):
		return before
	case before != nil:
		return slices.Concat(before, after)
	case s.groups() == nil && c.lastNamed != nil && s.near(0, 0, 1).has("pronoun"):
		return []group{c.lastNamed}
	default:
		return slices.Concat(after, s[:at].groups())
	}
}

// isOfUnnamedRecord reports whether this state may belong to a kind of record
// that has no id here, as in "the handoff for mission_x was rejected".
func (s sentence) isOfUnnamedRecord(at int) bool {
	named := slices.Concat(s.groups()...)
	return len(named) > 0 && slices.ContainsFunc(s.near(at, at, 2), func(t token) bool {
		kind := query.Kind(t.value("kind"))
		return s[at].statesOf(kind) != nil && !slices.ContainsFunc(named, func(record *adapter.Record) bool { return record.Kind == kind })
	})
}

// statesOf lists the states of a kind that a word is true of.
func (t token) statesOf(kind query.Kind) (states []string) {
	for _, state := range kind.States() {
		if t.fits(kind, state) {
			states = append(states, string(state))
		}
	}
	return states
}

// isFromTitle reports whether this word and the next are from a title, as in "completed orders".
func (c *checker) isFromTitle(s sentence, at int) bool {
	if at+1 == len(s) || !s[at+1].isWord() {
		return false
	}
	pair := s[at].key + " " + strings.TrimSuffix(s[at+1].key, "s")
	return slices.ContainsFunc(c.Records, func(record *adapter.Record) bool { return strings.Contains(plain(record.Title), pair) })
}
