package tracker

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assync/internal/ledger/gitstate"
	"assync/internal/shared/secret"
)

// Checkout says where in git a source was read. The zero Checkout is outside git.
type Checkout struct {
	Repo   gitstate.Repo
	Commit string
	// Edited lists the source's files that are not as Commit has them.
	Edited []string
	// LastRead is the commit at which this machine last stored the source.
	LastRead string
	// EditedBefore lists the files that were edited here when it did.
	EditedBefore []string
	// Astray is set if the ledger may hold values from other commits that the default branch lacks.
	Astray bool
}

// IsDefault reports whether the checkout is at the tip of the default branch.
func (c Checkout) IsDefault(ctx context.Context) bool {
	return c.Commit != "" && c.Commit == c.Repo.DefaultCommit(ctx)
}

// OpenCommit is [Open] for what a commit holds. The other sources are needed too, since
// they decide which refs are free.
func OpenCommit(ctx context.Context, repo gitstate.Repo, commit, name string) (*Source, error) {
	root, err := os.OpenRoot(repo.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	paths := append(Find(root.FS()), name, backlogSettings, ".adr-dir")
	tree, err := repo.Tree(ctx, commit, paths, extensions())
	if err != nil {
		return nil, err
	}
	return Open(tree, name)
}

// Edited lists the files of the source at a path that are not as HEAD has them.
func Edited(ctx context.Context, repo gitstate.Repo, name string) ([]string, error) {
	return repo.Edited(ctx, name, backlogSettings)
}

// IsNoNews reports whether nothing has touched the source since the common ancestor, so
// that importing it would change nothing, and find no value astray.
func (c Checkout) IsNoNews(ctx context.Context, name string) bool {
	if c.Commit == "" || c.LastRead == "" || len(c.Edited)+len(c.EditedBefore) > 0 {
		return false
	}
	holds := func(head, other string) bool {
		return head == other || c.Repo.Holds(ctx, head, []string{other}, name, backlogSettings)
	}
	return holds(c.LastRead, c.Commit) && (!c.Astray && holds(c.Commit, c.LastRead) || !c.IsDefault(ctx))
}

// Unfinished names the files that the last import passed over because of a merge
// conflict, or because an edit has left them unreadable.
func (s *Source) Unfinished(at Checkout) (notices []string) {
	for _, place := range slices.Sorted(maps.Keys(s.Summary.unread)) {
		file, reason := path.Join(strings.TrimSuffix(s.Path, s.place), place), s.Summary.unread[place]
		if s.Format == Beads {
			file = s.Path
		}
		if errors.Is(reason, errConflict) || slices.Contains(at.Edited, file) {
			notices = append(notices, secret.Hide(file+" was not read: "+reason.Error()))
		}
	}
	return notices
}

func (c Checkout) isOnDisk(name string) bool {
	_, err := os.Lstat(filepath.Join(c.Repo.Root, name))
	return !errors.Is(err, fs.ErrNotExist)
}

// Emptied returns a source with no items if a commit has removed the last checklist at a
// path, and else nil.
func (c Checkout) Emptied(ctx context.Context, name string) *Source {
	dir, place := cutPlace(name)
	if place == "" || place == taskMasterFile || c.Commit == "" || c.LastRead == "" ||
		c.isOnDisk(name) || c.Repo.Has(ctx, c.Commit, name) || !c.Repo.Has(ctx, c.LastRead, name) {
		return nil
	}
	return placedSource(dir, place, func(*Summary) []item { return nil })
}

var errHalfWritten = errors.New("it is half written")

// cutShort lists the edited files that stop in the middle of a line of their committed text.
func (c Checkout) cutShort(ctx context.Context) (files []string) {
	for _, file := range c.Edited {
		if info, err := os.Lstat(filepath.Join(c.Repo.Root, file)); err != nil || !info.Mode().IsRegular() || info.Size() > maxHeld {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(c.Repo.Root, file))
		if len(text) == 0 || bytes.HasSuffix(text, []byte("\n")) {
			continue
		}
		if tree, err := c.Repo.Tree(ctx, c.Commit, []string{file}, nil); err == nil {
			committed, _ := fs.ReadFile(tree, file)
			if rest, cut := bytes.CutPrefix(committed, text); cut && len(rest) > 0 && rest[0] != '\n' && rest[0] != '\r' {
				files = append(files, file)
			}
		}
	}
	return files
}
