package exchange

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

func (im *importer) readRecord(kind ledger.Kind, line []byte) error {
	var in recordLine
	if err := decodeRecord(kind, line, &in); err != nil {
		return err
	}
	theirs, byRef := &in.Record, in.ID == ""
	if err := im.place(theirs); err != nil {
		return err
	}
	ours, err := im.counterpart(theirs)
	if err != nil {
		return err
	}
	if err := theirs.Validate(); err != nil {
		return err
	}
	minimal := len(theirs.Revisions) == 0
	theirs.Seal()
	if ours == nil {
		im.Added++
		theirs.CreatedAt = cmp.Or(theirs.CreatedAt, theirs.UpdatedAt, im.now)
		theirs.UpdatedAt = cmp.Or(theirs.UpdatedAt, theirs.CreatedAt)
		return im.add(theirs)
	}
	ours.Seal()
	if !minimal {
		return im.merge(ours, theirs, theirs.Includes(ours))
	}
	// A line with no lineage speaks only of the fields that it gives.
	overlay := recordLine{Record: ours.Clone()}
	if err := decodeRecord(kind, line, &overlay); err != nil {
		return err
	}
	overlay.ID, overlay.ProjectID, overlay.Revisions, overlay.UpdatedAt = ours.ID, ours.ProjectID, theirs.Revisions, theirs.UpdatedAt
	if err := overlay.Validate(); err != nil {
		return err
	}
	im.redactions.guardRecord(ours, &overlay.Record)
	if len(ledger.Diff(ours, &overlay.Record)) == 0 {
		im.Skipped++
		return nil
	}
	return im.merge(ours, &overlay.Record, byRef && ours.Pristine())
}

func decodeRecord(kind ledger.Kind, line []byte, in *recordLine) (err error) {
	if err := decode(line, in); err != nil {
		return err
	}
	in.Kind = kind
	in.Tidy()
	in.State, err = kind.ParseState(string(cmp.Or(in.State, kind.Initial())))
	return cmp.Or(tidyTime(&in.CreatedAt), tidyTime(&in.UpdatedAt), err)
}

// place settles the record's project, and checks that what it belongs to is there.
func (im *importer) place(r *ledger.Record) error {
	if r.ProjectID = cmp.Or(r.ProjectID, im.project); r.ProjectID != im.project || im.project == "" {
		project, _, err := im.service.Choose(im.tx, r.ProjectID)
		if err != nil {
			return err
		}
		if r.ProjectID == "" {
			im.project = project.ID
		}
		r.ProjectID = project.ID
	}
	return nil
}

// counterpart finds this ledger's copy of a record, and gives an id to a line
// that has only a ref.
func (im *importer) counterpart(r *ledger.Record) (*ledger.Record, error) {
	if r.ID == "" && r.Ref == "" {
		return nil, fault.New(ledger.Invalid, "each %s needs an id or a ref, so that importing it again adds no twin", r.Kind)
	}
	if r.Ref != "" {
		twin, err := im.tx.FindRef(r.ProjectID, r.Kind, r.Ref)
		switch {
		case err != nil:
			return nil, err
		case twin != nil && r.ID != "" && r.ID != twin.ID:
			return nil, fault.New(ledger.Conflict, "the ref %q already belongs to %s", ledger.Brief(r.Ref), twin.ID)
		case twin != nil:
			r.ID = twin.ID
			return twin, nil
		}
	}
	if r.ID == "" {
		return im.deriveID(r)
	}
	ours, err := im.tx.Find(r.ID)
	if ours != nil && ours.ProjectID != r.ProjectID {
		return nil, fault.New(ledger.Conflict, "%s already belongs to %s", r.ID, ours.ProjectID)
	}
	return ours, err
}

// deriveID hashes the ref, so that two ledgers that import one item agree on its
// id. It returns the record with that id if its ref was redacted.
func (im *importer) deriveID(r *ledger.Record) (*ledger.Record, error) {
	for sum := sha256.Sum256([]byte(r.ProjectID + " " + r.Ref)); ; sum = sha256.Sum256(sum[:]) {
		r.ID = fmt.Sprintf("%s_%x", r.Kind, sum[:4])
		if ours, err := im.tx.Find(r.ID); ours == nil || ours.Ref == ledger.Redacted && ours.ProjectID == r.ProjectID {
			return ours, err
		}
	}
}

// merge settles two copies of a record. The file's is newer if it has seen all
// that this ledger's has.
func (im *importer) merge(ours, theirs *ledger.Record, newer bool) error {
	same := len(ledger.Diff(ours, theirs)) == 0
	seen := ours.Includes(theirs)
	theirs.CreatedAt = cmp.Or(theirs.CreatedAt, ours.CreatedAt)
	switch {
	case seen && (same || !theirs.Includes(ours)):
		im.Skipped++
		return nil
	case newer && !seen:
		im.Updated++
		theirs.UpdatedAt = cmp.Or(theirs.UpdatedAt, im.now)
		ancestry := ours.Clone()
		if !theirs.Includes(ours) {
			ancestry.Absorb(theirs)
			theirs.Revisions = ancestry.Revisions
		}
		theirs.Seal()
		return im.replace(ours, theirs)
	case same, im.Prefer == Ours:
		im.Skipped++
		return im.settle(ours, ours.Clone(), theirs)
	case im.Prefer == Theirs:
		im.Updated++
		im.redactions.guardRecord(ours, theirs)
		return im.settle(ours, *theirs, ours)
	}
	if im.conflictCount++; len(im.conflicts) < conflictsNamed {
		im.conflicts = append(im.conflicts, ours.ID)
	}
	return nil
}

// settle stores the winner as a descendant of both copies, so that the other
// ledger takes it as newer, and the same file raises no second conflict.
func (im *importer) settle(ours *ledger.Record, winner ledger.Record, loser *ledger.Record) error {
	winner.Absorb(loser)
	if len(ledger.Diff(&winner, loser)) == 0 {
		winner.Seal()
	} else {
		winner.Supplant()
	}
	winner.UpdatedAt = cmp.Or(winner.UpdatedAt, im.now)
	return im.replace(ours, &winner)
}

func (im *importer) add(r *ledger.Record) error {
	if err := im.tx.Carry(nil, r); err != nil || im.backup {
		return err
	}
	return im.log(r.ProjectID, r.ID, ledger.Diff(&ledger.Record{}, r))
}

// replace logs even what a backup changes: its own events may not tell of that.
func (im *importer) replace(before, after *ledger.Record) error {
	changes := ledger.Diff(before, after)
	for _, change := range changes {
		if change.After.IsRedacted() && len(change.Before) > 0 {
			im.Redacted = append(im.Redacted, Field{after.ID, change.Field})
		}
	}
	if len(changes) > 0 {
		requests, err := im.tx.OpenRequests(after)
		if err != nil {
			return err
		}
		im.outdated = append(im.outdated, requests...)
	}
	if err := im.tx.Carry(before, after); err != nil {
		return err
	}
	return im.log(after.ProjectID, after.ID, changes)
}
