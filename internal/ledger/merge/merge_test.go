package merge_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
)

// history builds the copies of one mission, with events in the order of their making.
type history struct{ events int }

func (h *history) add(c merge.Copy, id, action string, changes []ledger.Change) merge.Copy {
	h.events++
	c.History = append(slices.Clip(c.History), ledger.Event{ID: id, At: time.Unix(int64(h.events), 0), Action: action, Changes: changes})
	return c
}

// change applies names and values in turn.
func change(r ledger.Record, pairs []string) ledger.Record {
	r = r.Clone()
	r.Kind = ledger.Mission
	for pair := range slices.Chunk(pairs, 2) {
		f, _ := r.Kind.Field(pair[0])
		f.Set(&r, ledger.SplitList(pair[1]))
	}
	return r
}

func (h *history) edit(c merge.Copy, pairs ...string) merge.Copy {
	before := c.Record
	c.Record = change(before, pairs)
	return h.add(c, ledger.NewID("event", 8), "edit", ledger.Diff(&before, &c.Record))
}

// read imports an item as its tracker now has it.
func (h *history) read(c merge.Copy, prefer merge.Side, ancestor merge.Ancestor, pairs ...string) merge.Copy {
	c.Kind = ledger.Mission
	m, imported := merge.Source(c, merge.Statement{Record: change(ledger.Record{}, pairs), FromTracker: true, Ancestor: ancestor}, prefer)
	return h.add(h.add(m.Copy, ledger.Origin{}.EventID(), ledger.Import, imported), ledger.NewID("event", 8), ledger.Merge, m.Choices)
}

func (h *history) first(pairs ...string) merge.Copy {
	return h.read(merge.Copy{}, merge.Neither, nil, pairs...)
}

func describe(c merge.Copy) string { return fmt.Sprint(c.State, " ", c.Title, " ", c.Labels) }

func TestCopies(t *testing.T) {
	t.Parallel()
	h := &history{}
	start := h.first("state", "planned", "title", "One", "labels", "a,b")
	imports := func(c merge.Copy, state, title string) merge.Copy {
		return h.read(c, merge.Neither, nil, "state", state, "title", title, "labels", "a,b")
	}
	done := imports(start, "completed", "One")
	for name, c := range map[string]struct {
		a, b merge.Copy
		want string
	}{
		"each side wins its own field":       {h.edit(start, "title", "Two"), h.edit(start, "state", "active"), "active Two [a b]"},
		"lists merge by item":                {h.edit(start, "labels", "a"), h.edit(start, "labels", "a,b,c"), "planned One [a c]"},
		"a value that was set back":          {h.edit(h.edit(start, "title", "Two"), "title", "One"), start, "planned One [a b]"},
		"two people conflict":                {h.edit(start, "title", "Two"), h.edit(start, "title", "Three"), "conflict"},
		"a person and a tracker conflict":    {h.edit(start, "title", "Two"), imports(start, "planned", "Three"), "conflict"},
		"the later of two imports":           {imports(start, "planned", "Two"), imports(start, "planned", "Three"), "planned Three [a b]"},
		"closing beats a later import":       {done, imports(start, "active", "One"), "completed One [a b]"},
		"closing beats a claim":              {done, h.edit(start, "state", "active"), "completed One [a b]"},
		"reopening beats the same closing":   {h.edit(done, "state", "active"), imports(start, "completed", "One"), "active One [a b]"},
		"two first imports of two versions":  {h.first("state", "completed", "title", "One"), h.first("state", "active", "title", "One"), "completed One []"},
		"a person's closing is no tracker's": {h.edit(start, "state", "cancelled"), h.edit(start, "state", "active"), "conflict"},
	} {
		for _, m := range []merge.Result{merge.Copies(c.a, c.b, merge.Neither), merge.Copies(c.b, c.a, merge.Neither)} {
			got := describe(m.Copy)
			if len(m.Conflicts) > 0 {
				got = "conflict"
			}
			if got != c.want {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
		}
	}
}

func TestAChoiceWinsWhereverItGoes(t *testing.T) {
	t.Parallel()
	h := &history{}
	start := h.first("state", "planned", "title", "One")
	a, b := h.edit(start, "title", "Of a"), h.edit(start, "title", "Of b")
	chosen := merge.Copies(a, b, merge.Ours)
	next := merge.Copies(b, h.add(chosen.Copy, "event_choice", ledger.Merge, chosen.Choices), merge.Neither)
	if next.Title != "Of a" || len(next.Conflicts) > 0 {
		t.Errorf("got %q and the conflicts %v", next.Title, next.Conflicts)
	}
}

func TestOnlyChangesSinceTheAncestorCount(t *testing.T) {
	t.Parallel()
	h := &history{}
	newest := h.first("state", "completed", "title", "New", "labels", "a,new")
	for _, c := range []struct {
		ancestor, now []string
		want          string
	}{
		{[]string{"state", "planned", "title", "Old"}, []string{"state", "planned", "title", "Old"}, "completed New [a new]"},
		{[]string{"state", "planned", "title", "Old", "labels", "a"}, []string{"state", "active", "title", "Mine", "labels", "b"}, "completed Mine [new b]"},
		{[]string{"state", "completed", "title", "Old"}, []string{"state", "planned", "title", "Old"}, "planned New [a new]"},
	} {
		ancestor := func(ledger.Field, ledger.Origin, *ledger.Record, *ledger.Record) *ledger.Record {
			return new(change(ledger.Record{}, c.ancestor))
		}
		if got := describe(h.read(newest, merge.Neither, ancestor, c.now...)); got != c.want {
			t.Errorf("from %v to %v: got %s, want %s", c.ancestor, c.now, got, c.want)
		}
	}
}

func TestADifferenceLastsUntilItIsSettled(t *testing.T) {
	t.Parallel()
	h := &history{}
	item := []string{"state", "planned", "title", "Theirs"}
	differing := h.read(h.edit(h.first("state", "planned", "title", "One"), "title", "Ours", "state", "active"), merge.Neither, nil, item...)
	for name, c := range map[string]struct {
		merge.Copy
		want string
	}{
		"at first":            {differing, "active Ours [] 1"},
		"after an import":     {h.read(differing, merge.Neither, nil, item...), "active Ours [] 1"},
		"after taking theirs": {h.read(differing, merge.Theirs, nil, item...), "active Theirs [] 0"},
		"after an edit":       {h.edit(differing, "title", "Both"), "active Both [] 0"},
		"once they agree":     {h.read(differing, merge.Neither, nil, "state", "planned", "title", "Ours"), "active Ours [] 0"},
	} {
		if got := fmt.Sprint(describe(c.Copy), " ", len(merge.Differences(c.Copy))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestARedactionWins(t *testing.T) {
	t.Parallel()
	h := &history{}
	start := h.first("state", "planned", "title", "Secret")
	redacted := h.add(start, "event_redaction", ledger.Redaction, []ledger.Change{{Field: "title"}})
	redacted.Title = ledger.Redacted
	if m := merge.Copies(h.edit(start, "title", "Secret, reworded"), redacted, merge.Ours); m.Title != ledger.Redacted {
		t.Errorf("a merge left %q", m.Title)
	}
	if c := h.read(redacted, merge.Theirs, nil, "state", "planned", "title", "Secret again"); c.Title != ledger.Redacted {
		t.Errorf("an import left %q", c.Title)
	}
}
