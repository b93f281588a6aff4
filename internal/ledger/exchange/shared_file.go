package exchange

import (
	"context"
	"encoding/json"

	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/shared/paths"
)

// Settings names those that an import or a sync reads.
func Settings() []string { return []string{lastSyncKey, knownKey, brokenLinksKey} }

// SharedFile returns the path of a project's shared file in a working tree, or "" if
// there is none, or a link leads out of the tree. folder is the project's in that tree.
func SharedFile(tx store.Tx, projectID, root, folder string) (string, error) {
	s := &share{projectID: projectID, root: root}
	if err := s.recall(tx); err != nil {
		return "", err
	}
	s.choosePath(folder)
	if paths.Exists(s.path) && s.checkStaysInRepository() == nil && (s.declared || ownerOf(s.path) == projectID) {
		return s.path, nil
	}
	return "", nil
}

// recall reads how the project and its file stood after the last sync.
func (s *share) recall(tx store.Tx) error {
	remembered, err := tx.Setting(s.projectID, lastSyncKey)
	if err != nil || remembered == "" {
		return err
	}
	return json.Unmarshal([]byte(remembered), &s.last)
}

// TakeIn is the first step of a [Sync]: it merges the file, and leaves it as it is.
func TakeIn(ctx context.Context, service ops.Service, path string, options Options) error {
	s, err := openShare(ctx, service, path)
	if err != nil {
		return err
	}
	if s.digest, err = digestOf(s.path); err == nil && s.fileChanged() {
		_, _, err = s.takeIn(ctx, options)
	}
	return err
}
