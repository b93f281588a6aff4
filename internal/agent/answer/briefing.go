package answer

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"assync/internal/agent/evidence"
	"assync/internal/agent/grounding"
)

const (
	// maxNamedRecords bounds the request when a question holds a pasted log.
	maxNamedRecords = 16
	// maxSubjects is how many records of the last answer a follow-up may be about.
	maxSubjects = 2
	// maxRow bounds a line of a list in bytes, which keeps the request small in any script.
	maxRow = 160
	// maxSearch is the most of a question that is searched for, in characters.
	maxSearch = 500
)

// Briefing is what the model is given to read before it chooses.
type Briefing struct {
	// General is the same for every question, so that a prefix cache keeps it.
	General string
	// Particular is the records that the question names, and the best matches for its words.
	Particular string
}

// Audience says what a briefing is for.
type Audience struct {
	// Attached is text that came with the question.
	Attached []string
	// LastAnswer gives a follow-up in a conversation its subject.
	LastAnswer string
	// SmallModel is true of one that is slow to read and easy to distract.
	SmallModel bool
}

// Briefing reads, all at once, what most questions need.
func (t *Teller) Briefing(ctx context.Context, audience Audience) (Briefing, error) {
	message := strings.Join(append([]string{t.Question}, audience.Attached...), "\n")
	names := t.namedRecords(message)
	particular := t.searches(ctx, message, names)
	if len(names) == 0 {
		names = recordIDs(audience.LastAnswer, maxSubjects)
	}
	for _, name := range names {
		particular = append(particular, Fact{Op: Show, ID: name})
	}
	var general []Fact
	for _, kind := range recordKinds() {
		list := Fact{Op: List, Kind: string(kind)}
		if listed, _ := sizesOf(kind); t.canSearch(kind) {
			list.Filters = []Filter{{"limit", strconv.Itoa(listed)}}
		}
		general = append(general, list)
	}
	// The status comes last because each commit changes it.
	general = append(general, Fact{Op: Status})

	all, err := t.tellAll(ctx, slices.Concat(general, particular), forBriefing())
	if audience.SmallModel {
		for i := range general {
			all[i].lines = t.essentials(all[i])
		}
	}
	briefing := Briefing{General: describe(all[:len(general)]), Particular: describe(all[len(general):])}
	if cause := t.unknownProject(ctx); cause != "" {
		briefing = Briefing{Particular: cause} // another project's records would only mislead
	}
	return briefing, err
}

// essentials is what a small model is given of a general list or the status. Shown
// the first few records of a long list, it would choose among them and not filter.
// So it gets a list only if that is whole or cannot be searched, and the branch only
// if it is asked about.
func (t *Teller) essentials(told Told) []line {
	if told.status != nil && grounding.IsAboutBranch(t.Question) {
		return told.lines[:1]
	}
	if told.list == nil || len(told.list.Records) < told.list.Total && t.canSearch(evidence.Kind(told.Kind)) {
		return nil
	}
	return told.lines[1:]
}

// searches finds the best matches for those words of a message that name nothing
// already. A message that names a record is mostly about that, so it gets fewer.
func (t *Teller) searches(ctx context.Context, message string, names []string) []Fact {
	project := t.project(ctx)
	topic := slices.DeleteFunc(grounding.Topic(shorten(message, maxSearch)), func(word string) bool {
		return word == project || slices.Contains(names, word) && !isGuess(word)
	})
	var facts []Fact
	for _, kind := range recordKinds() {
		_, matches := sizesOf(kind)
		if len(names) > 0 {
			matches /= 2
		}
		if t.canSearch(kind) && len(topic) > 0 && matches > 0 {
			filters := []Filter{{"about", strings.Join(topic, " ")}, {"limit", strconv.Itoa(matches)}}
			facts = append(facts, Fact{Op: List, Kind: string(kind), Filters: filters})
		}
	}
	return facts
}

// isGuess reports whether a name may well be an ordinary word, such as utf-8 or 2026.
func isGuess(name string) bool {
	return evidence.KindOf(name) == "" && strings.ToLower(name) == name && !strings.Contains(name, "#")
}

// sizesOf says how many records of a kind are listed, and how many matches are
// read. They are few because a local model reads about 100 tokens a second.
func sizesOf(kind evidence.Kind) (listed, matches int) {
	switch kind {
	case evidence.Mission:
		return 8, 4
	case evidence.Decision:
		return 4, 3
	default:
		return 3, 1
	}
}

func (t *Teller) canSearch(kind evidence.Kind) bool {
	tool, _ := t.Ledger.Tool(toolsOf(kind).list)
	return tool.Argument("about") != ""
}

// looseName matches a ref, such as SHOP-63, gh#915 or bd-a1f.2, or the start of an id.
var looseName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:\b[a-z][a-z0-9_-]*[-#]|#)[a-z]*\d[a-z0-9]*(?:\.\d+)*|\b[0-9a-f]{4,12}\b`)
})

func recordIDs(text string, most int) []string {
	ids := slices.DeleteFunc(evidence.IDs(text), func(id string) bool { return evidence.KindOf(id) == evidence.Project })
	return ids[:min(len(ids), most)]
}

// namedRecords returns the ids, refs and short ids in a message.
func (t *Teller) namedRecords(message string) []string {
	names := recordIDs(message, maxNamedRecords)
	// Only a server that searches is likely to know refs and short ids.
	if t.canSearch(evidence.Mission) && strings.ContainsAny(message, "0123456789") {
		for _, name := range looseName().FindAllString(shorten(message, maxSearch), maxNamedRecords) {
			isInID := slices.ContainsFunc(names, func(id string) bool { return strings.Contains(id, name) })
			if !isInID && strings.ContainsAny(name, "0123456789") {
				names = append(names, name)
			}
		}
	}
	return names[:min(len(names), maxNamedRecords)]
}

// describe lays out facts for the model, with no padding, which would cost tokens.
func describe(all []Told) string {
	var blocks []string
	for _, told := range all {
		isRanking := slices.ContainsFunc(told.Filters, func(filter Filter) bool { return filter.Name == "about" })
		failed := len(told.lines) == 0 && told.cause != ""
		wasGuess := told.Op == Show && isGuess(told.ID)
		switch {
		case isRanking && len(told.lines) > 0:
			told.lines = told.lines[1:] // the sentence above the records tells the model nothing
		case failed && !wasGuess:
			told.lines = []line{{text: strings.TrimSpace(told.ID + " " + told.Kind + " Error. " + told.cause)}}
		}
		for _, l := range told.lines {
			row := strings.Join(strings.Fields(layOut([]line{l})), " ")
			if told.Op == List && len(row) > maxRow {
				row = strings.ToValidUTF8(row[:maxRow], "") + "…"
			}
			blocks = append(blocks, strings.Repeat(" ", max(l.depth-1, 0)*2)+row)
		}
	}
	return strings.Join(blocks, "\n")
}
