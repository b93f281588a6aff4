// Package sample is the throwaway ledger behind `assync --demo`.
package sample

import (
	"cmp"
	"context"
	_ "embed"
	"strings"

	"assync/internal/ledger/exchange"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlite"
)

// ProjectID is the sample's only project.
const ProjectID = "project_assync"

//go:embed sample.jsonl
var backup string

// Open returns the sample, in memory. Its project stands for the repository that
// holds dir, so that the branch and HEAD in its status are real ones.
func Open(dir string, readOnly bool) store.Store {
	return sqlite.InMemory(readOnly, func(ctx context.Context, empty store.Store) error {
		repo, _ := gitstate.Find(dir)
		options := exchange.Options{Folder: cmp.Or(repo.Root, dir)}
		_, err := exchange.Import(ctx, ops.Service{Store: empty}, strings.NewReader(backup), options)
		return err
	})
}
