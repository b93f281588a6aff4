package store

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"assync/internal/ledger"
	"assync/internal/ledger/store/stmt"
	"assync/internal/query"
)

// ScanQuery asks for the records with these ids or, if IDs is nil, for at least those that pass the filter.
type ScanQuery struct {
	Filter
	IDs []string
	// Created asks for the times of creation too, which no facet holds.
	Created bool
}

// Scan visits records in any order, for a query that no one range of facets answers.
func (t Tx) Scan(q ScanQuery, visit func(*query.Item)) {
	d, created := t.session.dialect, "''"
	if q.Created {
		created = d.Created
	}
	p, ids := stmt.Params{q.IDs}, "SELECT value AS id FROM "+fmt.Sprintf(d.List, "$1")
	if q.IDs == nil {
		p = stmt.Params{stmt.Texts(q.Classes)}
		condition, _ := d.walk(q.Filter, &p)
		ids = "SELECT id FROM facets f WHERE f.class" + d.in("$1") + " AND " + condition
	}
	type row struct{ id, class, facets, created string }
	columns := func(r *row) []any { return []any{&r.id, &r.class, &r.facets, &r.created} }
	t.session.Read(stmt.Each(columns, func(r row) (err error) {
		it := ItemOf(r.id, Class(r.class), r.facets)
		if r.created != "" {
			it.Created, err = time.Parse(time.RFC3339, r.created)
		}
		visit(it)
		return err
	}, "SELECT id, class, facets, "+created+" FROM records WHERE "+fmt.Sprintf(d.Among, ids), p...))
}

// ItemOf reads a record's item back from its class and the JSON of its facets. A
// scan does this for every record, which is why it builds no map.
func ItemOf(id string, class Class, facets string) *query.Item {
	_, state, _ := strings.Cut(string(class), " ")
	it := &query.Item{ID: id, State: ledger.State(state)}
	for facet, key := range gjson.Parse(facets).ForEach {
		space := strings.IndexByte(facet.Str, ' ')
		switch value := facet.Str[space+1:]; Facet(cmp.Or(facet.Str[:space+1], facet.Str)) {
		case All:
			if !it.State.Open() {
				it.Closed = time.UnixMilli(key.Int())
			}
		case Changed:
			it.Updated = time.UnixMilli(key.Int())
		case Ready:
			it.Ready, it.Turn = true, -key.Int()
		case Assignees:
			it.Assignees = append(it.Assignees, value)
		case Labels:
			it.Labels = append(it.Labels, value)
		case priorities:
			it.Priority = new(ledger.Priority(value[0] - '0'))
		case parents:
			it.Parent = value
		}
	}
	return it
}
