// Package answer runs queries and writes out what they find. No word that it
// prints is a model's own. See docs/questions.md.
package answer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"assync/internal/agent/adapter"
	"assync/internal/agent/evidence"
	"assync/internal/query"
	"assync/internal/query/layout"
	"assync/internal/shared/termtext"
)

// NotVerified begins an answer that says that the ledger does not tell.
const NotVerified = "NOT_VERIFIED"

// Teller answers the queries of one question.
type Teller struct {
	Server   *adapter.Server
	Question string
	// Context is the user's other text: attachments, and the conversation so far.
	Context []string
	// Evidence gathers what all calls have returned so far, the model's own included.
	Evidence func() *evidence.Set
	Now      time.Time
}

// Answer is what some queries found.
type Answer struct {
	Facts []Fact
	Sheet layout.Sheet
	// NotVerified says that nothing could be told.
	NotVerified bool
}

// Fact is a query, and what it found.
type Fact struct {
	Op      query.Verb `json:"op"`
	Kind    query.Kind `json:"kind,omitempty"`
	ID      string     `json:"id,omitempty"`
	Fields  []string   `json:"fields,omitempty"`
	Filters []Filter   `json:"filters,omitempty"`
	Query   string     `json:"query"`
	// Text is empty if nothing could be told.
	Text    string          `json:"text"`
	Records []query.Summary `json:"records,omitzero"`
	Total   *int            `json:"total,omitempty"`
	Groups  []query.Group   `json:"groups,omitempty"`
}

// Filter is one term of a query. The name of a term that excludes starts with a minus sign.
type Filter struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Mistake is the error of a query that the ledger cannot make sense of, and that
// the user did not ask for, such as one with an invented id. It is a sentence for the model.
type Mistake string

func (m Mistake) Error() string { return string(m) }

// telling is one query on its way to a fact.
type telling struct {
	*Teller
	Fact
	layout.Sheet
	q query.Query
}

func (t *Teller) newTelling(q query.Query) *telling {
	fact := Fact{Op: q.Verb, Kind: q.Kind, ID: q.Record, Query: q.String()}
	switch q.Verb {
	case query.List, query.Count:
		fact.Kind = q.Of()
	case query.Show, query.Status:
		fact.Fields = q.Words
	}
	for _, term := range q.Terms {
		name, _, _ := strings.Cut(term.String(), ":")
		fact.Filters = append(fact.Filters, Filter{name, strings.Join(term.Values, ",")})
	}
	return &telling{Teller: t, Fact: fact, q: q}
}

// Tell runs queries and lays out their facts, then what could not be told, and
// last the server's warnings. Its error is a [Mistake], or ends the run.
func (t *Teller) Tell(ctx context.Context, queries []query.Query) (answer Answer, err error) {
	var causes []string
	answer.NotVerified = true
	for _, q := range queries {
		w := t.newTelling(q)
		refusal, err := w.tell(ctx)
		if err != nil {
			return Answer{}, err
		}
		if refusal != nil && !slices.Contains(causes, refusal.Cause) {
			causes = append(causes, refusal.Cause)
		}
		w.Fact.Text = strings.TrimSuffix(w.String(), "\n")
		if w.Fact.Text != "" && !slices.ContainsFunc(answer.Facts, func(f Fact) bool { return f.Text == w.Fact.Text }) {
			answer.Sheet.Append(&w.Sheet)
			answer.NotVerified = false
		}
		answer.Facts = append(answer.Facts, w.Fact)
	}
	switch why := strings.Join(causes, " "); {
	case answer.NotVerified:
		answer.Sheet.Line("%s: The answer could not be read from the ledger. %s", NotVerified, why)
	case len(causes) > 0:
		answer.Sheet.Heading("The rest could not be read from the ledger. " + why)
	}
	for _, warning := range t.Server.Behind() {
		answer.Sheet.Heading(warning)
	}
	return answer, nil
}

// tell runs the query. A refusal says why all or part of it could not be told.
func (w *telling) tell(ctx context.Context) (*adapter.Refusal, error) {
	err := w.run(ctx)
	if plain, ok := errors.AsType[adapter.Plain](err); ok {
		return nil, w.plain(string(plain))
	}
	refusal, ok := errors.AsType[*adapter.Refusal](err)
	if !ok {
		return nil, cmp.Or(w.Server.Err(), err)
	}
	// A server's message may repeat what it was asked.
	if refusal.Code != "" && w.vouch(append(w.freeValues(), w.q.Project, w.q.Record)...) != nil {
		return nil, Mistake(fmt.Sprintf("%s: %s", w.q, refusal.Cause))
	}
	return refusal, w.Server.Err()
}

func (w *telling) run(ctx context.Context) error {
	if err := w.Server.Confirm(ctx, w.q.Project); err != nil && w.q.Verb != query.Change {
		return err
	}
	switch w.q.Verb {
	case query.Status:
		return w.status(ctx)
	case query.Show:
		return w.show(ctx)
	case query.Is:
		return w.is(ctx)
	case query.Quote:
		return w.quote(ctx)
	case query.List, query.Count:
		return w.list(ctx)
	case query.Find:
		return w.find(ctx)
	case query.History:
		return w.history(ctx)
	case query.Change:
		return w.change(ctx)
	}
	return &adapter.Refusal{}
}

// plain prints a server's text as it came. Nothing can be filtered or judged in it, and the answer says so.
func (w *telling) plain(text string) error {
	if err := w.vouch(w.q.Record); err != nil && !w.q.ByTopic {
		return err
	}
	if len(w.q.Terms) > 0 || w.q.Sort+w.q.By != "" || w.q.ByTopic || w.q.Verb == query.Find {
		w.Row("The server answers in plain text, which cannot be filtered, sorted or searched. It says:")
	}
	w.Sheet.Text(termtext.Shorten(text, maxField))
	return nil
}

// records adds the lines of some records, with these columns between the state and the title.
func (w *telling) records(items []query.Summary, columns ...string) {
	w.Records = append(w.Records, items...)
	lines := slices.Clone(items)
	for i := range lines {
		lines[i].Outcome, lines[i].Snippet, lines[i].Title = "", "", query.Brief(lines[i].Title)
		if lines[i].State == query.Blocked {
			lines[i].Snippet = lines[i].Note
		}
	}
	w.Table(lines, layout.Columns(slices.Concat([]string{"name", "state"}, columns, []string{"title"})...), false)
}

// section adds records under a heading, if there are any.
func (w *telling) section(heading string, items []query.Summary, most, more int, columns ...string) {
	if len(items) == 0 {
		return
	}
	w.Row(heading)
	w.Indented(func() {
		w.records(items[:min(len(items), most)], columns...)
		w.More(max(len(items)-most, 0) + more)
	})
}
