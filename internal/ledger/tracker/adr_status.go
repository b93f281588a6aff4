package tracker

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"assync/internal/ledger"
)

// A record's status is found by one rule. A label is a heading, a line or a table's cell
// that starts with a word for "status", and its value is the text that follows it. Of
// several labels, the first of those under the fewest headings counts, so the status of
// an option does not pass for the record's. The date and the successor are found alike.

// label is one such label. Its value ends before the passage with the index end.
type label struct {
	value      string
	depth      int
	start, end int
}

// takeHeader splits a record into its title and its sections. It moves the status, the
// date and the successor to f, and reports whether there is a label for a status.
func takeHeader(body string, f *fields) (title string, rest []section, hasStatus bool) {
	body = withHashHeadings(body)
	all, lines := passages(body), strings.Split(body, "\n")
	labels, taken := findLabels(all), map[int]bool{}
	for _, m := range []meaning{statusLabel, dateLabel, successorLabel} {
		l, found := labels[m]
		// Front matter outranks a label, unless that is in the record's head and may add to it.
		if !found || l.depth > 1 && f.has(string(m)) {
			continue
		}
		f.add(string(m), l.value)
		// A line that also says other things stays in the text.
		if l.depth <= 1 && len(cells(all[l.start].text)) <= 2 {
			for _, p := range all[l.start:l.end] {
				taken[p.line] = true
			}
		}
	}
	var kept []string
	for i, line := range lines {
		if !taken[i] {
			kept = append(kept, line)
		}
	}
	rest = splitSections(strings.Join(kept, "\n"))
	for line := range strings.Lines(rest[0].text) {
		if heading, ok := cutHeading(line, "#"); ok {
			title, rest[0].text = heading, strings.TrimSpace(strings.Replace(rest[0].text, line, "", 1))
			break
		}
	}
	_, hasStatus = labels[statusLabel]
	return title, rest, hasStatus
}

func findLabels(all []passage) map[meaning]label {
	labels, depth := map[meaning]label{}, 1
	for i, p := range all {
		under := depth
		if p.heading > 0 {
			under, depth = min(depth, max(1, p.heading-1)), p.heading
		}
		row := cells(p.text)
		for column, cell := range row {
			match := labelled().FindStringSubmatch(cell)
			if match == nil {
				continue
			}
			m := meaningOf(match[1], statusLabel, dateLabel, successorLabel)
			if best, found := labels[m]; m == "" || found && best.depth <= under {
				continue
			}
			if l, ok := readLabel(all, i, column, match[2]); ok {
				l.depth = under
				labels[m] = l
			}
		}
	}
	return labels
}

// readLabel finds the value: after the label, in the cell beside or below it, or in the lines below.
func readLabel(all []passage, at, column int, rest string) (l label, ok bool) {
	l = label{value: strings.Trim(rest, " \t*_"), start: at, end: at + 1}
	row := cells(all[at].text)
	isRow := func(i int) bool { return i < len(all) && all[i].continues && strings.Contains(all[i].text, "|") }
	isHead := isRow(at+1) && strings.Trim(all[at+1].text, "|-: ") == ""
	hasOneRow := isHead && isRow(at+2) && !isRow(at+3)
	switch {
	case l.value != "":
	case column+1 < len(row) && (!isHead || len(row) == 2 && (!hasOneRow || verdict(row[1]) != "")):
		l.value = strings.Trim(row[column+1], "*_")
	case hasOneRow && column < len(cells(all[at+2].text)):
		l.value, l.end = cells(all[at+2].text)[column], at
	case isHead:
		return l, false // A table of several rows is about several things.
	default:
		var value strings.Builder
		// All of a section is the value of its heading. Other labels have one line, or a list of boxes.
		for ; l.end < len(all) && all[l.end].heading == 0; l.end++ {
			next := all[l.end]
			if l.end > at+1 && all[at].heading == 0 && !checkBox().MatchString(next.text) {
				break
			}
			if !next.continues {
				value.WriteString("\n")
			}
			value.WriteString("\n" + next.text)
		}
		l.value = value.String()
	}
	return l, true
}

// cells splits a line at the bars of a table, or at the dots that set facts side by side.
func cells(line string) []string {
	const most = 32
	row := strings.SplitN(strings.ReplaceAll(strings.Trim(line, "| "), " · ", "|"), "|", most)
	for i := range row {
		row[i] = strings.TrimSpace(row[i])
	}
	return row
}

// statements returns the lines of a status that stand: not what is struck out, nor an empty
// box, nor the middle of a sentence. "Proposed → Accepted" is its last step.
func statements(status string) (lines []string) {
	previous := ""
	for line := range strings.Lines(struckOut().ReplaceAllString(status, "")) {
		first, _ := utf8.DecodeRuneInString(line)
		isMidSentence := unicode.IsLower(first) && len(words(previous)) > 3
		previous = line
		if _, ticked, found := strings.Cut(strings.ReplaceAll(line, "[X]", "[x]"), "[x]"); found {
			line = ticked
		} else if strings.Contains(line, "[ ]") {
			continue
		}
		for _, step := range strings.Split(strings.ReplaceAll(line, "->", "→"), "→")[1:] {
			if verdict(step) != "" {
				line = step
			}
		}
		if line = statusPrefix().ReplaceAllString(line, ""); len(words(line)) > 0 && !isMidSentence {
			lines = append(lines, line)
		}
	}
	return lines
}

// setDecisionState goes by the first statement of the status. A later one outranks it if
// it names a successor, as adr-tools writes, or if it is dated and settles a proposal.
func (it *item) setDecisionState(isSilent bool, summary *Summary) (said meaning) {
	whole := paragraphs(it.fields.take("status")...)
	for _, successor := range it.fields.take("superseded by") {
		if successorName(successor) != "" {
			whole = paragraphs(whole, "Superseded by "+successor)
		} else {
			it.fields.add("superseded by", successor)
		}
	}
	for i, line := range statements(whole) {
		if i == 0 || namesSuccessor(line) || said == proposed && someYear().MatchString(line) && len(words(line)) <= 3 {
			said = cmp.Or(verdict(line), said)
			if name := successorName(line); verdict(line) == superseded && name != "" {
				it.addLinks(supersededBy, name)
			}
		}
	}
	state := ledger.Pending
	switch {
	case slices.Contains([]meaning{accepted, rejected}, said), whole == "" && isSilent: // MADR's status is optional.
		state = ledger.Resolved
	case said == superseded:
		state = ledger.Superseded
	case said == "":
		summary.problem(it.place, "the status %q is unknown, and is read as %s", ledger.Brief(whole), state)
	}
	it.setState(state, whole)
	return said
}
