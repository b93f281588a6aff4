package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"assync/internal/agent/adapter"
	"assync/internal/query"
	"assync/internal/query/layout"
)

func (w *telling) status(ctx context.Context) error {
	fields := slices.DeleteFunc(slices.Clone(w.q.Words), func(field string) bool { return field == "all" })
	if len(fields) == len(w.q.Words) {
		status, err := w.Server.Status(ctx, w.q.Project, slices.Contains(fields, "dirty") || slices.Contains(fields, "last-change"))
		if err != nil {
			return err
		}
		return w.standing(ctx, status, fields)
	}
	statuses, err := w.Server.Statuses(ctx)
	for i, status := range statuses {
		if i > 0 {
			w.Row()
		}
		w.Row(nameOf(status))
		w.Indented(func() { err = cmp.Or(err, w.standing(ctx, status, fields)) })
	}
	return err
}

// standing adds the named parts of a status. With none named, it adds those that are not empty, the work in progress first.
func (w *telling) standing(ctx context.Context, s query.Standing, fields []string) error {
	if s.Counts.Missions == nil {
		return w.otherStanding(ctx, s, fields)
	}
	part := func(field, heading, none string, items []query.Summary, more int, columns ...string) {
		switch isNamed := slices.Contains(fields, field); {
		case len(items) == 0 && (isNamed || len(fields) == 0 && field == "active"):
			w.Row(none)
		case isNamed:
			w.section(heading, items, len(items), more, columns...)
		case len(fields) == 0 && field != "ready":
			w.section(heading, items, briefItems, more, columns...)
		}
	}
	part("active", "In progress:", "Nothing is in progress.", s.InProgress, s.MoreInProgress, "assignee")
	part("waiting", "Waiting for a person:", "Nothing waits for a person.", s.Waiting, s.MoreWaiting)
	part("ready", "Ready to start:", "Nothing is ready to start.", s.Ready, s.MoreReady, "priority")
	if len(fields) == 0 || slices.Contains(fields, "counts") {
		w.Counts(s.Counts)
	}
	w.repository(s, fields)
	if slices.Contains(fields, "mine") {
		return w.mine(ctx, s)
	}
	return nil
}

// otherStanding makes up for a status that holds no records.
func (w *telling) otherStanding(ctx context.Context, s query.Standing, fields []string) error {
	w.repository(s, fields)
	if slices.ContainsFunc(fields, func(field string) bool { return slices.Contains([]string{"waiting", "mine", "ready", "counts"}, field) }) {
		return &adapter.Refusal{Cause: "The server's status does not hold that; ask for a list."}
	}
	if len(fields) == 0 || slices.Contains(fields, "active") {
		// Without the list, what the status gave still holds.
		if page, err := w.listOf(ctx, s, "missions state:active"); err == nil {
			w.section("In progress:", page.Items, briefItems, *page.Total-len(page.Items))
		}
	}
	return nil
}

func (w *telling) listOf(ctx context.Context, s query.Standing, filter string) (adapter.Page, error) {
	q := query.Query{Verb: query.List, Limit: firstFew}
	if s.ProjectID != w.Server.ProjectID() { // Or else the same list would be read twice.
		q.Project = s.ProjectID
	}
	if err := q.Add(filter, w.Now); err != nil {
		return adapter.Page{}, err
	}
	return w.Server.List(ctx, q)
}

// mine adds what only the user can move on, with the commands that answer each request.
func (w *telling) mine(ctx context.Context, s query.Standing) error {
	for _, request := range s.Requests {
		w.Line("%s asks to %s:", request.By, strings.ReplaceAll(request.Action, "_", " "))
		w.Indented(func() {
			w.records([]query.Summary{request.Target})
			w.Field("Reason", request.Reason)
			w.Command(strings.Join(request.Next, "\n"))
		})
	}
	for _, own := range [][2]string{
		{"Decisions to make:", "decisions state:pending"},
		{"Handed to you:", "handoffs state:pending assignee:me"},
		{"Yours, and blocked:", "missions state:blocked assignee:me"},
	} {
		page, err := w.listOf(ctx, s, own[1])
		if err != nil {
			return err
		}
		w.section(own[0], page.Items, briefItems, *page.Total-len(page.Items))
	}
	if len(w.Records) == 0 {
		w.Row("Nothing waits for you.")
	}
	return nil
}

func nameOf(s query.Standing) string {
	if s.Name == "" || "project_"+s.Name == s.ProjectID {
		return cmp.Or(s.ProjectID, "The project")
	}
	return cmp.Or(s.ProjectID, "The project") + " (" + s.Name + ")"
}

func (w *telling) repository(s query.Standing, fields []string) {
	isAsked := slices.ContainsFunc(fields, func(field string) bool { return field == "branch" || field == "head" || field == "dirty" })
	if len(fields) == 0 || isAsked {
		w.Row(nameOf(s) + position(s, isAsked))
	}
	if isAsked {
		w.Field("Git", s.GitError)
	}
	if slices.Contains(fields, "path") {
		w.Field("Folder", cmp.Or(s.Path, "not recorded"))
	}
	if slices.Contains(fields, "last-change") {
		w.Field("Last change", layout.Time(s.LastChange))
	}
	if slices.Contains(fields, "last-change") && s.CommitsSince != nil {
		w.Field("Commits since", fmt.Sprint(*s.CommitsSince))
	}
}

// position ends the sentence that begins with the project's name.
func position(s query.Standing, wholeHash bool) string {
	const shortHash = 12
	if s.Branch == "" && s.Head == "" {
		return " has no branch or commit on record."
	}
	text := " is on no branch"
	if s.Branch != "" {
		text = " is on branch " + s.Branch
	}
	if !wholeHash {
		s.Head = s.Head[:min(len(s.Head), shortHash)]
	}
	if s.Head != "" {
		text += " at commit " + s.Head
	}
	switch {
	case s.Dirty == nil:
		return text + "."
	case *s.Dirty:
		return text + ", with uncommitted changes."
	}
	return text + ", with a clean working tree."
}
