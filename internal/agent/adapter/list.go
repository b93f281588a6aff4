package adapter

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"assync/internal/query"
	"assync/internal/query/search"
)

// Page is the start of a list.
type Page struct {
	query.Page
	// AtLeast says that the server has more records, and does not say how many.
	AtLeast bool
	// Confirmed says that the server has each label and person of the query that is not among the unknown.
	Confirmed bool
}

// List runs the filter, the order and the breakdown of a query, which must have a limit.
func (s *Server) List(ctx context.Context, q query.Query) (page Page, err error) {
	tool := s.toolFor(q.Of(), "list")
	if !tool.speaksQuery() {
		return s.evaluate(ctx, tool, q)
	}
	result, err := s.read(ctx, s.call(ctx, tool, q.Project, arguments{"filter": q.Filter()}))
	if err == nil && (json.Unmarshal([]byte(result.Raw), &page.Page) != nil || page.Total == nil) {
		err = cannot("The server's list cannot be read.")
	}
	page.Confirmed = true
	return page, err
}

// Search returns up to limit records of each kind that the query allows, and that best fit some words.
// Those whose titles hold more of the words come first, but each kind keeps its order.
func (s *Server) Search(ctx context.Context, q query.Query, words string, limit int) (matches []query.Summary, err error) {
	kinds := []query.Kind{q.Of()}
	if q.Kind == "" && len(q.Terms) == 0 {
		kinds = []query.Kind{query.Mission, query.Decision, query.Handoff}
	}
	q.Limit = 0
	var calls []Call
	for _, kind := range kinds {
		calls = append(calls, s.searchCall(ctx, kind, q, words, limit))
	}
	s.readAll(ctx, calls...)
	asked, isAnswered := search.About(words), false
	for i, kind := range kinds {
		q.Kind = kind
		found, failure := s.ranked(ctx, calls[i], q, asked)
		isAnswered, err = isAnswered || failure == nil, cmp.Or(err, failure)
		matches = merge(matches, found[:min(len(found), limit)], asked)
	}
	if isAnswered {
		err = nil
	}
	return matches, cmp.Or(s.err, err)
}

func (s *Server) searchCall(ctx context.Context, kind query.Kind, q query.Query, words string, limit int) Call {
	tool, given := s.toolFor(kind, "list"), arguments{"about": words, "limit": strconv.Itoa(limit)}
	if tool.argument("about") == "" || len(q.Terms) > 0 && !tool.speaksQuery() {
		return Call{}
	}
	if len(q.Terms) > 0 {
		given["filter"] = q.Filter()
	}
	return s.call(ctx, tool, q.Project, given)
}

// ranked reads the server's ranking. Without one, it ranks the whole list by its titles.
func (s *Server) ranked(ctx context.Context, call Call, q query.Query, asked search.Query) (found []query.Summary, err error) {
	if call.Tool == "" {
		q.Limit = maxPages * pageSize
		page, err := s.List(ctx, q)
		found = slices.DeleteFunc(page.Items, func(item query.Summary) bool { return asked.Held(item.Title) == 0 })
		slices.SortStableFunc(found, func(a, b query.Summary) int { return asked.Held(b.Title) - asked.Held(a.Title) })
		return found, err
	}
	result, err := s.read(ctx, call)
	for _, record := range ReadList(result, q.Kind).Records {
		found = append(found, record.Summary)
	}
	return found, err
}

func merge(a, b []query.Summary, asked search.Query) (merged []query.Summary) {
	fit := func(item query.Summary) int { return asked.Held(item.Title) + asked.Held(item.Title, item.Snippet) }
	for len(a) > 0 && len(b) > 0 {
		if fit(b[0]) > fit(a[0]) {
			merged, b = append(merged, b[0]), b[1:]
		} else {
			merged, a = append(merged, a[0]), a[1:]
		}
	}
	return slices.Concat(merged, a, b)
}

// The most that is read of another server's list.
const (
	pageSize = 200
	maxPages = 500
)

// evaluate runs a query on another server's list. That server is given the terms
// that it declares, and each of them is checked here too if its records show the field.
func (s *Server) evaluate(ctx context.Context, tool Tool, q query.Query) (page Page, err error) {
	if q.Terms, page.Named, err = s.withIDs(ctx, q); err != nil {
		return page, err
	}
	given, left := narrow(tool, q)
	needsWhole := len(left) > 0 || q.Sort+q.By != ""
	list, err := s.readPages(ctx, tool, given, q, needsWhole)
	if err != nil {
		return page, err
	}
	run := q
	run.Terms = slices.DeleteFunc(slices.Clone(q.Terms), func(t query.Term) bool {
		return !slices.Contains(left, t.String()) && (t.Field == "text" || !shows(list.Records, t.Field))
	})
	if at := slices.IndexFunc(run.Needs(), func(field string) bool { return !shows(list.Records, field) }); at >= 0 {
		return page, cannot("The server's list of %ss does not show the field %s.", q.Of(), run.Needs()[at])
	}
	selected, err := run.Select(s.source(ctx, run, list.Records))
	dropped := len(list.Records) - len(selected.Items)
	if err != nil || list.More && (needsWhole || dropped > 0) {
		return page, cmp.Or(err, cannot("The server gives only part of its list of %ss, so that cannot be filtered, sorted or counted.", q.Of()))
	}
	page.Query, page.Total, page.Undated = q.String(), new(len(selected.Items)), selected.Undated
	if list.More {
		*page.Total, page.AtLeast = max(list.Total, len(list.Records)), list.Total <= len(list.Records)
	}
	if q.By != "" {
		page.SetGroups(q.Groups(selected.Items), q.Limit)
		return page, nil
	}
	if q.Sort == "" { // The server's own order may mean something.
		slices.SortFunc(selected.Items, func(a, b *query.Item) int { return cmp.Compare(a.Turn, b.Turn) })
	}
	for _, it := range selected.Items[:min(len(selected.Items), q.Limit)] {
		page.Items = append(page.Items, q.Dated(list.Records[it.Turn].Summary, it))
	}
	return page, nil
}

// withIDs returns the terms with each ref or short id replaced, since a list holds whole ids, and the records that they name.
func (s *Server) withIDs(ctx context.Context, q query.Query) (terms []query.Term, named []query.Summary, err error) {
	for _, t := range q.Terms {
		t.Values = slices.Clone(t.Values)
		for i, name := range t.Values {
			if !t.NamesRecords() || name == query.None {
				continue
			}
			if r, err := s.Show(ctx, name, q.Project, false); err == nil {
				t.Values[i], named = r.ID, append(named, r.Summary)
			} else if query.KindOf(name) == "" {
				return nil, nil, err
			}
		}
		terms = append(terms, t)
	}
	return terms, named, nil
}

// shows reports whether a list tells the value of a field. An empty list tells all.
func shows(records []*Record, field string) bool {
	return len(records) == 0 || field == "text" || field == "id" || slices.ContainsFunc(records, func(r *Record) bool {
		return r.Value(fieldNames[field]...).Exists() || field == "state" && r.State != "" ||
			field == "parent" && r.Kind != query.Mission && r.Value("mission_id").Exists()
	})
}

// narrow returns the arguments for those terms that the tool declares, and the terms that are left.
func narrow(tool Tool, q query.Query) (given arguments, left []string) {
	given = arguments{"limit": strconv.Itoa(pageSize)}
	for _, t := range q.Terms {
		name, value := tool.argument(append([]string{t.Field}, fieldNames[t.Field]...)...), t.Values[0]
		// Given a word that it spells another way, a server would return nothing, and that would pass for "none".
		needsNaming := t.Field == "state" || t.Field == "priority" || value == query.None || value == query.Me
		if name == "" || given[name] != "" || t.Not || len(t.Values) > 1 || t.Periods() != nil || value == "false" || needsNaming && !tool.names(name, value) {
			left = append(left, t.String())
		} else {
			given[name] = value
		}
	}
	return given, left
}

// readPages follows the cursors of a list. It stops at a page with a total, unless the whole is needed.
func (s *Server) readPages(ctx context.Context, tool Tool, given arguments, q query.Query, needsWhole bool) (list List, err error) {
	seen, cursor := map[string]bool{}, tool.argument("cursor", "page_token")
	for range maxPages {
		result, err := s.read(ctx, s.call(ctx, tool, q.Project, given))
		if err != nil {
			return list, err
		}
		page, had := ReadList(result, q.Of()), len(list.Records)
		if page.Unreadable {
			return list, cannot("The server's list of %ss cannot be read.", q.Of())
		}
		for _, record := range page.Records {
			if !seen[record.ID] {
				record.Item.Turn = int64(len(list.Records)) // By this an item leads back to its record.
				seen[record.ID], list.Records = true, append(list.Records, record)
			}
		}
		list.Total = max(list.Total, page.Total)
		list.More = list.Total > len(list.Records) || page.More && page.Total <= len(page.Records)
		if page.Cursor == "" || cursor == "" || len(list.Records) == had || !needsWhole && list.Total > len(list.Records) {
			break
		}
		given[cursor] = page.Cursor
	}
	return list, nil
}

func (s *Server) source(ctx context.Context, q query.Query, records []*Record) query.Source {
	var status query.Standing
	if slices.ContainsFunc(q.Terms, func(t query.Term) bool { return slices.Contains(t.Values, query.Me) }) {
		status, _ = s.Status(ctx, q.Project, false) // Without it, the user is not known.
	}
	return query.Source{
		User: status.User,
		Matching: func(_, text string) (map[string]bool, error) {
			words, ids := search.Text(text), map[string]bool{}
			for _, r := range records {
				texts := textsOf(gjson.Get(r.JSON, "@values|@flatten"))
				ids[r.ID] = words.Held(texts...) == len(words.Words) && search.HoldsAll(texts, search.Literals(text))
			}
			return ids, nil
		},
		Each: func(visit func(*query.Item)) {
			for _, r := range records {
				visit(&r.Item)
			}
		},
	}
}
