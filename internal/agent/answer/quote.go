package answer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"assync/internal/agent/adapter"
	"assync/internal/query"
	"assync/internal/query/search"
	"assync/internal/shared/termtext"
)

// maxPassage is the most characters of one passage that are quoted.
const maxPassage = 600

// lastWord is the weight of a passage that says how a record ended, or why it is held up.
const lastWord = 3

// reasonWords mark a passage that gives a reason.
const reasonWords = "because since due instead rather reason avoid allow cause why unnecessary abandoned already duplicate superseded retired benefit"

// passage is a paragraph of a record, and the heading, field or comment that it is from.
type passage struct {
	text, source string
	// weight is how likely its place is to hold an answer.
	weight, score float64
}

func (w *telling) quote(ctx context.Context) error {
	r, err := w.record(ctx, false)
	if err != nil {
		return err
	}
	w.heading(r)
	passages := passagesOf(r)
	if len(passages) == 0 {
		return &adapter.Refusal{Cause: "The record holds no text beyond its title."}
	}
	rank(passages, search.About(cmp.Or(strings.Join(w.q.Words, " "), w.Question)), r.Title)
	best := passages[:1]
	if len(passages) > 1 && (passages[1].score >= 0.55*passages[0].score || passages[1].weight == lastWord) {
		best = passages[:2]
	}
	w.Indented(func() {
		if !slices.ContainsFunc(best, func(p passage) bool { return p.source == "Outcome" }) { // A reason means little without what it is for.
			w.Field("Outcome", excerpt(strings.Join(r.Field("outcome"), "\n"), briefText))
		}
		for _, p := range best {
			w.Sheet.Text(`"` + cut(p.text, maxPassage) + `" (` + p.source + `)`)
		}
	})
	return nil
}

// rank sorts passages by their place, their words of reason, and the asked words
// that they hold. A word of the title tells little, since the whole record is about it.
func rank(passages []passage, asked search.Query, title string) {
	reasons := search.About(reasonWords)
	for i, p := range passages {
		beyondTitle := asked.Held(title, p.text, p.source) - asked.Held(title)
		passages[i].score = p.weight + 1.5*float64(beyondTitle) + 0.5*float64(min(asked.Held(p.text), 4)) + float64(min(reasons.Held(p.text), 2))
	}
	slices.SortStableFunc(passages, func(a, b passage) int { return cmp.Compare(b.score, a.score) })
}

func passagesOf(r adapter.Shown) (passages []passage) {
	// Why a record was dropped is said at its end, and why it was made at its start.
	wasDropped := slices.Contains([]query.State{query.Cancelled, query.Rejected, query.Blocked}, r.State)
	for _, f := range r.Fields {
		if !adapter.IsOneOf(ourName(f.Name), "note", "outcome", "goal", "rationale", "reason", "body", "done", "remaining", "uncertain") {
			continue
		}
		for i, p := range paragraphs(strings.Join(f.Values, "\n"), label(ourName(f.Name))) {
			heading := search.Text(p.source)
			switch {
			case p.source == "Note" && i == 0, wasDropped && heading.Held("notes") > 0:
				p.weight = lastWord
			case heading.Held("outcome decision rationale reason why context motivation problem cause") > 0, i == 0:
				p.weight = 1.5
			case heading.Held("plan steps verification validation testing files") > 0:
				p.weight = -2
			}
			if isSentence := strings.Count(p.text, " ") > 2*strings.Count(p.text, "/"); isSentence || f.Name == "note" { // A list of paths is none.
				passages = append(passages, p)
			}
		}
	}
	for _, c := range r.Comments {
		for _, p := range paragraphs(c.Text, "") {
			passages = append(passages, passage{text: p.text, source: "comment by " + c.Author + ", " + query.Day(c.At), weight: 1})
		}
	}
	return passages
}

// paragraphs splits Markdown into its prose. Pictures and checklists are none, and a lead-in stays with what it introduces.
func paragraphs(text, source string) (all []passage) {
	var lines []string
	end := func() {
		if len(lines) > 0 {
			all, lines = append(all, passage{text: strings.Join(lines, "\n"), source: source}), nil
		}
	}
	inCode := false
	for line := range strings.Lines(termtext.Clean(text)) {
		line = strings.TrimRight(line, " \t\n")
		bare := strings.TrimLeft(line, " \t")
		switch isItem := strings.HasPrefix(strings.TrimLeft(bare, "0123456789"), ". ") || strings.IndexAny(bare, "-*|") == 0; {
		case strings.HasPrefix(bare, "```"):
			inCode = !inCode
		case inCode && bare != "":
			lines = append(lines, line)
		case strings.HasPrefix(bare, "#") && strings.HasPrefix(strings.TrimLeft(bare, "#"), " "):
			end()
			source = strings.Trim(bare, "#*: ")
		case bare == "" && (inCode || len(lines) > 0 && strings.HasSuffix(strings.TrimRight(lines[len(lines)-1], "*"), ":")):
		case bare == "", strings.HasPrefix(bare, "!["), strings.HasPrefix(bare, "<"), strings.HasPrefix(bare, "- [ ]"), strings.HasPrefix(bare, "- [x]"):
			end()
		case isItem || len(lines) == 0:
			lines = append(lines, line)
		default: // A line that was wrapped by its author goes on.
			lines[len(lines)-1] += " " + bare
		}
	}
	end()
	return all
}

// excerpt is the start of a text's prose.
func excerpt(text string, limit int) string {
	var texts []string
	for _, p := range paragraphs(text, "") {
		texts = append(texts, p.text)
	}
	return cut(strings.Join(texts, "\n"), limit)
}

// cut ends a text after the last sentence that fits. If none does, it ends after a
// whole word, since half an id would pass for a real one.
func cut(text string, limit int) string {
	short := termtext.Shorten(text, limit)
	if short == text {
		return text
	}
	end := 0
	for state, rest := -1, short; ; {
		var sentence string
		if sentence, rest, state = uniseg.FirstSentenceInString(rest, state); rest == "" {
			break
		}
		end += len(sentence)
	}
	if end < len(short)/3 {
		end = strings.LastIndexByte(short, ' ')
	}
	if end <= 0 {
		return short
	}
	return strings.TrimSpace(short[:end]) + " …"
}
