// Package ops holds each operation on the ledger, once. The command line and the
// MCP server only read their arguments, call an operation and show its result.
package ops

import (
	"cmp"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query"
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
}

// in returns the service for the project that an operation names, if it names one.
func (s Service) in(projectID string) Service {
	s.ProjectID = cmp.Or(strings.TrimSpace(projectID), s.ProjectID)
	return s
}

func (s Service) user() string { return cmp.Or(s.User, s.Actor.Name) }

// expandMe replaces "me" with the user's name, in names with commas between them.
func (s Service) expandMe(text string) string {
	names := ledger.SplitList(text)
	me := slices.IndexFunc(names, sameName(query.Me))
	if me < 0 {
		return strings.TrimSpace(text)
	}
	names[me] = s.user()
	return ledger.Join(names)
}

func sameName(name string) func(string) bool {
	return func(other string) bool { return query.NameKey(other) == query.NameKey(name) }
}
