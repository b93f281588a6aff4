package ops

import (
	"context"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query"
)

const (
	linkingShown = 20
	historyShown = 10
	commitsShown = 10
)

// Detail is a whole record, with what surrounds it.
type Detail struct {
	ledger.Record
	query.Surroundings
}

// Show returns the record that a name stands for: an id, the start of one, or a ref.
// A quick one leaves out what git says of it.
func (s Service) Show(ctx context.Context, kind ledger.Kind, name string, quick bool) (detail Detail, err error) {
	at, err := s.read(ctx, named(kind, name), func(tx store.Tx, at site) error {
		around := tx.Surroundings(&at.record, linkingShown+1, historyShown+1)
		detail = newDetail(&at.record, around)
		if detail.MoreHistory && detail.Ref != "" {
			around.History = tx.History(detail.ID, -1)
		}
		detail.Differences = at.behind.differences(&at.record, around.History)
		return nil
	})
	if err != nil || quick {
		return detail, err
	}
	// Without a repository the ledger's own facts still hold.
	if repo, err := s.checkout(ctx, at); err == nil {
		detail.readGit(ctx, repo)
	}
	return detail, nil
}

func newDetail(r *ledger.Record, around store.Surroundings) Detail {
	d := Detail{*r, query.Surroundings{History: []query.Step{}}}
	d.Revisions = nil
	if r.State.Open() {
		d.WaitsFor = unfinished(r, around.Linked)
	}
	if r.State == ledger.Planned {
		d.Ready = new(isReady(r, around.Linked))
	}
	children := around.Children.Of(ledger.Mission)
	total := 0
	for _, count := range children {
		total += count
	}
	if total > 0 {
		d.Children = &query.Progress{Total: total, Completed: children[ledger.Completed], Cancelled: children[ledger.Cancelled]}
	}
	links := r.Links()
	slices.SortFunc(around.Linked, func(a, b store.Row) int { return slices.Index(links, a.Summary.ID) - slices.Index(links, b.Summary.ID) })
	for _, row := range around.Linked {
		d.Related = append(d.Related, query.Related{Summary: row.Summary, Relation: relationOfLinked(r, row.Summary.ID)})
	}
	around.Linking, d.MoreRelated = cut(around.Linking, linkingShown)
	for _, row := range around.Linking {
		d.Related = append(d.Related, query.Related{Summary: row.Summary, Relation: relationOfLinking(row, r)})
	}
	around.History, d.MoreHistory = cut(around.History, historyShown)
	for _, event := range around.History {
		d.History = append(d.History, StepOf(event))
	}
	d.Next = NextCommands(r, d.Related)
	return d
}

// relationOfLinked says what a record that r names is to r.
func relationOfLinked(r *ledger.Record, id string) string {
	switch id {
	case r.ParentID:
		return "parent"
	case r.SupersededBy:
		return "successor"
	case r.OwnerID():
		return string(ledger.KindOf(id))
	default:
		return "dependency"
	}
}

// relationOfLinking says what a record that names r is to r.
func relationOfLinking(row store.Row, r *ledger.Record) string {
	switch kind := ledger.KindOf(row.Summary.ID); {
	case kind != r.Kind:
		return string(kind)
	case kind == ledger.Decision:
		return "predecessor"
	case row.Facets.Has(store.Parent(r.ID)):
		return "child"
	default:
		return "dependent"
	}
}

// NextCommands lists what a person could run to move a record on, or to answer
// the requests among its related records.
func NextCommands(r *ledger.Record, related []query.Related) []string {
	commands := []string{}
	for _, other := range related {
		if other.State == ledger.Requested {
			commands = append(commands, NextCommands(&ledger.Record{Kind: ledger.Authorization, ID: other.ID, State: other.State}, nil)...)
		}
	}
	if r.Kind == ledger.Mission && !r.State.Open() {
		return append(commands, "assync mission reopen "+r.ID)
	}
	for _, to := range r.Kind.Next(r.State) {
		command := map[ledger.State]string{
			ledger.Accepted: "accept ID", ledger.Rejected: "reject ID", ledger.Completed: "complete ID",
			ledger.Resolved: `resolve ID "OUTCOME"`, ledger.Superseded: "supersede ID",
			ledger.Granted: "grant ID", ledger.Denied: "deny ID",
		}[to]
		if r.Kind == ledger.Mission {
			command = "transition ID " + string(to)
		}
		if command != "" {
			commands = append(commands, "assync "+string(r.Kind)+" "+strings.Replace(command, "ID", r.ID, 1))
		}
	}
	return commands
}
