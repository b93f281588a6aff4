package tracker

import (
	"strings"
	"unicode"
)

// section is a second-level heading and its text. The first has no heading.
type section struct{ heading, text string }

func (s section) String() string {
	if s.heading == "" {
		return s.text
	}
	return paragraphs("## "+s.heading, s.text)
}

// keepOnly replaces the text with the part of it that no field has taken. If that is
// empty, the heading goes too.
func (s *section) keepOnly(rest string) {
	if s.text = rest; rest == "" {
		s.heading = ""
	}
}

func joinSections(sections []section) string {
	texts := make([]string, len(sections))
	for i, s := range sections {
		texts[i] = s.String()
	}
	return paragraphs(texts...)
}

// cutHeading returns the text of a line that is a heading with this mark.
func cutHeading(line, mark string) (heading string, ok bool) {
	rest, marked := strings.CutPrefix(line, mark)
	return strings.TrimSpace(rest), marked && strings.IndexFunc(rest, unicode.IsSpace) == 0
}

// withHashHeadings rewrites each underlined heading as one that starts with #. Only a
// first heading can be the title. It is not for Backlog.md's tasks, in which a line of
// dashes opens a comment.
func withHashHeadings(text string) string {
	lines := strings.Split(text, "\n")
	// Beside headings that start with ##, three dashes are meant as a rule.
	hasHashes := strings.Contains("\n"+text, "\n## ")
	isUnderlined := func(i int) bool {
		startsParagraph := i == 0 || strings.TrimSpace(lines[i-1]) == ""
		isRule := hasHashes && strings.TrimSpace(lines[i+1]) == "---"
		return startsParagraph && !isRule && underline().MatchString(lines[i+1])
	}
	fence, titled := "", false
	for i := range len(lines) - 1 {
		if fence = fenceAfter(lines[i], fence); fence != "" {
			continue
		}
		if isUnderlined(i) && headingText().MatchString(lines[i]) {
			mark := "## "
			if !titled && strings.Contains(lines[i+1], "=") {
				mark = "# "
			}
			lines[i], lines[i+1] = mark+strings.TrimSpace(lines[i]), ""
		}
		titled = titled || strings.HasPrefix(lines[i], "#")
	}
	return strings.Join(lines, "\n")
}

// splitSections cuts a text at its second-level headings. A heading does not
// count inside a code fence, or between a pair of Backlog.md's markers, such as
// <!-- SECTION:NOTES:BEGIN --> and <!-- SECTION:NOTES:END -->. Those are dropped.
func splitSections(text string) []section {
	lines := strings.Split(text, "\n")
	lastEnd := map[string]int{}
	for i, line := range lines {
		if name, edge := parseMarker(line); edge == "END" {
			lastEnd[name] = i
		}
	}
	var (
		sections              []section
		body                  []string
		heading, block, fence string
	)
	flush := func() {
		sections = append(sections, section{heading, strings.TrimSpace(strings.Join(body, "\n"))})
		body = nil
	}
	for i, line := range lines {
		name, edge := parseMarker(line)
		next, isHeading := cutHeading(line, "##")
		switch {
		case block != "" && name == block && edge == "END":
			block = ""
		case block != "":
			body = append(body, line)
		case fence == "" && name != "":
			if edge == "BEGIN" && lastEnd[name] > i {
				block = name
			}
		case fence == "" && isHeading:
			flush()
			heading = next
		default:
			fence = fenceAfter(line, fence)
			body = append(body, line)
		}
	}
	flush()
	return sections
}

func parseMarker(line string) (name, edge string) {
	if line = strings.TrimSpace(line); !strings.HasPrefix(line, "<!-- ") {
		return "", ""
	}
	if match := blockMarker().FindStringSubmatch(line); match != nil {
		return match[1], match[2]
	}
	return "", ""
}

// fenceAfter returns the code fence that is open after this line, if any.
func fenceAfter(line, open string) string {
	line = strings.TrimSpace(line)
	fence := line[:len(line)-len(strings.TrimLeft(line, "`~"))]
	switch {
	case open == "" && len(fence) >= 3 && !strings.Contains(line[len(fence):], "`"):
		return fence
	case open != "" && line == fence && strings.HasPrefix(fence, open):
		return ""
	}
	return open
}

type listItem struct {
	text            string
	hasBox, checked bool
}

// parseListItem takes the bullet, the check box and Backlog.md's #N off a line.
// If the line has no bullet, it is all text.
func parseListItem(line string) (entry listItem, ok bool) {
	match := listMarker().FindStringSubmatch(line)
	if match == nil {
		return listItem{text: strings.TrimSpace(line)}, false
	}
	box := match[1]
	return listItem{text: strings.TrimSpace(line[len(match[0]):]), hasBox: box != "", checked: strings.EqualFold(box, "x")}, true
}

// takeCriteria makes criteria of the check boxes under "Acceptance Criteria",
// and returns all other text.
func (it *item) takeCriteria(sections []section) string {
	for i, s := range sections {
		if fold(s.heading) == "acceptancecriteria" {
			sections[i].keepOnly(it.takeCheckBoxes(s.text))
		}
	}
	return joinSections(sections)
}

func (it *item) takeCheckBoxes(text string) (rest string) {
	var others strings.Builder
	for line := range strings.Lines(text) {
		if entry, _ := parseListItem(line); entry.hasBox && entry.text != "" {
			it.addCriterion(entry.text, entry.checked)
		} else {
			others.WriteString(line)
		}
	}
	return strings.TrimSpace(others.String())
}
