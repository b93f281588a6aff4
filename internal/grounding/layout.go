package grounding

import (
	"slices"
	"strings"

	"assync/internal/evidence"
)

// scope is what a line takes from the headings, lead-ins and bullets above it,
// and what it passes to the lines below.
type scope struct {
	level       int
	bare        bool // it is an item without a bullet
	conditional bool
	inherited   []claim       // labels for the first record of the line
	unclaimed   bool          // no record has come yet
	implied     evidence.Kind // the one kind that the line above speaks of
	recent      []*group      // what "it" or "Status:" may refer to

	kinds    []evidence.Kind // the line's nouns
	last     *mention        // the line's last record
	own      []*group        // the line's groups
	labels   []claim         // for its children
	children []*group        // what the children read so far may refer to
}

func (sc *scope) noteKind(kind evidence.Kind) {
	if !slices.Contains(sc.kinds, kind) {
		sc.kinds = append(sc.kinds, kind)
	}
}

// withImplied adds the record that a list is about, if the item does not name
// it: under "Handoffs", "for mission_x: completed" is the handoff's state.
func (sc *scope) withImplied(groups []*group) []*group {
	if sc.implied == "" || len(groups) == 0 || slices.ContainsFunc(groups, func(g *group) bool { return g.kind == sc.implied }) {
		return groups
	}
	return append(groups, &group{kind: sc.implied})
}

func (sc *scope) child(level int) *scope {
	child := &scope{
		level: level, conditional: sc.conditional,
		inherited: sc.labels, unclaimed: true, implied: sc.implied, recent: sc.children,
	}
	if len(sc.kinds) == 1 && !slices.ContainsFunc(sc.own, func(g *group) bool { return len(g.members) > 0 && !g.object }) {
		child.implied = sc.kinds[0]
	} else if len(sc.own) > 0 {
		child.implied = ""
	}
	return child
}

// Levels order the lines of a document: "#" is 1, and a line is the child of
// the nearest line above with a lower level.
const (
	boldLevel      = 7
	paragraphLevel = 8
	itemLevel      = 9
)

// splitMarker returns the level of a line, and its text without the marker.
func splitMarker(line string) (level int, text string) {
	text = strings.TrimLeft(line, " \t")
	indent := len(line) - len(text) + 3*strings.Count(line[:len(line)-len(text)], "\t")
	marker, rest, _ := strings.Cut(text, " ")
	switch {
	case marker != "" && strings.Trim(marker, "#") == "":
		return min(len(marker), boldLevel-1), rest
	case slices.Contains([]string{"-", "*", "+", "•", "◦", "–"}, marker),
		len(marker) > 1 && slices.Contains([]string{".", ")"}, strings.TrimLeft(marker, digits)):
		return itemLevel + indent, strings.TrimPrefix(strings.TrimPrefix(rest, "[x] "), "[ ] ")
	case indent > 0:
		return itemLevel + indent, text
	case isBoldHeading(text):
		return boldLevel, text
	}
	return paragraphLevel, text
}

func isBoldHeading(text string) bool {
	inner, opens := strings.CutPrefix(text, "**")
	inner, closes := strings.CutSuffix(strings.TrimSuffix(inner, ":"), "**")
	return opens && closes && !strings.ContainsAny(inner, "*_")
}

func (c *checker) readLines(answer string) {
	stack := []*scope{{}}
	lines := strings.Split(answer, "\n")
	for i := 0; i < len(lines); i++ {
		level, text := splitMarker(strings.TrimRight(lines[i], " \t\r"))
		if text == "" || strings.HasPrefix(text, "```") && !strings.Contains(text, "_") {
			continue
		}
		rows := tableRows(lines[i:])
		ts := c.scan(text, false)
		top := stack[len(stack)-1]
		bare := level == paragraphLevel && (rows > 0 || top.takesBareItem(ts))
		if bare {
			level = itemLevel
		}
		for stack[len(stack)-1].level >= level {
			stack = stack[:len(stack)-1]
		}
		parent := stack[len(stack)-1]
		if rows > 0 {
			c.readTable(lines[i:i+rows], parent)
			i += rows - 1
			continue
		}
		sc := parent.child(level)
		if sc.bare = bare; level <= paragraphLevel && !startsWithName(ts) {
			sc.inherited = nil
		}
		sc.conditional = sc.conditional || text[0] == '>' // a quotation
		c.readLine(ts, sc)
		parent.children = sc.recent
		stack = append(stack, sc)
	}
}

// takesBareItem reports whether a line without a bullet is an item of the list
// that sc leads into or belongs to.
func (sc *scope) takesBareItem(ts tokens) bool {
	return len(ts) > 0 && ts[0].is(id) && (sc.level == paragraphLevel && len(sc.labels) > 0 || sc.level == itemLevel && sc.bare)
}

func startsWithName(ts tokens) bool { return ts.at(ts.skip(0, 1, number|stop|noun)).is(name) }

// readLine reads the sentences of a line, and leaves in sc what its children
// take from it.
func (c *checker) readLine(ts tokens, sc *scope) {
	plain := ts.skip(0, 1, noun|link|number|boundary|title) == len(ts)
	inherited := sc.conditional
	for start, end := 0, 0; start < len(ts); start = end + 1 {
		end = start + sentenceLength(ts[start:])
		s := sentence{checker: c, ts: ts[start:end], scope: sc, first: start == 0}
		s.conditional = inherited || ts.at(end).is(query)
		s.read()
		sc.conditional = inherited || (s.conditional || s.modal) && end == len(ts)
		if sc.labels = s.heading; s.closed || s.latest != nil && !s.latest.object {
			sc.labels = nil
		}
		for _, g := range s.groups {
			g.hedged = false // a later "it is …" asserts again
			sc.own = supersede(sc.own, g)
			sc.recent = supersede(sc.recent, g)
		}
	}
	if plain {
		sc.labels = sc.inherited // "Missions" under "Completed"
	}
	if sc.children = sc.own; len(sc.own) == 0 && sc.level < itemLevel && ts.has(field|pronoun) {
		sc.children = sc.recent
	}
}

// sentenceLength runs on past a semicolon in brackets.
func sentenceLength(ts tokens) int {
	bracketed := false
	for i := range ts {
		if ts[i].is(stop) && (!bracketed || ts[i].text != ";") {
			return i
		}
		bracketed = ts[i].is(opening) || bracketed && !ts[i].is(closing)
	}
	return len(ts)
}

// supersede adds g in place of any earlier group of its kind. A bare noun does
// not displace ids, since it often refers to them.
func supersede(groups []*group, g *group) []*group {
	i := slices.IndexFunc(groups, func(old *group) bool { return old.kind == g.kind })
	if i < 0 {
		return append(slices.Clip(groups), g)
	}
	if len(groups[i].members) > 0 && !groups[i].stated && (len(g.members) == 0 || g.isReference() && !groups[i].isReference()) {
		return groups
	}
	return append(slices.Delete(slices.Clone(groups), i, i+1), g)
}
