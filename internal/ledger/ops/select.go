package ops

import (
	"maps"
	"slices"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query"
	"assync/internal/query/search"
)

// scan reads the items of a list, or the totals of a breakdown, that the store cannot give by itself.
func (l *listing) scan(offset int) (items []ledger.Summary, err error) {
	selected, err := l.selection()
	if err != nil {
		return nil, err
	}
	l.page.Total, l.page.Undated = new(len(selected.Items)), selected.Undated
	if l.By != "" {
		l.page.SetGroups(l.Groups(selected.Items), l.Limit)
		return nil, nil
	}
	wanted := window(selected.Items, offset, l.Limit)
	summaries := summariesByID(l.tx, itemIDs(wanted)...)
	for _, it := range wanted {
		items = append(items, l.Dated(summaries[it.ID], it))
	}
	return items, nil
}

// selection runs the whole query in Go, on the records that the store narrows it to.
func (l *listing) selection() (query.Selection, error) {
	scan := store.ScanQuery{Filter: l.filter, Created: l.Sort != "" || slices.Contains(l.Needs(), "created")}
	scan.Since = time.Time{} // Records with no date must be counted.
	if term, has := l.Term("id"); has {
		scan.IDs = term.Values
	}
	return l.Select(query.Source{
		User: l.service.user(),
		Matching: func(field, value string) (map[string]bool, error) {
			ids, err := l.matching(field, value)
			// If every record must be among these, no others need be read.
			if term, _ := l.Term(field); slices.Equal(term.Values, []string{value}) {
				scan.IDs = slices.AppendSeq([]string{}, maps.Keys(ids))
			}
			return ids, err
		},
		Each: func(visit func(*query.Item)) { l.tx.Scan(scan, visit) },
	})
}

func (l *listing) matching(field, value string) (map[string]bool, error) {
	switch field {
	case "blocking":
		return query.Chain(value, l.dependenciesOf), nil
	case "blocked-by":
		return query.Chain(value, l.dependentsOf), nil
	}
	words, err := textWords(value)
	if err != nil {
		return nil, err
	}
	ids := l.tx.Matches(filterOf(l.page.ProjectID, l.filter.Classes, l.filter.Facets...), words.Words)
	found, literals := setOf(ids), search.Literals(value)
	if len(literals) == 0 {
		return found, nil
	}
	// The index holds no punctuation, so only the records can tell C++ from C.
	const readAtOnce = 5000
	for some := range slices.Chunk(ids, readAtOnce) {
		for _, r := range l.tx.Records(some...) {
			found[r.ID] = search.HoldsAll(append(store.Passages(&r), r.Title, r.Question), literals)
		}
	}
	return found, nil
}

func (l *listing) dependenciesOf(ids []string) (next []string) {
	for _, r := range l.tx.Records(ids...) {
		if r.ProjectID == l.page.ProjectID {
			next = append(next, r.DependsOn...)
		}
	}
	return next
}

func (l *listing) dependentsOf(ids []string) (next []string) {
	records := Linking(l.tx, l.page.ProjectID, store.ClassesOf(ledger.Mission, ledger.Mission.States()...), ids...)
	targets := setOf(ids)
	for _, r := range records {
		if slices.ContainsFunc(r.DependsOn, func(id string) bool { return targets[id] }) {
			next = append(next, r.ID)
		}
	}
	return next
}

func itemIDs(items []*query.Item) (ids []string) {
	for _, it := range items {
		ids = append(ids, it.ID)
	}
	return ids
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
