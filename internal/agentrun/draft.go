package agentrun

import (
	"context"
	"slices"
	"strings"

	"assync/internal/agent/adapter"
	"assync/internal/agent/reader"
	"assync/internal/query"
	"assync/internal/query/layout"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// How many records are shown beside a question.
const (
	closestForModel = 8
	closestForUser  = 3
	// maxSubjects is how many records of the last answer a follow-up may be about.
	maxSubjects = 2
)

// isPlainQuestion reports whether a query alone could be the whole of what is wanted.
func (r *run) isPlainQuestion() bool {
	return len(r.request.Attached)+len(r.request.Images) == 0 && r.request.Format == nil && !r.settings.NoPrefetch &&
		(r.settings.SystemPrompt == "" || r.settings.NoModel)
}

// readQuestion lets the reader link the question's words, and keeps its draft if that can stand.
// A question that is a query is its own draft.
func (r *run) readQuestion(ctx context.Context) error {
	question := r.request.Question
	typed, err := query.Parse(question, r.teller.Now)
	// These verbs also start everyday questions, which would parse as something else.
	isEveryday := slices.Contains([]query.Verb{query.Show, query.Find, query.List, query.Count, query.Change}, typed.Verb) || strings.HasSuffix(question, "?")
	if (query.IsOne(question) || err == nil && !isEveryday) && !strings.Contains(question, "\n") && r.isPlainQuestion() {
		r.reading.Draft = []query.Query{typed}
		return err
	}
	if r.settings.NoPrefetch {
		return nil
	}
	r.unknownProjects = r.server.ChooseProject(ctx, question)
	r.reading = reader.Read(ctx, &r.server, question, r.teller.Now)
	isAsTyped := typed.Verb == query.Find || typed.ByTopic || len(r.reading.Named) == 1 && strings.EqualFold(typed.Record, r.reading.Named[0].Name())
	if len(r.reading.Draft) == 0 && r.settings.NoModel && isAsTyped {
		r.reading.Draft = []query.Query{typed}
	}
	leans := len(r.history) > 0 && r.reading.Leans && len(r.reading.Named) == 0
	if leans || !r.isPlainQuestion() {
		r.reading.Draft = nil
	}
	if leans && !r.settings.NoModel {
		last := r.history[len(r.history)-1]
		r.addNamed(ctx, last[len(last)-1].Text, maxSubjects)
	}
	r.addNamed(ctx, strings.Join(append(slices.Clone(r.request.Attached), question[min(len(question), reader.MaxQuestion):]), "\n"), adapter.MaxNamed)
	return r.server.Err()
}

// addNamed reads the first records that a text names. Here only a word with a digit is taken for a ref.
func (r *run) addNamed(ctx context.Context, text string, most int) {
	var names []string
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(" \t\n,;:()[]{}\"'`*=", c) }) {
		word = strings.TrimRight(word, ".?!")
		isLikely := adapter.LeadingID(word) != "" || strings.ContainsAny(word, "0123456789") && strings.ContainsAny(word, "-#") && (word[0] < '0' || word[0] > '9')
		if isLikely && len(names) < most && !slices.Contains(names, word) && r.server.MayName(word) {
			names = append(names, word)
		}
	}
	found := r.server.Named(ctx, names)
	for _, name := range names {
		if record, ok := found[name]; ok && !slices.ContainsFunc(r.reading.Named, func(named adapter.Shown) bool { return named.ID == record.ID }) {
			r.reading.Named = append(r.reading.Named, record)
		}
	}
}

// briefing is what the model is given of the ledger. What is the same for every question comes first.
func (r *run) briefing(ctx context.Context) string {
	switch {
	case r.settings.NoPrefetch:
		return ""
	case r.isSmall():
		return r.smallBriefing(ctx)
	}
	text := r.teller.Overview(ctx)
	if len(r.unknownProjects) > 0 {
		text += query.Join(r.unknownProjects, "or") + " is no project of this server.\n"
	}
	return text + r.teller.Particulars(r.reading.Named, r.reading.Matches[:min(len(r.reading.Matches), closestForModel)])
}

// notUnderstood is the failure of a question that has no draft, when no model may be asked.
func (r *run) notUnderstood() error {
	var sheet layout.Sheet
	switch {
	case !r.isPlainQuestion():
		sheet.Row("only a model can read an attachment")
	case len(r.history) > 0 && r.reading.Leans && len(r.reading.Left) == 0:
		sheet.Row("the question leans on the last answer")
	case len(r.reading.Left) == 0:
		sheet.Row("the question was not understood")
	default:
		sheet.Row("these words were not understood: " + termtext.Shorten(strings.Join(r.reading.Left, ", "), reader.MaxQuestion))
	}
	closest := slices.Clone(r.reading.Matches[:min(len(r.reading.Matches), closestForUser)])
	for i := range closest {
		closest[i].Snippet = ""
	}
	if len(closest) > 0 {
		sheet.Row("The closest records:")
		sheet.Indented(func() { sheet.Table(closest, layout.Columns("name", "state", "title"), false) })
	}
	return fault.New(fault.NotUnderstood, "%s", strings.TrimSpace(sheet.String())).
		WithHint("Use plainer words or a query, such as 'list state:open label:bug', or drop --no-model.")
}
