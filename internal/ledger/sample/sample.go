// Package sample is the throwaway ledger behind `assync --demo`.
package sample

import (
	"context"
	_ "embed"
	"strings"

	"assync/internal/ledger/exchange"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
)

// ProjectID is the sample's only project.
const ProjectID = "project_assync"

//go:embed sample.jsonl
var backup string

// Open loads the sample into memory. Its project stands for the repository that
// holds dir, so that the branch and HEAD in its status are real ones.
func Open(ctx context.Context, dir string, readOnly bool) (*store.Store, error) {
	ledger, err := store.InMemory(ctx)
	if err != nil {
		return nil, err
	}
	if repo, err := gitstate.Find(dir); err == nil {
		dir = repo.Root
	}
	if _, err := exchange.Import(ctx, ops.Service{Store: ledger}, strings.NewReader(backup), exchange.Options{Folder: dir}); err != nil {
		return nil, err
	}
	if readOnly {
		err = ledger.Freeze(ctx)
	}
	return ledger, err
}
