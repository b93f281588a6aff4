package exchange

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"time"

	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
)

// compareWithin bounds the time that a status spends on the shared file.
const compareWithin = time.Second

// Unsynced returns a notice if a project's shared file holds changes which the
// ledger lacks, or may do so. Otherwise it returns "". With no id, it is the
// project of the working directory.
func Unsynced(ctx context.Context, service ops.Service, projectID string) string {
	service.ProjectID = projectID
	s, err := findShare(ctx, service, "")
	if err != nil || s.noProject != nil {
		return ""
	}
	if isShared := s.declared || ownerOf(s.path) == s.projectID; !isShared {
		return ""
	}
	if digest, err := digestOf(s.path); err == nil && (digest == "" || digest == s.last.Digest) {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, compareWithin)
	defer cancel()
	switch ahead, err := s.fileIsAhead(ctx); {
	case err != nil:
		return filepath.Base(s.path) + " may hold changes that this ledger lacks; run `assync sync`"
	case ahead:
		return filepath.Base(s.path) + " holds changes that this ledger lacks; run `assync sync`"
	}
	return ""
}

var errAhead = errors.New("the file is ahead of the ledger")

func (s *share) fileIsAhead(ctx context.Context) (bool, error) {
	file, err := openRegular(s.path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	return isAhead(ctx, s.service, file, s.projectID)
}

// isAhead reports whether importing a file would change a record, or conflict.
// If a project is named, the lines that its last sync wrote are skipped.
func isAhead(ctx context.Context, service ops.Service, file io.Reader, projectID string) (bool, error) {
	err := service.Store.View(ctx, func(tx store.Tx) error {
		known, err := loadKnownLines(tx, projectID)
		if err != nil {
			return err
		}
		p := newPlanner(tx, service)
		return eachLine(file, known, p.expect, func(l line) error {
			if l.project != nil {
				p.project = l.project.ID
			}
			if l.record == nil || ctx.Err() != nil {
				return ctx.Err()
			}
			u, err := p.plan(l.record, merge.Neither)
			if err == nil && u.hasNews() {
				return errAhead
			}
			return err
		})
	})
	if errors.Is(err, errAhead) {
		return true, nil
	}
	return false, err
}

// hasNews reports whether the incoming record holds anything that the ledger lacks.
func (u update) hasNews() bool {
	return u.before == nil || len(u.arrived)+len(u.changedFields())+len(u.Conflicts)+len(u.redact) > 0
}
