package tracker

import (
	"strings"
	"unicode"
)

// section is a second-level heading and its text. The first has no heading.
type section struct{ heading, text string }

func newSection(heading string, lines []string) section {
	return section{heading, strings.TrimSpace(strings.Join(lines, "\n"))}
}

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
func splitSections(text string) (sections []section) {
	lines := strings.Split(text, "\n")
	lastAt := map[string]int{}
	for i, line := range lines {
		lastAt[strings.TrimSpace(line)] = i
	}
	var heading, blockEnd, fence string
	var body []string
	for i, line := range lines {
		bare := strings.TrimSpace(line)
		next, isHeading := cutHeading(line, "##")
		switch {
		case blockEnd != "" && bare == blockEnd:
			blockEnd = ""
		case blockEnd != "":
			body = append(body, line)
		case fence == "" && blockMarker().MatchString(bare):
			if start, begins := strings.CutSuffix(bare, "BEGIN -->"); begins && lastAt[start+"END -->"] > i {
				blockEnd = start + "END -->"
			}
		case fence == "" && isHeading:
			sections = append(sections, newSection(heading, body))
			heading, body = next, nil
		default:
			fence = fenceAfter(line, fence)
			body = append(body, line)
		}
	}
	return append(sections, newSection(heading, body))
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

// cutBullet takes the bullet, the check box and Backlog.md's #N off a line. mark is
// what stands in the box, if there is one.
func cutBullet(line string) (text, mark string, isItem bool) {
	if match := listMarker().FindStringSubmatch(line); match != nil {
		return strings.TrimSpace(line[len(match[0]):]), match[1], true
	}
	return strings.TrimSpace(line), "", false
}

// takeCriteria makes criteria of the check boxes under "Acceptance Criteria",
// and returns all other text.
func (it *item) takeCriteria(sections []section) string {
	for i, s := range sections {
		if fold(s.heading) != "acceptancecriteria" {
			continue
		}
		var others strings.Builder
		for line := range strings.Lines(s.text) {
			if text, mark, _ := cutBullet(line); mark != "" && text != "" {
				it.addCriteria(line)
			} else {
				others.WriteString(line)
			}
		}
		sections[i].keepOnly(strings.TrimSpace(others.String()))
	}
	return joinSections(sections)
}
