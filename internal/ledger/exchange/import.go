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
}

// Import merges a file into the ledger, wholly or not at all.
func Import(ctx context.Context, service ops.Service, in io.ReadSeeker, options Options) (Report, error) {
	return run(ctx, service, options, func(im *importer) error {
		if _, err := in.Seek(0, io.SeekStart); err != nil {
			return err
		}
		return im.readLines(in, nil, func(line) error { return nil })
	})
}

// importer is the state of one import, inside its transaction.
type importer struct {
	planner
	w       *ops.Write
	options Options
	report  Report
	// fromTracker is set if the records come from a tracker, and not from lines that a person could mend.
	fromTracker bool
	// backup is set once the file says that it brings its own audit events.
	backup bool
	// syncedName is the project's name at the last sync, if this import is a sync.
	syncedName string
	// openConflicts counts the conflicts that no side has won.
	openConflicts int
	deferred      deferred
	// redactions holds the redacted fields by record, once [importer.readEvent] needs them.
	redactions map[string][]string
}

var errDryRun = errors.New("a dry run commits nothing")

// run gives read an importer inside one transaction, which a dry run rolls back.
func run(ctx context.Context, service ops.Service, options Options, read func(*importer) error) (Report, error) {
	if err := service.Store.Create(ctx); err != nil {
		return Report{}, err
	}
	var im *importer
	err := service.Write(ctx, func(w *ops.Write) error {
		im = &importer{planner: newPlanner(w, service), w: w, options: options, deferred: newDeferred()}
		im.report.DryRun = options.DryRun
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
	case im.deferred.overwroteSecret:
		return im.report, service.Scrub(ctx)
	}
	return im.report, nil
}

// readLines merges a whole file. Each line must first pass the caller's check.
func (im *importer) readLines(in io.Reader, known knownLines, check func(line) error) error {
	err := eachLine(in, known, im.expect, func(l line) error {
		switch err := check(l); {
		case err != nil:
			return err
		case l.project != nil:
			return im.readProject(*l.project)
		case l.event != nil:
			return im.readEvent(*l.event)
		case l.record != nil:
			return im.readRecord(l.record)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return im.finish()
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
	projects, err := im.w.Projects()
	if err != nil {
		return err
	}
	var before ledger.Project
	for _, other := range projects {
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
		name := project.Name
		project = before
		project.Name = name
	default:
		im.report.Skipped++
		return nil
	}
	if err := im.w.PutProject(project); err != nil || im.backup {
		return err
	}
	_, err = im.w.Log(im.w.Actor.NewEvent(im.w.Now, ledger.Import, project.ID, project.ID, project.Diff(before)))
	return err
}

// readEvent restores an event that has a line of its own: one of a project, or
// any event in a backup of format 1. Nothing says whether it came before a
// redaction or after, so its values of redacted fields are blanked.
func (im *importer) readEvent(event ledger.Event) error {
	if im.redactions == nil {
		events, err := im.w.Redactions()
		if err != nil {
			return err
		}
		im.redactions = map[string][]string{}
		for _, e := range events {
			im.redactions[e.RecordID] = append(im.redactions[e.RecordID], merge.Redactions([]ledger.Event{e})...)
		}
	}
	for i, change := range event.Changes {
		if slices.Contains(im.redactions[event.RecordID], change.Field) {
			event.Changes[i].Before.Redact()
			event.Changes[i].After.Redact()
		}
	}
	hidden := hideInEvent(&event)
	added, err := im.w.Log(event)
	if added {
		im.report.countEvent(event)
		im.report.listSecrets(event.RecordID, hidden)
	}
	return err
}

func (im *importer) readRecord(in *incoming) error {
	u, err := im.plan(in, im.options.Prefer)
	if err != nil {
		return err
	}
	im.listConflicts(u.Conflicts...)
	if !u.isEmpty() {
		if err := im.store(&u); err != nil {
			return err
		}
		im.report.listSecrets(u.ID, u.hidden)
	}
	im.report.count(u)
	return im.deferChecks(u)
}

func (im *importer) listConflicts(conflicts ...merge.Conflict) {
	addToList(&im.report, &im.report.Conflicts, conflicts...)
	if im.options.Prefer == merge.Neither {
		im.openConflicts += len(conflicts)
	}
}

// store writes an update through the ledger's write path.
func (im *importer) store(u *update) error {
	events := slices.Clone(u.arrived)
	// An event of our own comes after all that it has seen, whatever the clock says.
	at := im.w.Now
	log := func(action string, changes []ledger.Change) {
		if last := len(u.History) - 1; last >= 0 && !at.After(u.History[last].At) {
			at = u.History[last].At.Add(ledger.Tick)
		}
		events = append(events, im.w.Actor.NewEvent(at, action, u.ProjectID, u.ID, changes))
		at = at.Add(ledger.Tick)
	}
	// A record that a backup restores gets its events from that backup.
	if restored := im.backup && u.before == nil; len(u.imported) > 0 && !restored {
		log(ledger.Import, u.imported)
	}
	if len(u.Choices) > 0 {
		log(ledger.Merge, u.Choices)
	}
	if u.undated {
		u.UpdatedAt = merge.Latest(u.UpdatedAt, im.w.Now)
	}
	if err := im.deferTakenRef(u); err != nil {
		return err
	}
	if err := im.w.Carry(u.before, &u.Record, events...); err != nil {
		return err
	}
	for _, event := range u.rewritten {
		if err := im.w.RewriteChanges(event); err != nil {
			return err
		}
	}
	return nil
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
