package tracker

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"assync/internal/ledger"
)

// readDecisions reads decision records in Nygard's form or MADR's, and those of
// Backlog.md, which are Nygard's with front matter. Each ref starts with scope.
func readDecisions(documents []document, scope string, summary *Summary) []item {
	items := make([]item, len(documents))
	// refs holds each ref by the names that a link may use: file name and number.
	refs := map[string]string{}
	for i, doc := range documents {
		ref := cmp.Or(doc.front.text("id"), decisionRef(doc.stem()))
		if strings.Trim(ref, "0123456789") == "" {
			ref = "ADR-" + ref
		}
		if _, taken := refs[canonicalID(ref)]; taken {
			summary.problem(doc.path, "another record is %s, so this one is %s", ref, wholeNameRef(doc.stem()))
			ref = wholeNameRef(doc.stem())
		}
		refs[canonicalID(ref)], refs[strings.ToLower(path.Base(doc.path))] = scope+ref, scope+ref
		items[i] = readDecision(doc, scope+ref, summary)
	}
	for _, it := range items {
		for i, l := range it.links {
			it.links[i].ref = cmp.Or(refs[strings.ToLower(l.ref)], refs[canonicalID(l.ref)], l.ref)
		}
	}
	return items
}

// decisionRef is a file's name up to the end of its number: ADR-0007 for
// 0007-use-postgres. A name with no number, or with a date, is used whole.
func decisionRef(stem string) string {
	if number := adrNumber().FindStringSubmatch(stem); number != nil && !datedName().MatchString(stem) {
		stem = number[1]
	}
	return wholeNameRef(stem)
}

func wholeNameRef(stem string) string {
	stem = strings.Join(strings.Fields(stem), "-")
	if at := adrWord().FindStringSubmatchIndex(stem); at != nil {
		return stem[:at[2]] + "ADR" + stem[at[3]:]
	}
	return "ADR-" + stem
}

func readDecision(doc document, ref string, summary *Summary) item {
	it := item{place: doc.path, fields: doc.front}
	it.Kind, it.Ref = ledger.Decision, ref
	heading, sections, hasStatus := takeHeader(doc.body, it.fields)
	heading = titlePrefix().ReplaceAllString(heading, "")
	if it.Question = cmp.Or(it.fields.text("title"), heading, doc.stem()); it.Question != heading {
		it.fields.add("heading", heading)
	}
	named, _ := parseDate(datedName().FindString(doc.stem()))
	it.CreatedAt = cmp.Or(it.fields.date("date"), named)
	summary.leaveOutFields(it.fields, "nav_order", "parent")

	for i, s := range sections {
		if key := fold(s.heading); key == "consideredoptions" || key == "optionsconsidered" || key == "options" {
			sections[i].keepOnly(it.takeOptions(s.text))
		}
	}
	decided := slices.IndexFunc(sections, isDecisionSection)
	said := it.setDecisionState(decided >= 0 && !hasStatus, summary)
	// What a record proposes is not an outcome until it is accepted.
	if said == rejected {
		it.Outcome = "Rejected"
	} else if it.State != ledger.Pending && decided >= 0 {
		outcome, rest := cutOutcome(sections[decided].text)
		it.Outcome = outcome
		sections[decided].keepOnly(rest)
	}
	if it.State == ledger.Resolved && it.Outcome == "" {
		it.Outcome = "Accepted"
	}
	it.Rationale = joinSections(sections)
	return it
}

func isDecisionSection(s section) bool { return meaningOf(s.heading, decisionLabel) != "" }

// successorName finds the file or the ref that a text points to.
func successorName(text string) string {
	if match := markdownLink().FindStringSubmatch(text); match != nil {
		return path.Base(match[1])
	}
	if match := successorRef().FindStringSubmatch(text); match != nil {
		return cmp.Or(match[1], "ADR") + "-" + match[2]
	}
	return ""
}

// takeOptions takes a section that is a plain list. One that discusses its
// options stays as it is.
func (it *item) takeOptions(text string) (rest string) {
	for line := range strings.Lines(text) {
		option, _, isItem := cutBullet(line)
		if isItem && option != "" && line == strings.TrimLeft(line, " \t") {
			it.Options = append(it.Options, option)
		} else if option != "" {
			rest = text
		}
	}
	if strings.Contains("\n"+text, "\n#") || len(text) > ledger.MaxText {
		it.Options = nil // Its bullets are about the options that the headings name.
		return text
	}
	return rest
}

// cutOutcome returns MADR's chosen option, or else the text before the first subheading.
func cutOutcome(text string) (outcome, rest string) {
	if match := chosenOption().FindStringSubmatch(text); match != nil {
		return match[1], text
	}
	if at := strings.Index(text, "\n###"); at >= 0 && !strings.HasPrefix(text, "###") {
		return strings.TrimSpace(text[:at]), strings.TrimSpace(text[at:])
	}
	return text, ""
}
