// Package ops holds each operation on the ledger, once. The command line and the
// MCP server only read their arguments, call an operation and show its result.
package ops

import (
	"assync/internal/ledger"
	"assync/internal/ledger/store"
)

// Service runs operations for one caller.
type Service struct {
	Store store.Store
	Actor ledger.Actor
	// User is the person at this machine, whom "me" stands for. Over MCP the
	// actor is their agent. If it is empty, the actor's name is used.
	User string
	// ProjectID is the project of operations that name none. If it is empty
	// too, they use the one that holds Dir.
	ProjectID string
	// Recognised is the project that [Service.Locate] found by its repository. It
	// counts where no project's folder holds Dir.
	Recognised string
	// Dir is the caller's working directory, with no symbolic link in it. It is
	// empty if that directory is gone.
	Dir string
	// Sources may be nil, for a ledger that follows no repository.
	Sources Sources

	// named holds the other records that a write names, which a source may have added.
	named []string
}

// Written is a record after an operation.
type Written struct {
	ledger.Record
	// Notice tells of anything that the caller might not expect.
	Notice string `json:"notice,omitempty"`
}
