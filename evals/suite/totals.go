package suite

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// Code's own lines.
	totalLine   = regexp.MustCompile(`(?i)^(?:\w+: |In \S+, )?there (?:are|is) (\d+|no) (?:.* were (created|closed|updated):$)?`)
	groupLine   = regexp.MustCompile(`^ +(.+?) {2,}(\d+)$`)
	lacking     = regexp.MustCompile(`^(?:nobody|no (?:label|priority|date))$`)
	countsLine  = regexp.MustCompile(`^ *(Mission|Handoff|Decision)s {2,}(\d.*)$`)
	verdictLine = regexp.MustCompile(`^(Yes|No): (\S+) is `)

	// A sentence of writing such as "3 missions are blocked." or "There are no pending handoffs."
	plainTotal = regexp.MustCompile(`(?im)(?:^|[.!?] )(?:there (?:are|is) )?(\d[\d,]*|no|one|two|three|four|five|six|seven|eight|nine|ten) ` +
		`(?:(\w+) )?(mission|handoff|decision)s?(?: (?:are|is) (\w+))?(?:[.:]|$)`)
	// anyTotal finds what is left, which can be counted and not checked.
	anyTotal = regexp.MustCompile(`(?i)(?:^|\s)\d[\d,]* (?:\w+ ){0,2}(?:more|children|(?:mission|handoff|decision|record|task|bug|issue|ticket)s?)\b`)
)

// tally is the outcome of working out an answer's totals again.
type tally struct {
	checked, unchecked int
	wrong              []string
}

func (t *tally) check(line, printed string, total int) {
	if t.checked++; !number(total).MatchString(printed) {
		t.wrong = append(t.wrong, fmt.Sprintf("says %q, but there are %d", strings.Join(strings.Fields(line), " "), total))
	}
}

// totals holds each total and each verdict of an answer to the export.
func (f *Fixture) totals(a Answer, r reading, question string) (t tally) {
	for _, fact := range a.Facts {
		words := wordPattern.FindAllString(strings.ToLower(fact.Query), -1)
		if verdict := verdictLine.FindStringSubmatch(fact.Text); verdict != nil && fact.Total == nil {
			f.checkVerdict(&t, verdict, words)
		}
		s, err := f.newSelector(cmp.Or(fact.Kind, "mission"), cmp.Or(a.ProjectID, f.project()), words)
		f.checkLines(&t, fact, s, err == nil)
	}
	f.checkWriting(&t, r.words, question+" "+r.text)
	return t
}

func (f *Fixture) checkVerdict(t *tally, verdict, query []string) {
	id, _ := f.resolve(verdict[2]) // An unknown record has no kind, and so no selector.
	s, err := f.newSelector(f.byID[id].Get("kind").Str, allProjects, query)
	if err == nil && slices.Contains(f.selected(s), id) != (verdict[1] == "Yes") {
		t.wrong = append(t.wrong, fmt.Sprintf("says %s to %q", verdict[1], strings.Join(query, " ")))
	}
}

// checkLines goes through what code printed for one query, whose selector may not be known.
func (f *Fixture) checkLines(t *tally, fact Fact, s selector, known bool) {
	for line := range strings.SplitSeq(fact.Text, "\n") {
		total, group, counts := totalLine.FindStringSubmatch(line), groupLine.FindStringSubmatch(line), countsLine.FindStringSubmatch(line)
		isTotal, isGroup := total != nil && fact.Total != nil, group != nil && len(fact.Groups) > 0
		switch {
		case (isTotal || isGroup || counts != nil) && !known:
			t.unchecked++
		case isTotal:
			t.check(line, total[1], len(f.selected(s)))
			s.by = cmp.Or(total[2], s.by)
		case isGroup:
			t.check(line, group[2], f.groups(s)[lacking.ReplaceAllString(nameKey(group[1]), none)])
		case counts != nil:
			totals := f.groups(selector{kind: strings.ToLower(counts[1]), project: s.project, by: "state"})
			for part := range strings.SplitSeq(counts[2], ", ") {
				count, state, _ := strings.Cut(part, " ")
				t.check(part, count, totals[state])
			}
		case strings.HasPrefix(line, "project_"): // It heads its part of the status of all projects.
			s.project = strings.Fields(line)[0]
		default:
			t.unchecked += len(anyTotal.FindAllString(line, -1))
		}
	}
}

// checkWriting accepts the total of the first project, or of another that the context names.
func (f *Fixture) checkWriting(t *tally, words, context string) {
	rest := plainTotal.ReplaceAllStringFunc(words, func(sentence string) string {
		match := plainTotal.FindStringSubmatch(sentence)
		s, err := f.parseSelector(match[3] + " " + match[2] + " " + match[4])
		if err != nil {
			return sentence
		}
		total := len(f.selected(s))
		for _, s.project = range f.projectsNamed(context) {
			if other := len(f.selected(s)); number(other).MatchString(match[1]) {
				total = other
			}
		}
		t.check(strings.Trim(sentence, ".!?: "), match[1], total)
		return "\n"
	})
	t.unchecked += len(anyTotal.FindAllString(rest, -1))
}
