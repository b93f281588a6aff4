package exchange

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
)

// Options adjusts an import.
type Options struct {
	// Prefer is the side that wins each conflict. With none, a conflict fails the import.
	Prefer merge.Side
	// DryRun reports what would happen, and changes nothing.
	DryRun bool
	// Folder, if set, is bound to the file's first project, provided that the
	// project is new and the folder has no other.
	Folder string
	// IsTitle may be nil. It reports whether the project's tracker has an item with a title.
	IsTitle func(string) bool
	// AfterMerge may be nil. A sync runs it between its two steps.
	AfterMerge func(projectID string, changed bool) error
}

// Import merges a file into the ledger, wholly or not at all.
func Import(ctx context.Context, service ops.Service, in io.Reader, options Options) (Report, error) {
	return run(ctx, service, options, func(im *importer) error { return im.read(linesOf(in, nil)) })
}

// importer is the state of one import, inside its transaction.
type importer struct {
	planner
	w       *ops.Write
	options Options
	report  Report
	// tracker is set if the records come from one, and not from lines that a person could mend.
	tracker *Tracker
	// share is set if the import is a sync, and syncedName is then the project's name at the last one.
	share      *share
	syncedName string
	// backup is set once the file says that it brings its own audit events.
	backup bool
	// openConflicts counts the conflicts that no side has won.
	openConflicts int
	// redactions holds the redacted fields, once [importer.readEvent] needs them.
	redactions map[Field]bool
	deferred
}

var errDryRun = errors.New("a dry run commits nothing")

// run gives read an importer inside one transaction, which a dry run rolls back.
func run(ctx context.Context, service ops.Service, options Options, read func(*importer) error) (Report, error) {
	if err := service.Store.Create(ctx); err != nil {
		return Report{}, err
	}
	im := &importer{options: options, report: Report{DryRun: options.DryRun}, deferred: newDeferred()}
	err := service.Write(ctx, func(w *ops.Write) error {
		im.w, im.planner = w, newPlanner(w.Tx, service)
		if err := read(im); err != nil || !options.DryRun {
			return err
		}
		return errDryRun
	})
	switch {
	case errors.Is(err, errDryRun):
		return im.report, nil
	case err != nil:
		return Report{}, err
	case im.overwroteSecret || len(im.report.Redacted) > 0:
		return im.report, service.Scrub(ctx)
	}
	return im.report, nil
}

// read merges a whole file or backlog, and then makes the checks that it deferred.
func (im *importer) read(lines sequence) error {
	if err := im.inBatches(lines, im.readLine); err != nil {
		return err
	}
	if err := im.settleRefs(); err != nil {
		return err
	}
	if im.openConflicts > 0 {
		return conflictError(im.report.Conflicts, im.openConflicts)
	}
	for _, check := range []func() error{im.checkLinks, im.followRedactions, im.expireRequests} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) readLine(l line) error {
	if im.share != nil {
		if err := im.share.checkLine(l); err != nil {
			return err
		}
	}
	switch {
	case l.project != nil:
		return im.readProject(*l.project)
	case l.event != nil:
		im.readEvent(*l.event)
		return nil
	case l.record == nil:
		return nil
	}
	err := im.readRecord(l.record)
	if im.tracker != nil && fault.Is(err, ledger.Invalid) {
		addToList(&im.report, &im.report.Problems, secret.Hide(ledger.Brief(l.record.Ref)+" was left out: "+ledger.Fault(err).Message))
		return nil
	}
	return err
}

// readProject adds a project. One that exists keeps its folder, and any name
// that it was given since its last sync.
func (im *importer) readProject(in projectLine) error {
	project := in.Project
	project.Name = secret.Hide(cmp.Or(project.Name, project.DefaultName()))
	if err := project.Validate(); err != nil {
		return err
	}
	if !filepath.IsAbs(project.Path) {
		project.Path = im.options.Folder
	}
	im.project = project.ID
	im.backup = im.backup || in.Backup
	im.options.Folder = "" // Only the file's first project gets it.
	var before ledger.Project
	for _, other := range im.w.Projects() {
		if other.ID == project.ID {
			before = other.Project
		} else if other.Path == project.Path {
			project.Path = ""
		}
	}
	renamedHere := before.Name != cmp.Or(im.syncedName, before.DefaultName())
	switch {
	case before.ID == "":
		im.report.Added++
		im.report.NewProjects = append(im.report.NewProjects, project)
	case !renamedHere && before.Name != project.Name:
		im.report.Updated++
		im.report.Changed = append(im.report.Changed, Changed{ID: project.ID, Title: project.Name, Fields: []string{"name"}})
		project.Path, project.Repository = before.Path, before.Repository
	default:
		im.report.Skipped++
		return nil
	}
	im.w.PutProject(project)
	if !im.backup {
		im.w.Append(im.w.Actor.NewEvent(im.w.Now, ledger.Import, project.ID, project.ID, project.Diff(before)))
	}
	return nil
}

// readEvent restores an event that has a line of its own: one of a project, or
// any event in a backup of format 1. Nothing says whether it came before a
// redaction or after, so its values of redacted fields are blanked.
func (im *importer) readEvent(event ledger.Event) {
	if im.redactions == nil {
		im.redactions = map[Field]bool{}
		for _, e := range im.w.Redactions() {
			for _, change := range e.Changes {
				im.redactions[Field{e.RecordID, change.Field}] = true
			}
		}
	}
	for i, change := range event.Changes {
		if im.redactions[Field{event.RecordID, change.Field}] {
			event.Changes[i].Before.Redact()
			event.Changes[i].After.Redact()
		}
	}
	if hidden := hideInEvent(&event); im.w.Log(event) {
		im.report.countEvent(event)
		im.report.listFields(&im.report.Secrets, event.RecordID, hidden...)
	}
}

func (im *importer) readRecord(in *incoming) error {
	u, err := im.plan(in, im.options.Prefer)
	if err != nil {
		return err
	}
	if u.before == nil && in.item != nil && in.item.IsObsolete != nil && in.item.IsObsolete() {
		return nil
	}
	if u.ours != nil {
		if areTwo, err := im.keepApart(*u.ours, in.Copy); areTwo || err != nil {
			return err
		}
	}
	im.listConflicts(u.Conflicts...)
	im.report.Astray = append(im.report.Astray, u.Astray...)
	if !u.isEmpty() {
		if err := im.store(&u); err != nil {
			return err
		}
		im.report.listFields(&im.report.Secrets, u.ID, u.hidden...)
		im.overwroteSecret = im.overwroteSecret || u.before != nil && len(u.hidden)+len(u.rewritten) > 0
	}
	im.report.count(u)
	im.noteDifferences(u)
	if err := im.noteRedactions(u); err != nil {
		return err
	}
	im.watchRequests(u)
	return nil
}

func (im *importer) listConflicts(conflicts ...merge.Conflict) {
	addToList(&im.report, &im.report.Conflicts, conflicts...)
	if len(conflicts) > 0 && conflicts[0].Kept == merge.Neither {
		im.openConflicts += len(conflicts)
	}
}

// store writes an update through the ledger's write path.
func (im *importer) store(u *update) error {
	events := slices.Clip(u.arrived)
	// An event of our own comes after those that it builds on, whatever the clock says.
	log := func(event ledger.Event) {
		event.At = u.After(event.At, event.Changes)
		events, u.History = append(events, event), append(slices.Clip(u.History), event)
	}
	// A record that a backup restores gets its events from that backup.
	if restored := im.backup && u.before == nil; len(u.imported) > 0 && !restored {
		log(im.importEvent(u))
	}
	if len(u.Choices) > 0 {
		log(im.w.Actor.NewEvent(im.now, ledger.Merge, u.ProjectID, u.ID, u.Choices))
	}
	im.deferTakenRef(u)
	if err := im.w.Carry(u.before, &u.Record, events...); err != nil {
		return err
	}
	for _, event := range u.rewritten {
		im.w.RewriteChanges(event)
	}
	return nil
}

// importEvent is under the tracker's name and at the item's own time, if that is a new one.
func (im *importer) importEvent(u *update) ledger.Event {
	event := im.w.Actor.NewEvent(im.now, ledger.Import, u.ProjectID, u.ID, u.imported)
	if u.item == nil {
		return event
	}
	at := u.item.Origin.At.UTC().Truncate(ledger.Tick)
	isNew := !slices.ContainsFunc(u.History, func(e ledger.Event) bool { return e.Action == ledger.Import && !e.At.Before(at) })
	if isNew && !at.IsZero() && at.Before(im.now) {
		event.At = at
	}
	event.ID, event.Actor, event.Via = u.item.Origin.EventID(), cmp.Or(im.tracker.Name, event.Actor), ledger.CLI
	return event
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
