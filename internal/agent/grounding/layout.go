package grounding

import (
	"slices"
	"strings"
)

// Levels order the lines of a document: "#" is 1, and a line is the child of
// the nearest line above with a lower level.
const (
	boldLevel      = 7
	paragraphLevel = 8
	itemLevel      = 9
)

// heading is a line, and what the lines under it take from it.
type heading struct {
	level      int
	stateFirst bool   // under it, "State: …" comes before the id that it is about
	early      *claim // such a state on the line before
	context
}

func (c *checker) readLines(answer string) {
	stack := []heading{{}}
	lines := strings.Split(answer+"\n", "\n")
	for i, line := range lines[:len(lines)-1] {
		c.handoffSeen = c.handoffSeen || strings.Contains(line, "handoff_") || strings.Contains(lines[i+1], "handoff_")
		level, text := splitMarker(strings.TrimRight(line, " \t\r\n"))
		ts := foldAsides(simplify(c.checkNames(c.tokenize(text))))
		if len(ts) == 0 {
			continue
		}
		// Under a lead-in, a line that starts with an id is an item even without a bullet.
		if level == paragraphLevel && ts[0].is(id) && slices.ContainsFunc(stack, func(h heading) bool { return h.level == level && h.label.open }) {
			level = itemLevel
		}
		for stack[len(stack)-1].level >= level {
			stack = stack[:len(stack)-1]
		}
		parent := &stack[len(stack)-1]
		above := parent.context
		if level <= paragraphLevel && !ts.at(ts.skip(0, 1, noun)).is(name) && (!ts[0].is(number) || !ts.at(1).is(stop)) {
			above.label = label{} // a paragraph or a subheading is no item, unless it is named or numbered
		}
		if text[0] == '>' {
			above.mood |= condition // a quotation
		}
		below, named := c.readLine(ts, above)
		parent.passOn(ts, named)
		stack = append(stack, heading{level: level, context: below})
	}
}

// passOn lets the next lines under h go on about the records of this one.
func (h *heading) passOn(ts tokens, named []*mention) {
	leads := ts[0].is(field) && ts.at(2).is(state)
	if h.stateFirst = h.stateFirst || leads && len(h.near) == 0; h.stateFirst {
		if h.early != nil && len(named) == 1 && ts[0].is(noun|thing) && len(named[0].claims) == 0 {
			named[0].claims = []claim{*h.early}
		}
		if h.early = nil; leads && ts.at(3).is(edge) {
			h.early = &claim{token: ts[2]}
		}
		return
	}
	for _, m := range named {
		h.near = withRecord(h.near, m)
	}
	if h.level >= itemLevel && len(named) == 0 && ts[0].is(noun) && ts.at(1).is(colon) {
		h.near = remember(h.near, &mention{kind: ts[0].kind}) // "Handoff: metering"
	}
}

// readLine returns what the lines under a line take from it, and the ids in it
// that later lines may go on about.
func (c *checker) readLine(ts tokens, above context) (below context, named []*mention) {
	c.line++
	next := above
	next.last = nil
	for start, end := 0, 0; start < len(ts); start = end + 1 {
		for end = start; !ts.at(end).is(stop | edge); {
			end++
		}
		s := sentence{checker: c, ts: ts[start:end], context: next}
		if ts.at(end).is(query) || ts[start].is(be) && ts.at(start+1).is(id|pronoun) {
			s.mood |= condition // a question, or "Were ID completed, …"
		}
		s.read()
		if below = s.context; end == len(ts) {
			below.mood |= s.seen & modal
		} else {
			below.mood = above.mood
		}
		// A later sentence goes on about this line's records only.
		next = context{last: s.last, mood: above.mood}
		next.near = slices.DeleteFunc(slices.Clone(s.near), func(m *mention) bool { return m.id != "" && m.line != c.line })
		if ts.at(end+1).is(pronoun) && ts.at(end+2).is(be) && ts.at(end+3).is(name|colon) && !s.label.used || s.ts.skip(0, 1, number) == len(s.ts) {
			next.label = label{claims: s.label.claims, open: true} // "Two are blocked. They are …"
		}
	}
	named = slices.DeleteFunc(slices.Clone(next.near), (*mention).isUnnamed)
	below.near = next.near
	return asHeading(below, ts, named), named
}

// asHeading turns the context at the end of a line into that of the lines under it.
func asHeading(end context, ts tokens, named []*mention) context {
	below := context{near: named, mood: end.mood, titled: ts.skip(0, 1, unknown|title|boundary) == len(ts)}
	firstNoun := slices.IndexFunc(ts, func(t token) bool { return t.is(noun) })
	switch {
	case slices.ContainsFunc(named, func(m *mention) bool { return !m.object }):
		below.near = slices.DeleteFunc(slices.Clone(end.near), func(m *mention) bool { return m.isUnnamed() && m.end > 0 })
	case firstNoun >= 0: // a list is about the kind that its heading names first
		below.near = remember(named, &mention{kind: ts[firstNoun].kind})
	case len(named) == 0:
		below.near = end.near
	}
	if l := end.label; !l.used && !l.minor {
		below.label = label{claims: l.claims, open: len(l.claims) > 0}
	}
	return below
}

// withRecord puts m in view, in place of its kind's noun and the start of its list.
func withRecord(near []*mention, m *mention) []*mention {
	return remember(slices.DeleteFunc(slices.Clone(near), func(old *mention) bool {
		return old == m.previous || old.id == "" && old.kind == m.kind
	}), m)
}

// splitMarker returns the level of a line, and its text without the marker.
func splitMarker(line string) (level int, text string) {
	text = strings.TrimLeft(line, " \t│├└─")
	margin := line[:len(line)-len(text)]
	indent := len([]rune(margin)) + 3*strings.Count(margin, "\t")
	marker, rest, _ := strings.Cut(text, " ")
	inner, bold := strings.CutPrefix(strings.TrimSuffix(text, ":"), "**")
	switch {
	case marker != "" && strings.Trim(marker, "#") == "":
		return min(len(marker), boldLevel-1), rest
	case slices.Contains([]string{"-", "*", "+", "•", "◦", "–"}, marker),
		len(marker) > 1 && slices.Contains([]string{".", ")"}, strings.TrimLeft(marker, digits)):
		return itemLevel + indent, rest
	case indent > 0:
		return itemLevel + indent, text
	case bold && strings.IndexAny(inner, "*_") == len(inner)-2:
		return boldLevel, text
	case strings.HasPrefix(text, "```") && !strings.Contains(text, "_"):
		return paragraphLevel, ""
	}
	return paragraphLevel, text
}
