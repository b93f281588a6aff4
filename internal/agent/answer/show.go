package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"assync/internal/agent/adapter"
	"assync/internal/query"
	"assync/internal/query/layout"
)

// How much of a record prints, in characters and in items.
const (
	briefText  = 240
	briefItems = 5
	maxField   = 20_000
	maxItems   = 50
)

// ShowFields lists the fields that a show can name on any server. It also takes a server's own names.
func ShowFields() []string {
	return []string{
		"assignee", "priority", "labels", "created", "closed", "updated", "goal", "criteria", "note", "outcome", "rationale", "options",
		"parent", "children", "dependencies", "dependents", "successor", "related", "comments", "latest-comment", "commits", "all",
	}
}

// record reads the record that the query is about.
func (w *telling) record(ctx context.Context, slow bool) (r adapter.Shown, err error) {
	name := w.q.Record
	if w.q.ByTopic {
		if name, err = w.bestMatch(ctx); err != nil {
			return r, err
		}
	}
	if r, err = w.Server.Show(ctx, name, w.q.Project, slow); !adapter.IsRefusal(err) {
		return r, err
	}
	// A record that cannot be shown may have been in a list.
	if listed, known := w.Evidence().Lookup(name); known && w.q.Project == "" && len(w.q.Words) == 0 {
		return adapter.Shown{Record: adapter.Record{Kind: listed.Kind, Summary: query.Summary{ID: listed.ID, Ref: listed.Ref, State: listed.State, Title: listed.Title}}}, nil
	}
	return r, err
}

// heading adds a record's line, and its project if that is not the one asked about.
func (w *telling) heading(r adapter.Shown) {
	r.Note = ""
	w.records([]query.Summary{r.Summary})
	if asked := w.Server.ProjectID(); r.Project != "" && asked != "" && !strings.EqualFold(r.Project, asked) {
		w.Indented(func() { w.Field("Project", r.Project) })
	}
}

func (w *telling) show(ctx context.Context) (err error) {
	if adapter.IsProject(w.q.Record) {
		w.q = query.Query{Verb: query.Status, Project: w.q.Record}
		return w.status(ctx)
	}
	r, err := w.record(ctx, slices.ContainsFunc(w.q.Words, func(name string) bool { return name == "all" || strings.HasPrefix(name, "commit") }))
	if err != nil {
		return err
	}
	w.heading(r)
	w.Indented(func() {
		names := slices.DeleteFunc(slices.Clone(w.q.Words), func(name string) bool {
			return adapter.IsOneOf(name, "id", "ref", "kind", "state", "status", "title", "question", "name", "summary", "ready")
		})
		if len(names) == 0 {
			w.whatMatters(r)
		}
		for _, name := range names {
			err = cmp.Or(err, w.field(r, name))
		}
		// A note often names a commit that git does not know, or an obstacle that is no record.
		if slices.Equal(names, []string{"commits"}) && len(r.Commits) == 0 || slices.Equal(names, []string{"dependencies"}) && r.State == query.Blocked {
			w.Field("Note", excerpt(r.Note, 2*briefText))
		}
	})
	return err
}

// whatMatters adds who has a record and where it stands, and then why.
func (w *telling) whatMatters(r adapter.Shown) {
	if r.Next == nil { // Of another server's fields, we cannot tell which matter.
		w.allFields(r, briefText, briefItems)
		return
	}
	var facts []string
	add := func(form, value string) {
		if value != "" {
			facts = append(facts, strings.Replace(form, "%s", value, 1))
		}
	}
	add("from %s", r.From)
	if add("to %s", r.To); r.To == "" {
		add("assigned to %s", r.Assignee)
	}
	add("%s priority", r.Priority.Name())
	add(string(cmp.Or(r.State, query.Closed))+" on %s", query.Day(r.Item.Closed))
	switch {
	case r.Ready == nil || len(r.WaitsFor) > 0:
	case *r.Ready:
		facts = append(facts, "ready to start")
	default:
		facts = append(facts, "shelved")
	}
	if c := r.Children; c != nil {
		add("%s children completed", fmt.Sprint(c.Completed, " of ", c.Total))
	}
	if len(facts) > 0 {
		w.Row(layout.Capital(strings.Join(facts, ", ")) + ".")
	}
	w.section("It waits for:", awaited(r), briefItems, 0)
	w.section("Its successor:", related(r, "successor"), 1, 0)
	if r.Kind == query.Handoff {
		w.section("Its mission:", related(r, "mission"), 1, 0)
	}
	unanswered := slices.DeleteFunc(related(r, "decision", "handoff", "authorization"), func(other query.Summary) bool {
		return other.State != query.Pending && other.State != query.Requested
	})
	w.section("Waiting for a person:", unanswered, briefItems, 0)
	w.Field("Note", excerpt(strings.Join(r.Field("note", "notes"), "\n"), briefText))
	w.Field("Outcome", excerpt(strings.Join(r.Field("outcome"), "\n"), 2*briefText))
	for _, name := range []string{"options", "remaining", "uncertain"} {
		if values := r.Field(name); r.State.Open() {
			w.Field(label(name), values[:min(len(values), briefItems)]...)
			w.More(len(values) - briefItems)
		}
	}
}

func related(r adapter.Shown, relations ...string) (items []query.Summary) {
	for _, other := range r.Related {
		if len(relations) == 0 || slices.Contains(relations, other.Relation) {
			items = append(items, other.Summary)
		}
	}
	return items
}

func awaited(r adapter.Shown) []query.Summary {
	return slices.DeleteFunc(related(r, "dependency"), func(other query.Summary) bool { return !slices.Contains(r.WaitsFor, other.ID) })
}

// field adds a field in full. It says so if the record has no value for it.
func (w *telling) field(r adapter.Shown, name string) error {
	name = ourName(name)
	relations := map[string][]string{
		"parent": {"parent", "mission"}, "children": {"child"}, "dependencies": {"dependency"}, "dependents": {"dependent"},
		"successor": {"successor"}, "handoffs": {"handoff"}, "decisions": {"decision"}, "related": {},
	}
	if relation, isLink := relations[name]; isLink && len(related(r, relation...)) > 0 {
		w.section(label(name)+":", related(r, relation...), maxItems, 0)
		if r.MoreRelated && !slices.Contains([]string{"parent", "dependencies", "successor"}, name) {
			w.Row("There may be more.")
		}
		return nil
	}
	switch values := valuesOf(r, name); {
	case name == "all":
		w.allFields(r, maxField, maxItems)
	case len(values) > 0:
		w.Field(label(name), values[:min(len(values), maxItems)]...)
		w.More(len(values) - maxItems)
	case slices.Contains(ShowFields(), name) || relations[name] != nil:
		w.Field(label(name), "not recorded")
	case w.isUsers(strings.NewReplacer("_", " ", "-", " ").Replace(name)):
		return &adapter.Refusal{Cause: "The record has no such field."}
	default:
		return Mistake(fmt.Sprintf("%q is no field; use %s", query.Brief(name), query.Join(ShowFields(), "or")))
	}
	return nil
}

func ourName(name string) string {
	for ours, others := range map[string][]string{
		"labels": {"label", "tags"}, "created": {"created_at"}, "closed": {"closed_at"}, "updated": {"updated_at"}, "goal": {"description"},
		"criteria": {"acceptance_criteria"}, "note": {"notes"}, "children": {"subtasks"}, "dependencies": {"depends_on", "waits_for"},
		"successor": {"superseded_by"}, "parent": {"parent_id", "mission", "mission_id"}, "commits": {"commit"}, "latest-comment": {"latest_comment"},
	} {
		if adapter.IsOneOf(name, others...) {
			return ours
		}
	}
	return name
}

func valuesOf(r adapter.Shown, name string) (values []string) {
	switch name {
	case "assignee":
		values = []string{r.Assignee}
	case "priority":
		values = []string{r.Priority.Name()}
	case "created", "closed", "updated":
		values = []string{query.Day(map[string]time.Time{"created": r.Item.Created, "closed": r.Item.Closed, "updated": r.Item.Updated}[name])}
	case "labels":
		values = []string{strings.Join(r.Field("labels", "tags"), ", ")}
	case "criteria":
		for _, criterion := range r.Field("acceptance_criteria") {
			box := "[ ] "
			if slices.Contains(r.Field("criteria_met"), criterion) {
				box = "[x] "
			}
			values = append(values, box+criterion)
		}
	case "comments", "latest-comment":
		for _, c := range r.Comments[max(len(r.Comments)-map[string]int{"comments": maxItems, "latest-comment": 1}[name], 0):] {
			values = append(values, fmt.Sprintf("%s (%s, %s)", cut(c.Text, maxField), c.Author, query.Day(c.At)))
		}
	case "commits":
		for _, c := range r.Commits {
			values = append(values, c.Hash+"  "+c.Date+"  "+c.Subject)
		}
	}
	if strings.Join(values, "") != "" {
		return values
	}
	values = nil
	for _, f := range r.Fields {
		if adapter.IsOneOf(ourName(f.Name), name) {
			for _, value := range f.Values {
				values = append(values, cut(value, maxField))
			}
		}
	}
	return values
}

func (w *telling) allFields(r adapter.Shown, mostText, mostItems int) {
	names := []string{"comments", "commits"}
	for _, f := range slices.Backward(r.Fields) {
		isInLine := slices.Contains([]string{r.ID, r.Title, r.Ref, string(r.Kind), r.Project}, f.Values[0]) || adapter.IsOneOf(f.Name, "state", "status", "criteria_met")
		isRelated := slices.ContainsFunc(r.Related, func(other query.Related) bool { return other.ID == f.Values[0] })
		if name := ourName(f.Name); !isInLine && !isRelated && !slices.Contains(names, name) {
			names = slices.Insert(names, 0, name)
		}
	}
	for _, name := range names {
		values := valuesOf(r, name)
		w.Field(label(name), cut(strings.Join(values[:min(len(values), mostItems)], "\n"), mostText))
	}
	w.section("Related:", related(r), maxItems, 0)
}

// label writes latest-comment and base_commit as people do.
func label(name string) string {
	return layout.Capital(strings.NewReplacer("_", " ", "-", " ").Replace(cmp.Or(name, "value")))
}
