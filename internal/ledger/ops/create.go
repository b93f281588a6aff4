package ops

import (
	"fmt"
	"time"

	"assync/internal/ledger"
)

// retryWindow is the least time in which an agent's second, identical request
// counts as a retry of the first.
const retryWindow = 5 * time.Minute

// retryIDs returns the ids that a request gets now and got in the window before.
// Since they follow from its content, finding a retry takes no search.
func (w *Write) retryIDs(prefix ledger.Kind, owner, content string) (ids []string) {
	for _, at := range []time.Time{w.Now, w.Now.Add(-retryWindow)} {
		ids = append(ids, ledger.DerivedID(prefix, owner, w.Actor.Name, content, at.Truncate(retryWindow).String()))
	}
	return ids
}

// create adds a record in its first state, unless an agent has just added the same.
func (w *Write) create(r *ledger.Record) (*ledger.Record, error) {
	const idBytes = 4
	r.State = r.Kind.Initial()
	r.Tidy()
	r.ID = ledger.NewID(r.Kind, idBytes)
	// A repeated authorization has a rule of its own.
	if w.byAgent() && r.Kind != ledger.Authorization {
		ids := w.retryIDs(r.Kind, r.ProjectID, r.Fingerprint())
		for _, id := range ids {
			earlier, err := w.Find(id[:len(r.ID)])
			if err != nil {
				return nil, err
			}
			if w.isRetryOf(earlier, r) {
				w.notice = fmt.Sprintf("You created this same %s moments ago, so no second one was made.", r.Kind)
				return earlier, nil
			}
		}
		r.ID = ids[0][:len(r.ID)]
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

// isRetryOf tells the record that a request made from one whose id is the same by chance.
func (w *Write) isRetryOf(earlier, r *ledger.Record) bool {
	if earlier == nil || !earlier.State.Open() {
		return false
	}
	return earlier.ProjectID == r.ProjectID && earlier.Headline() == r.Headline() && w.Now.Sub(earlier.CreatedAt) <= 2*retryWindow
}
