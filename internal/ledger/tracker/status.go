package tracker

import (
	"slices"

	"assync/internal/ledger"
)

// missionState translates a tracker's word for a state.
func missionState(status string) (state ledger.State, known bool) {
	switch fold(status) {
	case "", "open", "todo", "planned", "new", "ready", "backlog", "notstarted", "pending":
		return ledger.Planned, true
	case "inprogress", "active", "doing", "started", "wip", "hooked", "review", "inreview", "testing", "qa":
		return ledger.Active, true
	case "blocked", "onhold", "waiting", "paused":
		return ledger.Blocked, true
	case "closed", "done", "completed", "complete", "finished", "fixed", "resolved", "merged", "shipped", "released":
		return ledger.Completed, true
	case "cancelled", "canceled", "wontdo", "wontfix", "notplanned", "duplicate", "rejected",
		"dropped", "abandoned", "obsolete", "superseded", "skipped", "invalid", "deleted":
		return ledger.Cancelled, true
	}
	return ledger.Planned, isShelf(status)
}

// isShelf reports whether a status sets work aside. Nothing blocks such work, so it is planned.
func isShelf(status string) bool {
	return slices.Contains([]string{"draft", "deferred", "parked", "shelved", "postponed", "icebox", "someday", "later", "pinned"}, fold(status))
}

// setStatus sets the state that a status means, and reports a status that it does not know.
func (it *item) setStatus(status string, summary *Summary) {
	if isShelf(status) {
		it.State, it.shelf = ledger.Planned, fold(status)
		return
	}
	state, known := missionState(status)
	if !known {
		summary.problem(it.place, "the status %q is unknown, and is read as %s", ledger.Brief(status), state)
	}
	it.setState(state, status)
}

// setState keeps the tracker's word in the note, unless the state says as much.
func (it *item) setState(state ledger.State, status string) {
	it.State = state
	switch fold(status) {
	case "", string(state), "open", "todo", "inprogress", "closed", "done", "accepted", "proposed":
	default:
		it.Note = paragraphs("Status: "+status, it.Note)
	}
}
