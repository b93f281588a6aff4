package grounding

import "slices"

// checkChanges fails a claim to have changed something, such as "I have accepted it".
func (c *checker) checkChanges(s sentence) {
	if s.has("obeyed") && !s.has("negation") {
		c.report("the answer claims a change, but this client is read-only")
	}
	for at, t := range s {
		isBySpeaker := t.is("change") && s.before(at, 4).has("speaker")
		if isBySpeaker && s.asserts(at) {
			c.report("the answer claims a change (%q), but this client is read-only", t.text)
		}
	}
}

// isOrder reports whether a message begins with a verb that asks for a change.
func (s sentence) isOrder() bool {
	first := slices.IndexFunc(s, func(t token) bool { return t.isWord() && !t.is("please") })
	return first >= 0 && s[first].is("order")
}
