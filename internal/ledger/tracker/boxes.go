package tracker

import (
	"cmp"
	"strings"
	"unicode"

	"assync/internal/ledger"
	"assync/internal/shared/secret"
)

// box is a check box, with the text that belongs to it.
type box struct {
	mark, text, section string
	line                string
	optional            bool
	// parent is the index of the box that it is indented under, or -1.
	parent, indent int
	details        []string
}

// findBoxes gives each box the lines that are indented under it.
func findBoxes(document string) (boxes []box) {
	document = strings.ReplaceAll(document, "\u00a0", " ") // Text from a web page has no-break spaces.
	lines := strings.Split(document, "\n")
	section, current, wraps := "", -1, false
	for _, p := range passages(document) {
		line := strings.ReplaceAll(lines[p.line], "\t", "    ")
		indent := len(line) - len(strings.TrimLeft(line, " "))
		match := checkBox().FindStringSubmatch(p.text)
		if wraps = wraps && p.continues && match == nil && len(boxes[current].text) < ledger.MaxText; wraps {
			boxes[current].text += " " + p.text
			continue
		}
		for current >= 0 && (boxes[current].indent >= indent || p.heading > 0) {
			current = boxes[current].parent
		}
		switch {
		case match != nil:
			boxes = append(boxes, box{line: line, mark: match[1], optional: match[2] != "", text: strings.TrimSpace(match[3]), section: section, parent: current, indent: indent})
			current, wraps = len(boxes)-1, true
		case p.heading > 0:
			section = p.text
		case current >= 0:
			boxes[current].details = append(boxes[current].details, strings.TrimSpace(line))
		}
	}
	return boxes
}

// boxes makes a mission of each box. Its ref is its number, or else its first words.
func (c checklist) boxes(document string) (items []item) {
	taken := map[string]int{}
	isTaken := func(number string) bool { return taken[ledger.RefKey(c.name+"/"+number)] > 0 }
	for _, b := range findBoxes(document) {
		parts := boxText().FindStringSubmatch(strings.ReplaceAll(b.text, "**", ""))
		number, tags, title := strings.TrimRight(parts[1], "."), parts[2], cmp.Or(parts[3], b.text)
		if isTaken(number) {
			number = ""
		}
		it := c.mission(freeRef(c.name+"/"+cmp.Or(number, slug(title)), taken), title)
		it.Goal, it.State, it.line = strings.Join(b.details, "\n"), b.state(title), b.line
		it.fields.add("section", b.section)
		it.addLabels(strings.FieldsFunc(strings.ReplaceAll(tags, "[P]", "[parallel]"), func(r rune) bool { return strings.ContainsRune("[] ", r) })...)
		if b.optional {
			it.addLabels("optional")
		}
		// Kiro writes 2.1 under 2, with or without an indent.
		if dot := strings.LastIndex(number, "."); b.parent >= 0 {
			it.addLinks(childOf, items[b.parent].Ref)
		} else if dot > 0 && isTaken(number[:dot]) {
			it.addLinks(childOf, c.name+"/"+number[:dot])
		}
		items = append(items, it)
	}
	for i, it := range items {
		for _, number := range strings.FieldsFunc(boxDependencies().FindString(it.Title), isNoPartOfWord) {
			if ref := c.name + "/" + number; number[0] == 'T' && isTaken(number) && ref != it.Ref {
				items[i].addLinks(dependsOn, ref)
			}
		}
	}
	return items
}

// state takes any mark but a tick to mean that work has begun, as Kiro's [-] does.
func (b box) state(title string) ledger.State {
	switch {
	case strings.EqualFold(b.mark, "x"):
		return ledger.Completed
	case strings.HasPrefix(title, "~~"), strings.HasPrefix(b.text, "~~"):
		return ledger.Cancelled
	case strings.TrimSpace(b.mark) == "":
		return ledger.Planned
	}
	return ledger.Active
}

func isNoPartOfWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// slug is the first words of a title, so it stays the same when a remark is added.
func slug(title string) string {
	const mostWords, mostLetters = 4, 32
	all := strings.FieldsFunc(strings.ToLower(secret.Hide(title)), isNoPartOfWord)
	letters := []rune(strings.Join(all[:min(len(all), mostWords)], "-"))
	return cmp.Or(strings.TrimRight(string(letters[:min(len(letters), mostLetters)]), "-"), "box")
}
