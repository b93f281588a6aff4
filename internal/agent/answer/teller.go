package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"assync/internal/agent/evidence"
	"assync/internal/agent/toolschema"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// Query is a call of a read tool.
type Query struct{ Tool, Arguments string }

// Output is the whole result of a query.
type Output struct {
	Text     string
	Failed   bool
	Rejected bool // by the user, so it never ran
}

// Ledger is the way to the server's read tools.
type Ledger interface {
	// Tool returns a tool if it is offered.
	Tool(name string) (toolschema.Tool, bool)
	// Read runs queries at once, and returns their outputs in order.
	Read(ctx context.Context, queries []Query) ([]Output, error)
	// Evidence is what all calls have returned so far, the model's own included.
	Evidence() *evidence.Set
}

// Teller reads and writes out the facts for one question. It reads nothing twice.
type Teller struct {
	Ledger   Ledger
	Question string
	// Context is the user's other text: attachments, and the conversation so far.
	Context []string
	// Project is the one to use unless the question names another. It may be empty.
	Project string
	Now     time.Time

	outputs map[Query]Output
	err     error // the first of Ledger.Read, after which nothing is read
}

// Unresolved is the error of facts that the ledger cannot make sense of, such as
// an invented id. Each problem is a sentence for the model.
type Unresolved struct{ Problems []string }

func (u *Unresolved) Error() string { return strings.Join(u.Problems, "; ") }

// plan is a fact whose first reads are known, so that those of all facts can run at once.
type plan struct {
	reads []Query
	tell  func(ctx context.Context) Told
}

// settled is the plan of a fact that needs no read.
func settled(told Told) plan { return plan{tell: func(context.Context) Told { return told }} }

// Tell reads the facts and lays them out. Its error is an *Unresolved, or the ledger's.
func (t *Teller) Tell(ctx context.Context, facts []Fact) (Sheet, error) {
	all, err := t.tellAll(ctx, facts, forPeople())
	if err != nil {
		return Sheet{}, err
	}
	var problems []string
	for _, told := range all {
		if told.problem != "" {
			problems = append(problems, told.problem)
		}
	}
	if len(problems) > 0 {
		return Sheet{}, &Unresolved{problems}
	}
	return newSheet(all, t.staleness()), nil
}

func (t *Teller) tellAll(ctx context.Context, facts []Fact, view view) ([]Told, error) {
	var plans []plan
	var reads []Query
	for _, fact := range facts {
		next := t.plan(ctx, fact, view)
		plans, reads = append(plans, next), append(reads, next.reads...)
	}
	t.readAll(ctx, reads)
	all := make([]Told, len(facts))
	for i, next := range plans {
		all[i] = next.tell(ctx)
		all[i].Fact = facts[i]
	}
	return all, t.err
}

func (t *Teller) plan(ctx context.Context, fact Fact, view view) plan {
	switch fact.Op {
	case Status:
		return t.planStatus(ctx, fact, view)
	case List, Count:
		return t.planList(ctx, fact, view)
	case Show:
		return t.planShow(ctx, fact, view)
	case Change:
		return t.planChange(ctx, fact, view)
	case Unknown:
		return plan{tell: func(ctx context.Context) Told { return untold(t.whyUnknown(ctx)) }}
	default:
		return settled(unresolved("%q is no op; use status, list, count, show, change or unknown", fact.Op))
	}
}

// readAll runs at once those queries that have not run yet.
func (t *Teller) readAll(ctx context.Context, queries []Query) {
	var fresh []Query
	for _, query := range queries {
		if _, done := t.outputs[query]; !done && !slices.Contains(fresh, query) {
			fresh = append(fresh, query)
		}
	}
	if len(fresh) == 0 || t.err != nil {
		return
	}
	if t.outputs == nil {
		t.outputs = map[Query]Output{}
	}
	outputs, err := t.Ledger.Read(ctx, fresh)
	t.err = err
	for i, output := range outputs {
		// Many servers return their error as an ordinary result.
		output.Failed = output.Failed || evidence.IsError(output.Text)
		t.outputs[fresh[i]] = output
		t.err = cmp.Or(t.err, output.outage())
	}
}

func (t *Teller) read(ctx context.Context, query Query) Output {
	t.readAll(ctx, []Query{query})
	output, done := t.outputs[query]
	output.Failed = output.Failed || !done
	return output
}

// outage is the failure of a server that cannot reach its ledger. That is no answer,
// not even "the ledger does not tell".
func (o Output) outage() error {
	code, _, _ := strings.Cut(o.Text, ":")
	if !o.Failed || !slices.Contains([]string{"LEDGER_UNAVAILABLE", "LEDGER_FAILED", "LEDGER_TOO_NEW", "CONFIG_INVALID"}, code) {
		return nil
	}
	return fault.New(fault.ServerFailed, "the server cannot read its ledger: %s", shorten(termtext.Line(o.Text), 600)).
		WithHint("Run `assync status`, which fails in the same way until that is mended.")
}

// cause says why a read gave nothing.
func (o Output) cause() string {
	if o.Rejected {
		return "You rejected the call that would have read it."
	}
	message := o.Text
	if inner := evidence.JSON(o.Text).Get("[error.message,error].0"); inner.Str != "" {
		message = inner.Str
	}
	return "The server says: " + shorten(termtext.Line(message), 400)
}

// isUsers reports whether the user wrote this name, or saw it in an earlier answer.
func (t *Teller) isUsers(name string) bool {
	return holdsWords(append([]string{t.Question, t.Project}, t.Context...), name)
}

// isVouched reports whether each word of a text is the user's or the ledger's. Only
// such text of the model's may be printed.
func (t *Teller) isVouched(text string) bool {
	sources := append([]string{t.Question, t.Project}, t.Context...)
	for _, record := range t.Ledger.Evidence().Records {
		sources = append(sources, record.JSON)
	}
	return holdsWords(sources, text)
}

// holdsWords ignores letter case and a plural's s.
func holdsWords(sources []string, text string) bool {
	wanted := map[string]bool{}
	for _, word := range words(text) {
		wanted[strings.TrimSuffix(word, "s")] = true
	}
	for _, source := range sources {
		for _, word := range words(source) {
			delete(wanted, strings.TrimSuffix(word, "s"))
		}
	}
	return len(wanted) == 0
}

// words splits text in lower case. In scripts without spaces, each character is a word.
func words(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.IsPunct(r) && r != '_' && r != '-':
			spaced.WriteByte(' ')
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			fmt.Fprintf(&spaced, " %c ", r)
		default:
			spaced.WriteRune(r)
		}
	}
	return strings.Fields(spaced.String())
}
