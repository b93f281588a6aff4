// Package reader turns a question into queries with no model. It has one rule: every
// word must be accounted for. In a question about one thing, the words that are left
// over may name a record. Otherwise a word that is left over means no draft.
package reader

import (
	"context"
	"slices"
	"strings"
	"time"

	"assync/internal/agent/adapter"
	"assync/internal/query"
	"assync/internal/query/search"
	"assync/internal/shared/termtext"
)

const (
	// MaxQuestion is the most characters that are read. A longer question gets no draft.
	MaxQuestion = 500
	// candidates is how many matches of each kind are weighed.
	candidates = 8
)

// Reading is what the reader made of a question.
type Reading struct {
	// Draft is empty if the question was not understood, and then Left says which words were not.
	Draft []query.Query
	Left  []string
	// Named holds the records that the question names, and Matches those closest to its other words.
	Named   []adapter.Shown
	Matches []query.Summary
	// Kinds, States, Labels, People and Periods are those that it names.
	Kinds, States, Labels, People, Periods []string
	// Leans says that it may point at an earlier answer, and Writing that it may ask for the model's own words.
	Leans, Writing bool
}

// reading is one question on its way to a draft.
type reading struct {
	Reading
	sentence
	server *adapter.Server
	now    time.Time
}

// Read reads a question. It learns the ledger's names through the server, whose Err tells of any failure.
func Read(ctx context.Context, server *adapter.Server, question string, now time.Time) Reading {
	r := &reading{server: server, now: now}
	short := termtext.Shorten(question, MaxQuestion)
	r.link(ctx, short)
	if len(r.sentence) == 0 {
		return r.Reading
	}
	r.Kinds, r.States = r.values("kind"), r.values("state")
	r.Labels, r.People, r.Periods = r.values("label"), r.values("assignee"), r.periods(now)
	lacksNoun := r.has("selects") && !r.has("kind:", "plural", "status:") // as in "Which are urgent?"
	r.Leans, r.Writing = r.has("leans") || r.sentence[0].is("and") || lacksNoun, r.has("writing")
	var lines []string
	switch at := slices.IndexFunc(r.sentence, func(w word) bool { return w.record != nil }); {
	case short != question:
	case r.isOrder():
		lines = r.change()
	case at >= 0:
		r.absorb(r.sentence[at].record.Title, func(at int) bool { return r.sentence[at].isLeft() })
		lines = r.aboutOne(at)
	default:
		lines = r.aboutMany()
		for i := range lines { // The server lacks this project, and the answer will say so.
			if project := r.values("project"); len(project) > 0 {
				lines[i] += " project:" + project[0]
			}
		}
	}
	if len(lines) == 0 && len(r.Named) == 0 {
		if at := r.findTopic(ctx); at >= 0 && short == question {
			lines = r.aboutOne(at)
		}
	}
	if len(lines) == 0 && len(r.Left) == 0 { // Each word is known, but not what they mean together.
		r.Left = r.beyond()
	}
	for _, line := range lines {
		q, err := query.Parse(line, now)
		if err != nil { // The words make no sense together, as "blocked decisions" do not.
			r.Draft, r.Left = nil, r.beyond()
			break
		}
		r.Draft, r.Left = append(r.Draft, q), nil
	}
	return r.Reading
}

// link splits a question into words, and finds what each stands for.
func (r *reading) link(ctx context.Context, question string) {
	all := tokens(question)
	records := r.server.Named(ctx, slices.DeleteFunc(slices.Clone(all), func(token string) bool {
		return !r.server.MayName(token) || patterns().date.MatchString(token) || vocabulary()[keyOf(token)] != nil
	}))
	status, _ := r.server.Status(ctx, "", false) // Without it, no label or person is known.
	names := namesOf(status)
	for _, own := range []string{status.Name, r.server.ProjectID()} {
		if key := keyOf(own); names[key] == nil {
			names[key] = []string{"filler", "project"}
		}
	}
	var parts []word
	for _, token := range all {
		record, isNamed := records[token]
		switch {
		case isNamed && !slices.ContainsFunc(r.Named, func(other adapter.Shown) bool { return other.ID == record.ID }):
			parts, r.Named = append(parts, word{text: token, record: &record}), append(r.Named, record)
		case isNamed, slices.Contains(names[keyOf(token)], "project") && vocabulary()[keyOf(token)] == nil:
			parts = append(parts, word{text: token, senses: []string{"filler"}})
		case query.KindOf(adapter.LeadingID(token)) != "" && strings.ContainsAny(token, "0123456789"): // The answer will say that there is no such record.
			parts = append(parts, word{text: token, record: &adapter.Shown{Record: adapter.Record{Summary: query.Summary{ID: token}}}})
		case adapter.IsProject(adapter.LeadingID(token)):
			parts = append(parts, word{text: token, senses: []string{"project:" + token}})
		default:
			parts = append(parts, partsOf(token)...)
		}
	}
	r.sentence = scan(parts, names)
	for i := range r.sentence {
		r.sentence[i].mend(names)
	}
	r.sentence = r.joinDates(r.now)
}

// accounts reports whether each word is filler or has one of these cues. It notes those that are not.
func (r *reading) accounts(cues ...string) bool {
	r.Left = r.beyond(cues...)
	return len(r.Left) == 0
}

// findTopic looks for the one record that the words left over name. It puts that
// record in their place and returns the place, or else -1.
func (r *reading) findTopic(ctx context.Context) int {
	names := func(w word) bool { return w.isLeft() || w.is("label:", "project:") }
	first, last := slices.IndexFunc(r.sentence, names), -1
	var naming, span []string
	for at, w := range r.sentence {
		if names(w) {
			naming, last = append(naming, w.text), at
		}
	}
	if first < 0 {
		return -1
	}
	// A cue among or beside those words may be a part of the title.
	inSpan := func(at int) bool { return at >= first-1 && at <= last+1 }
	for at, w := range r.sentence {
		if inSpan(at) && !w.is("filler", "ask") && (at > first && at < last || !w.is("kind:", "state:", "field:state")) {
			span = append(span, w.text)
		}
	}
	var scope query.Query
	if r.has("kind:decisions") && !r.has("state:resolved") {
		scope.Kind = query.Decision
	}
	r.Matches, _ = r.server.Search(ctx, scope, strings.Join(span, " "), candidates) // Without them, there is no topic.
	best, found := clearBest(r.Matches, search.About(strings.Join(naming, " ")), search.About(strings.Join(span, " ")))
	// A verdict on the wrong record misleads most, so for one the title must hold every word.
	if asked := search.About(strings.Join(naming, " ")); !found || r.isYesOrNo() && asked.Held(best.Title, best.Ref) < len(asked.Words) {
		return -1
	}
	r.absorb(best.Title, inSpan)
	r.sentence = slices.Concat(r.sentence[:first], sentence{{text: best.Name(), record: &adapter.Shown{Record: adapter.Record{Summary: best, Kind: query.KindOf(best.ID)}}}},
		slices.DeleteFunc(r.sentence[first:], names))
	if r.has("plural", "count", "sort:", "most") && !r.has("why") {
		return -1 // A list or a ranking is not about one thing.
	}
	return first
}

// clearBest returns the match whose title holds most of the naming words, if it holds more of the span's than any other.
func clearBest(matches []query.Summary, naming, span search.Query) (best query.Summary, found bool) {
	bestScore, nextScore := 0, 0
	for _, match := range matches {
		if score := span.Held(match.Title); score > bestScore {
			best, bestScore, nextScore = match, score, bestScore
		} else {
			nextScore = max(nextScore, score)
		}
	}
	inTitle, all := naming.Held(best.Title), len(naming.Words)
	return best, bestScore > nextScore && (inTitle == all || inTitle >= 2 && 3*naming.Held(best.Title, best.Snippet) >= 2*all)
}

// absorb turns into filler those words, at the places that it may take, which a title holds.
func (r *reading) absorb(title string, mayTake func(at int) bool) {
	for at, w := range r.sentence {
		if words := search.Text(w.text); mayTake(at) && w.record == nil && !w.is("ask", "aux") && words.Held(title) == len(words.Words) && !w.is("label:") {
			r.sentence[at].senses = []string{"filler"}
		}
	}
}
