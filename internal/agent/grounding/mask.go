package grounding

import (
	"slices"
	"strings"
)

// maxMask bounds the search for the end of a quotation, and the length of a title.
const maxMask = 600

// quotation returns the quotation that opens at i, if any.
func quotation(line string, i int) string {
	for _, marks := range [...][2]string{{`"`, `"`}, {"“", "”"}, {"„", "“"}, {"«", "»"}, {"「", "」"}, {"~~", "~~"}, {"'", "'"}, {"‘", "'"}} {
		rest, opens := strings.CutPrefix(line[i:min(len(line), i+maxMask)], marks[0])
		if !opens || marks[0] == "'" && i > 0 && line[i-1] != ' ' && line[i-1] != '(' {
			continue
		}
		if end := strings.Index(rest, marks[1]); end >= 0 {
			return line[i : i+len(marks[0])+end+len(marks[1])]
		}
	}
	return ""
}

// isSpeech tells a quotation from a quoted value, as in: the state is "on hold".
func isSpeech(quote string) bool {
	words := strings.TrimFunc(strings.ToLower(quote), func(r rune) bool { return !isWordRune(r) })
	return strings.ContainsAny(words, " 。、") && !lookup(strings.ReplaceAll(words, " ", "-")).is(state)
}

// commandLength returns the length of the shell command that text starts with.
func commandLength(text string, inCode, startsLine bool) int {
	name, rest, _ := strings.Cut(text[:min(len(text), maxSkip)], " ")
	if !inCode && (!startsLine || strings.HasPrefix(rest, "branch")) || !lexicon()[name].is(command) {
		return 0
	}
	command, _, _ := strings.Cut(text, "`")
	return len(command)
}

// addTitle keeps a record's title, so that its words assert nothing.
func (c *checker) addTitle(title string) {
	title = strings.TrimRight(strings.ReplaceAll(title[:min(len(title), maxMask)], "’", "'"), "?.! ")
	if title == "" {
		return
	}
	first := strings.ToLower(title[:wordLength(title)])
	if c.titles[strings.ToLower(title)] = true; !slices.Contains(c.titleLengths[first], len(title)) {
		c.titleLengths[first] = append(c.titleLengths[first], len(title))
	}
}

// titleLength returns the length of the longest title that text starts with.
func (c *checker) titleLength(text string) int {
	longest := 0
	for _, n := range c.titleLengths[strings.ToLower(text[:wordLength(text)])] {
		if n > longest && n <= len(text) && c.titles[strings.ToLower(text[:n])] {
			longest = n
		}
	}
	if longest > 0 && strings.HasPrefix(text[longest:], "?") {
		return longest + 1 // a decision's title is a question; the sentence around it is not
	}
	return longest
}
