package ops

import (
	"maps"
	"math"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query"
	"assync/internal/query/search"
)

// maxScannedByID is the most records that a scan looks up one by one. More are quicker to read in a row.
const maxScannedByID = 5000

// selection runs the whole query in Go, on the records that the store narrows it to.
func (l *listing) selection(n narrowing) (query.Selection, error) {
	scan := store.ScanQuery{Filter: n.Filter, Created: l.Sort != "" || l.By == "month"}
	if n.Timed() {
		scan.Since, scan.Until = n.undated().Since, n.Until // Records with no date must be counted.
	}
	for _, term := range l.Terms {
		scan.Created = scan.Created || term.Periods() != nil && term.Field != "closed" && term.Field != "updated" // The facets hold those two.
		if term.Field == "id" && !term.Not {
			scan.IDs = term.Values
		}
	}
	return l.Select(query.Source{
		User: l.service.user(),
		Matching: func(field, value string) (map[string]bool, error) {
			ids, err := l.matching(n.Filter, field, value)
			isRequired := slices.ContainsFunc(l.Terms, func(t query.Term) bool {
				return t.Field == field && !t.Not && slices.Equal(t.Values, []string{value})
			})
			if isRequired && len(ids) <= maxScannedByID {
				scan.IDs = slices.AppendSeq([]string{}, maps.Keys(ids))
			}
			return ids, err
		},
		Each: func(visit func(*query.Item)) error { return l.tx.Scan(scan, visit) },
	})
}

func (l *listing) matching(f store.Filter, field, value string) (map[string]bool, error) {
	switch field {
	case "blocking":
		return query.Chain(value, l.dependenciesOf)
	case "blocked-by":
		return query.Chain(value, l.dependentsOf)
	}
	words, err := textWords(value)
	if err != nil {
		return nil, err
	}
	ids, err := l.tx.Matches(store.Filter{ProjectID: f.ProjectID, Classes: f.Classes, Facets: f.Facets}, words.Words)
	if literals := search.Literals(value); err == nil && len(literals) > 0 {
		ids, err = l.idsWhere(ids, func(r *ledger.Record) bool {
			return search.HoldsAll(append(store.Passages(r), r.Title, r.Question), literals)
		})
	}
	return setOf(ids), err
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// idsWhere keeps the ids of those records that pass a test.
func (l *listing) idsWhere(ids []string, passes func(*ledger.Record) bool) (kept []string, err error) {
	for some := range slices.Chunk(ids, maxScannedByID) {
		records, err := l.tx.Records(some...)
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			if passes(&r) {
				kept = append(kept, r.ID)
			}
		}
	}
	return kept, nil
}

func (l *listing) dependenciesOf(ids []string) (next []string, err error) {
	records, err := l.tx.Records(ids...)
	for _, r := range records {
		if r.ProjectID == l.projectID {
			next = append(next, r.DependsOn...)
		}
	}
	return next, err
}

// dependentsOf reads the records that link to these, since a facet does not tell a dependency from a parent.
func (l *listing) dependentsOf(ids []string) ([]string, error) {
	var queries []store.Query
	for _, id := range ids {
		queries = append(queries, store.Query{Limit: math.MaxInt32, Filter: store.Filter{
			ProjectID: l.projectID, Classes: store.ClassesOf(ledger.Mission, ledger.Mission.States()...), Order: store.All, Facets: []store.Facet{store.LinksTo(id)},
		}})
	}
	results, err := l.tx.List(queries...)
	if err != nil {
		return nil, err
	}
	var linking []string
	for _, result := range results {
		for _, row := range result.Rows {
			linking = append(linking, row.Summary.ID)
		}
	}
	targets := setOf(ids)
	return l.idsWhere(linking, func(r *ledger.Record) bool {
		return slices.ContainsFunc(r.DependsOn, func(id string) bool { return targets[id] })
	})
}
