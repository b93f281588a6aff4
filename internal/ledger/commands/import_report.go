package commands

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/tracker"
	"assync/internal/shared/termtext"
)

// imported lays out the report of any import.
func (v *view) imported(r exchange.Report) {
	v.Line("%d added, %d updated, %d skipped", r.Added, r.Updated, r.Skipped)
	// A first import skips at most its project, and a list of all its records helps nobody.
	if r.Skipped <= 1 && r.Updated == 0 && !r.DryRun {
		r.Changed = nil
	}
	v.changes(r)
	v.notes(r)
}

// changes says what came in, and from whom.
func (v *view) changes(r exchange.Report) {
	for _, changed := range r.Changed {
		what := cmp.Or(ledger.Join(changed.Fields), "new")
		if len(changed.By) > 0 {
			what += ", by " + ledger.Join(changed.By)
		}
		v.Row(changed.ID, termtext.Shorten(changed.Title, 50), "("+what+")")
	}
	if len(r.Changed) > 0 {
		v.More(r.Added + r.Updated - len(r.NewProjects) - len(r.Changed))
	}
	if r.Events > 0 {
		v.authors(r)
	}
}

func (v *view) authors(r exchange.Report) {
	const named = 10
	authors := slices.SortedFunc(maps.Keys(r.From), func(a, b string) int { return cmp.Or(r.From[b]-r.From[a], strings.Compare(a, b)) })
	var parts []string
	for _, author := range authors[:min(len(authors), named)] {
		parts = append(parts, fmt.Sprintf("%d by %s", r.From[author], ledger.Brief(author)))
	}
	if len(authors) > named {
		parts = append(parts, "the rest by others")
	}
	v.Line("History gained %s: %s", termtext.Count(r.Events, "event"), ledger.Join(parts))
}

// notes lists all in a report that a person may want to act on.
func (v *view) notes(r exchange.Report) {
	for _, conflict := range r.Conflicts {
		v.Line("Kept %s in %s", conflict.Kept, exchange.DescribeConflict(conflict))
	}
	for _, field := range r.Redacted {
		v.Line("Redacted %s of %s, as in another copy.", field.Name, field.ID)
	}
	for _, lost := range r.Lost {
		v.Line("That blanked this edit of %s of %s, which is kept nowhere. Set it again without the secret:", lost.Field, lost.ID)
		v.Field("", lost.Text...)
	}
	v.stillIn(r.StillIn)
	for _, field := range r.Secrets {
		v.Line("Blanked a credential in %s of %s. Revoke it, as its source still holds it.", field.Name, field.ID)
	}
	for _, id := range r.Expired {
		v.Line("%s has expired, since its record changed after the request.", id)
	}
	for _, problem := range r.Problems {
		v.Line("Warning: %s", problem)
	}
	if r.Unlisted > 0 {
		v.Line("and %d more such notes", r.Unlisted)
	}
	for _, project := range r.NewProjects {
		if project.Path != "" {
			v.Line("Registered %s at %s", project.ID, project.Path)
		} else {
			v.Line("To give %[1]s its folder, run: assync project register PATH --id %[1]s", project.ID)
		}
	}
	if r.DryRun {
		v.Line("This was a dry run: nothing was changed.")
	}
}

// warnings gives one line to each kind of problem. --json lists them all.
func (v *view) warnings(source tracker.Summary) {
	if source.Skipped > 1 {
		v.Line("Skipped %d files or lines that could not be read.", source.Skipped)
	}
	for _, warning := range source.Warnings {
		if warning.Count == 1 {
			v.Line("Warning: %s", warning.First)
		} else {
			v.Line("Warning: %s (and %d more like it, which --json lists)", warning.First, warning.Count-1)
		}
	}
}

func (v *view) stillIn(ids []string) {
	if len(ids) > 0 {
		v.Line("Its text, or a part, is also in another field, present or past, of: %s", ledger.Join(ids))
	}
}
