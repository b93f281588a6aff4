package ops

import (
	"fmt"
	"time"

	"assync/internal/ledger"
)

// retryWindow is the least time in which an agent's second, identical request
// counts as a retry of the first.
const retryWindow = 5 * time.Minute

// create adds a record in its first state, unless an agent has just added the same.
func (w *Write) create(r *ledger.Record) (*ledger.Record, error) {
	const idBytes = 4
	r.State, r.ID = r.Kind.Initial(), ledger.NewID(r.Kind, idBytes)
	r.Tidy()
	// An agent's record gets an id that derives from its content and the window, so that a retry
	// is found with no search, in this window or the last. A repeated request is left to fileRequest.
	if w.byAgent() && r.Kind != ledger.Authorization {
		for _, at := range []time.Time{w.Now.Add(-retryWindow), w.Now} {
			r.ID = ledger.DerivedID(r.Kind, r.ProjectID, w.Actor.Name, r.Fingerprint(), at.Truncate(retryWindow).String())[:len(r.ID)]
			earlier := w.Find(r.ID)
			// Another record may have so short an id by chance.
			if earlier != nil && earlier.State.Open() && earlier.ProjectID == r.ProjectID && earlier.Headline() == r.Headline() {
				w.notice = fmt.Sprintf("You created this same %s moments ago, so no second one was made.", r.Kind)
				return earlier, nil
			}
		}
	}
	for w.Find(r.ID) != nil {
		r.ID = ledger.NewID(r.Kind, idBytes)
	}
	return r, w.Save(nil, r, ledger.Creation)
}
