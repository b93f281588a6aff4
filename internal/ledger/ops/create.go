package ops

import (
	"fmt"
	"time"

	"assync/internal/ledger"
)

// retryWindow is the least time in which an agent's second, identical request
// counts as a retry of the first.
const retryWindow = 5 * time.Minute

// retryIDs returns the id that a new record gets in the present retry window, and
// the one that it would have got in the window before. Both are derived from its
// content, so a retry is found by its id, with no search.
func (w *Write) retryIDs(r *ledger.Record) (ids []string) {
	for _, at := range []time.Time{w.Now, w.Now.Add(-retryWindow)} {
		id := ledger.DerivedID(r.Kind, r.ProjectID, w.Actor.Name, r.Fingerprint(), at.Truncate(retryWindow).String())
		ids = append(ids, id[:len(r.ID)]) // It is cut to the length of a random id.
	}
	return ids
}

// create adds a record in its first state, unless an agent has just added the same.
func (w *Write) create(r *ledger.Record) (*ledger.Record, error) {
	const idBytes = 4
	r.State = r.Kind.Initial()
	r.Tidy()
	r.ID = ledger.NewID(r.Kind, idBytes)
	// A repeated authorization is left to fileRequest.
	if w.byAgent() && r.Kind != ledger.Authorization {
		ids := w.retryIDs(r)
		for _, id := range ids {
			earlier, err := w.Find(id)
			if err != nil {
				return nil, err
			}
			if w.isRetryOf(earlier, r) {
				w.notice = fmt.Sprintf("You created this same %s moments ago, so no second one was made.", r.Kind)
				return earlier, nil
			}
		}
		r.ID = ids[0]
	}
	for {
		taken, err := w.Rows(r.ID)
		if err != nil {
			return nil, err
		}
		if len(taken) == 0 {
			return r, w.Save(nil, r, ledger.Creation)
		}
		r.ID = ledger.NewID(r.Kind, idBytes)
	}
}

// isRetryOf reports whether earlier came from the same request as r, and does not
// merely have the same id by chance.
func (w *Write) isRetryOf(earlier, r *ledger.Record) bool {
	if earlier == nil || !earlier.State.Open() {
		return false
	}
	return earlier.ProjectID == r.ProjectID && earlier.Headline() == r.Headline() && w.Now.Sub(earlier.CreatedAt) <= 2*retryWindow
}
