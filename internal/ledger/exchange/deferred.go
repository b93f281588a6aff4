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
	// overwroteSecret is set if the database's free space may now hold a secret.
	overwroteSecret bool
}

func newDeferred() deferred {
	return deferred{requests: map[string]bool{}, behind: map[string]bool{}, refs: map[string]string{}, blanked: map[string][]ledger.Value{}}
}

// noteRedactions applies the redactions of a file of format 1, and notes all text
// that an update has blanked.
func (im *importer) noteRedactions(u update) error {
	if u.before == nil {
		return nil
	}
	for _, name := range u.redact {
		removed, err := im.w.Redact(u.ID, name)
		if err != nil {
			return err
		}
		u.Blanked = append(u.Blanked, slices.Concat(removed...)...)
	}
	im.report.listFields(&im.report.Redacted, u.ID, slices.Concat(u.redact, merge.Redactions(u.arrived))...)
	im.report.Lost = append(im.report.Lost, u.Lost...)
	if len(u.Blanked) > 0 {
		im.blanked[u.ID] = append(im.blanked[u.ID], u.Blanked)
	}
	return nil
}

// followRedactions blanks the copies of redacted text that this ledger made before
// the redaction arrived, and names the other records that hold the text.
func (im *importer) followRedactions() error {
	if im.report.Added+im.report.Updated+im.report.Events+len(im.blanked) == 0 {
		return nil
	}
	if err := im.w.RedactCopies(im.blanked); err != nil {
		return err
	}
	for _, blank := range im.w.Blanked {
		im.report.listFields(&im.report.Redacted, blank.ID, blank.Field)
	}
	var news []ledger.Value
	for _, field := range im.report.Redacted {
		news = append(news, im.blanked[field.ID]...)
	}
	im.report.StillIn = im.w.OtherHolders(news)
	return nil
}

// watchRequests notes those that an update may have outdated.
func (im *importer) watchRequests(u update) {
	if u.behind && u.State.Open() {
		im.behind[u.ID] = true
	}
	if u.before == nil && u.State == ledger.Requested {
		im.requests[u.ID] = im.behind[u.TargetID]
	}
	if u.before != nil && len(ledger.Diff(u.before, &u.Record)) > 0 {
		for _, id := range im.w.OpenRequests(&u.Record) {
			im.requests[id] = true
		}
	}
}

// expireRequests closes each request whose record is no longer what its author saw.
func (im *importer) expireRequests() error {
	for _, id := range sortedKeys(im.requests) {
		request, err := im.w.Get(id)
		if err != nil {
			return err
		}
		target, err := im.w.Get(request.TargetID)
		if err != nil {
			return err
		}
		outdated := im.requests[id]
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
