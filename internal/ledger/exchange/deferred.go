package exchange

import (
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
)

// deferred holds what an import can only judge once it has read every record. A later
// line may free a ref, answer a request, or bring a copy of redacted text.
type deferred struct {
	// requests holds the open requests that may be outdated. A request of format 1 does
	// not name the version of its record, so for such a one the value says if it is.
	requests map[string]bool
	// behind holds the records of which the file has an older version.
	behind map[string]bool
	// refs holds, by record, each ref that another record still had.
	refs map[string]string
	// blanked holds, by record, the text that redactions removed.
	blanked map[string][]ledger.Value
	// overwroteSecret is set if the database's free space may now hold such text.
	overwroteSecret bool
}

func newDeferred() deferred {
	return deferred{requests: map[string]bool{}, behind: map[string]bool{}, refs: map[string]string{}, blanked: map[string][]ledger.Value{}}
}

// deferChecks notes what [importer.finish] must look at because of an update.
func (im *importer) deferChecks(u update) error {
	if err := im.noteRedactions(u); err != nil {
		return err
	}
	if u.behind && u.State.Open() {
		im.deferred.behind[u.ID] = true
	}
	if u.before == nil && u.State == ledger.Requested {
		im.deferred.requests[u.ID] = im.deferred.behind[u.TargetID]
	}
	if u.before == nil || len(ledger.Diff(u.before, &u.Record)) == 0 {
		return nil
	}
	requests, err := im.w.OpenRequests(&u.Record)
	for _, id := range requests {
		im.deferred.requests[id] = true
	}
	return err
}

// noteRedactions applies the redactions of a file of format 1, and notes all text
// that an update has blanked.
func (im *importer) noteRedactions(u update) error {
	for _, name := range u.redact {
		removed, err := im.w.Redact(u.ID, name)
		if err != nil {
			return err
		}
		u.Blanked = append(u.Blanked, slices.Concat(removed...)...)
	}
	if u.before == nil {
		return nil
	}
	redacted := slices.Concat(u.redact, merge.Redactions(u.arrived))
	for _, name := range redacted {
		im.report.listRedacted(u.ID, name)
	}
	im.report.Lost = append(im.report.Lost, u.Lost...)
	if len(u.Blanked) > 0 {
		im.deferred.blanked[u.ID] = append(im.deferred.blanked[u.ID], u.Blanked)
	}
	hidSecret := len(u.hidden) > 0 && !u.isEmpty()
	if len(redacted) > 0 || len(u.rewritten) > 0 || hidSecret {
		im.deferred.overwroteSecret = true
	}
	return nil
}

// deferTakenRef leaves a record its old ref for now, if another record has the new one.
func (im *importer) deferTakenRef(u *update) error {
	var held string
	if u.before != nil {
		held = u.before.Ref
	}
	if ledger.RefKey(u.Ref) == "" || u.Ref == held {
		return nil
	}
	twin, err := im.w.FindRef(u.ProjectID, u.Kind, u.Ref)
	if u.ClashesWith(twin) {
		im.deferred.refs[u.ID], u.Ref = u.Ref, held
	}
	return err
}

// finish makes the deferred checks, and fails if a conflict is still open.
func (im *importer) finish() error {
	for _, id := range sortedKeys(im.deferred.refs) {
		if err := im.settleRef(id, im.deferred.refs[id]); err != nil {
			return err
		}
	}
	if im.openConflicts > 0 {
		return conflictError(im.report.Conflicts, im.openConflicts)
	}
	for _, step := range []func() error{im.checkLinks, im.followRedactions, im.expireRequests} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// settleRef gives a record the ref that was deferred. If another record still has
// it, that is a conflict, and the loser goes on without the ref.
func (im *importer) settleRef(id, ref string) error {
	record, err := im.w.Get(id)
	if err != nil {
		return err
	}
	twin, err := im.w.FindRef(record.ProjectID, record.Kind, ref)
	if err != nil {
		return err
	}
	after := record.Clone()
	if after.Ref = ref; after.ClashesWith(twin) {
		im.listConflicts(merge.Conflict{ID: ledger.Brief(ref), Field: "ref", Ours: ledger.Value{twin.ID}, Theirs: ledger.Value{id}, Kept: im.refWinner()})
		if im.options.Prefer != merge.Theirs {
			return im.dropRef(record, ref)
		}
		if err := im.dropRef(twin, twin.Ref); err != nil {
			return err
		}
	}
	return im.w.Carry(record, &after)
}

// refWinner is the preferred side. A tracker's import keeps ours by default.
func (im *importer) refWinner() merge.Side {
	if im.fromTracker && im.options.Prefer == merge.Neither {
		return merge.Ours
	}
	return im.options.Prefer
}

func (im *importer) dropRef(record *ledger.Record, ref string) error {
	before, after := record.Clone(), record.Clone()
	before.Ref, after.Ref = ref, ""
	return im.w.Save(&before, &after, ledger.Merge)
}

// followRedactions blanks the copies of redacted text that this ledger made before
// the redaction arrived, and names the other records that hold the text.
func (im *importer) followRedactions() error {
	if im.report.Added+im.report.Updated+im.report.Events+len(im.deferred.blanked) == 0 {
		return nil
	}
	if err := im.w.RedactCopies(im.deferred.blanked); err != nil {
		return err
	}
	for _, blank := range im.w.Blanked {
		im.deferred.overwroteSecret = true
		im.report.listRedacted(blank.ID, blank.Field)
	}
	var news []ledger.Value
	for _, id := range sortedKeys(im.deferred.blanked) {
		if slices.ContainsFunc(im.report.Redacted, func(f Field) bool { return f.ID == id }) {
			news = append(news, im.deferred.blanked[id]...)
		}
	}
	var err error
	im.report.StillIn, err = im.w.OtherHolders(news)
	return err
}

// expireRequests closes each request whose record is no longer what its author saw.
func (im *importer) expireRequests() error {
	for _, id := range sortedKeys(im.deferred.requests) {
		request, err := im.w.Get(id)
		if err != nil {
			return err
		}
		target, err := im.w.Get(request.TargetID)
		if err != nil {
			return err
		}
		outdated := im.deferred.requests[id]
		if request.TargetVersion != "" {
			outdated = request.TargetVersion != target.Fingerprint()
		}
		if outdated && request.State == ledger.Requested {
			addToList(&im.report, &im.report.Expired, id)
			if err := im.w.Expire(id); err != nil {
				return err
			}
		}
	}
	return nil
}
