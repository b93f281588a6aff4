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
func listRows(tx store.Tx, queries ...store.Query) (rows []store.Row) {
	for _, result := range tx.List(queries...) {
		rows = append(rows, result.Rows...)
	}
	return rows
}

// Linking returns the records of some classes that name any of the ids.
func Linking(tx store.Tx, projectID string, classes []store.Class, ids ...string) []ledger.Record {
	var queries []store.Query
	for _, id := range ids {
		queries = append(queries, store.Query{Filter: filterOf(projectID, classes, store.LinksTo(id)), Limit: math.MaxInt32})
	}
	var found []string
	for _, row := range listRows(tx, queries...) {
		found = append(found, row.Summary.ID)
	}
	return tx.Records(found...)
}

func summariesByID(tx store.Tx, ids ...string) map[string]ledger.Summary {
	summaries := map[string]ledger.Summary{}
	for _, row := range tx.Rows(ids...) {
		summaries[row.Summary.ID] = row.Summary
	}
	return summaries
}
