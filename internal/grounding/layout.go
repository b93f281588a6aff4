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
	level int
	context
}

func (c *checker) readLines(answer string) {
	stack := []heading{{}}
	for line := range strings.Lines(answer) {
		level, text := splitMarker(strings.TrimRight(line, " \t\r\n"))
		ts := c.scan(text)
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
		if level <= paragraphLevel && !ts.at(ts.skip(0, 1, number|stop|noun)).is(name) {
			above.label = label{}
		}
		if text[0] == '>' {
			above.mood |= condition // a quotation
		}
		below, named := c.readLine(ts, above)
		if len(named) == 0 && level < itemLevel && ts.has(field|pronoun) {
			below.near = parent.near
		}
		for _, m := range named {
			parent.near = withRecord(parent.near, m)
		}
		stack = append(stack, heading{level, below})
	}
}

// readLine returns what the lines under a line take from it, and the ids in it
// that later lines may go on about.
func (c *checker) readLine(ts tokens, above context) (below context, named []*mention) {
	c.line++
	current := context{near: above.near, label: above.label, mood: above.mood}
	isOwn := func(m *mention) bool { return m.line == c.line }
	for start, end := 0, 0; start < len(ts); start = end + 1 {
		for end = start; !ts.at(end).is(stop | edge); {
			end++
		}
		s := sentence{checker: c, ts: ts[start:end], context: current}
		if ts.at(end).is(query) || ts[start].is(verb) && ts.at(start+1).is(id|pronoun) {
			s.mood |= condition
		}
		s.read()
		if len(s.ts) > 0 {
			below = s.context
			below.mood |= s.seen & modal
		}
		if ts.at(end).is(stop) {
			below.mood = above.mood
		}
		current = context{near: slices.DeleteFunc(slices.Clone(s.near), func(m *mention) bool { return m.id != "" && !isOwn(m) }), last: s.last, mood: above.mood}
		if next := ts[min(end+1, len(ts)):]; next.at(0).is(pronoun) && next.at(1).is(be) && next.at(2).is(name|colon) && !s.label.used || s.ts.skip(0, 1, number) == len(s.ts) {
			current.label = s.label // "Two are blocked. They are …"
			current.label.open = false
		}
	}
	named = slices.DeleteFunc(slices.Clone(current.near), func(m *mention) bool { return !isOwn(m) })
	if below.near = named; !slices.ContainsFunc(named, func(m *mention) bool { return !m.object }) {
		// A list is about the kind that its heading names first.
		if i := slices.IndexFunc(ts, func(t token) bool { return t.is(noun) }); i >= 0 {
			below.near = remember(below.near, &mention{kind: ts[i].kind})
		} else if len(named) == 0 {
			below.near = current.near
		}
	}
	if below.label.used || below.label.minor {
		below.label = label{}
	}
	below.label.open, below.label.stray = len(below.label.claims) > 0, false
	return below, named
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
		return itemLevel + indent, strings.TrimPrefix(strings.TrimPrefix(rest, "[x] "), "[ ] ")
	case indent > 0:
		return itemLevel + indent, text
	case bold && strings.IndexAny(inner, "*_") == len(inner)-2:
		return boldLevel, text
	case strings.HasPrefix(text, "```") && !strings.Contains(text, "_"):
		return paragraphLevel, ""
	}
	return paragraphLevel, text
}
