package ops

import (
	"math"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
)

func filterOf(projectID string, classes []store.Class, facets ...store.Facet) store.Filter {
	return store.Filter{ProjectID: projectID, Classes: classes, Order: store.All, Facets: facets}
}

func readyFilter(projectID string) store.Filter {
	return store.Filter{ProjectID: projectID, Classes: store.ClassesOf(ledger.Mission, ledger.Planned), Order: store.Ready}
}

// listRows returns the rows of all the queries.
func listRows(tx store.Tx, queries ...store.Query) (rows []store.Row, err error) {
	results, err := tx.List(queries...)
	for _, result := range results {
		rows = append(rows, result.Rows...)
	}
	return rows, err
}

// linking returns the records of some classes that name any of the ids.
func linking(tx store.Tx, projectID string, classes []store.Class, ids ...string) ([]ledger.Record, error) {
	var queries []store.Query
	for _, id := range ids {
		queries = append(queries, store.Query{Filter: filterOf(projectID, classes, store.LinksTo(id)), Limit: math.MaxInt32})
	}
	rows, err := listRows(tx, queries...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	var found []string
	for _, row := range rows {
		found = append(found, row.Summary.ID)
	}
	return tx.Records(found...)
}

func summariesByID(tx store.Tx, ids ...string) (map[string]ledger.Summary, error) {
	rows, err := tx.Rows(ids...)
	summaries := map[string]ledger.Summary{}
	for _, row := range rows {
		summaries[row.Summary.ID] = row.Summary
	}
	return summaries, err
}
