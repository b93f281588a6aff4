// Package follow keeps a ledger level with its repository. A backlog there, and the shared
// file, are sources. A read sees them as they are now, through a view in memory, and
// stores nothing. A write first stores what is committed on the default branch.
package follow

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/ledger/tracker"
	"assync/internal/shared/fault"
)

// memoryKey names the setting that holds a project's [memory].
const memoryKey = "sources"

// memory is what this machine remembers of a project's sources. A project that has none
// yet follows the backlogs that its records came from.
type memory struct {
	// Backlogs holds them by their paths in the working tree. It is nil if nobody has looked.
	Backlogs map[string]stored `json:"backlogs"`
	// Shared is the stamp of the shared file when it was last merged.
	Shared string `json:"shared,omitempty"`
}

// stored is how a backlog stood when it was last stored.
type stored struct {
	// Stamp is that of its files, if the ledger holds all that they say.
	Stamp string `json:"stamp,omitempty"`
	// Commit is the newest one that was read, and Default the tip of the default branch.
	Commit  string `json:"commit,omitempty"`
	Default string `json:"default,omitempty"`
	// Edited holds, by working tree, the files that were read before their commit.
	Edited map[string][]string `json:"edited,omitempty"`
	// Astray is [tracker.Checkout.Astray].
	Astray bool `json:"astray,omitempty"`
}

func recall(tx store.Tx, projectID string) (m memory, err error) {
	err = json.Unmarshal([]byte(cmp.Or(tx.Setting(projectID, memoryKey), "{}")), &m)
	return m, err
}

func remember(ctx context.Context, s ops.Service, change func(*memory)) error {
	return s.Store.Update(ctx, func(tx store.Tx) error {
		m, err := recall(tx, s.ProjectID)
		if err != nil {
			return err
		}
		change(&m)
		encoded, err := json.Marshal(m)
		tx.SetSetting(s.ProjectID, memoryKey, string(encoded))
		return err
	})
}

// keep remembers how some backlogs were stored. The first call must name all that the project has imported.
func keep(ctx context.Context, s ops.Service, backlogs ...backlog) error {
	return remember(ctx, s, func(m *memory) {
		if m.Backlogs == nil {
			m.Backlogs = map[string]stored{}
		}
		for _, b := range backlogs {
			m.Backlogs[b.name] = b.stored
		}
	})
}

// settled returns a backlog's [tracker.Source.Settled]. It is a setting of its own, since most reads have no use for it.
func (b backlog) settled(ctx context.Context, from store.Store, projectID string) (items map[string]string) {
	_ = from.View(ctx, func(tx store.Tx) error { // Without it, each item is compared.
		return json.Unmarshal([]byte(tx.Setting(projectID, memoryKey+" "+b.name)), &items)
	})
	return items
}

// store imports a source, or some of its items, and notes which items are then settled.
func (b backlog) store(ctx context.Context, s ops.Service, source *tracker.Source, at tracker.Checkout, options exchange.Options, refs ...string) (tracker.Report, error) {
	report, err := source.Import(ctx, s, at, options, refs...)
	if err != nil || options.DryRun {
		return report, err
	}
	return report, s.Store.Update(ctx, func(tx store.Tx) error {
		encoded, err := json.Marshal(source.Settled)
		tx.SetSetting(s.ProjectID, memoryKey+" "+b.name, string(encoded))
		return err
	})
}

// backlog is a source in one working tree.
type backlog struct {
	root, name string
	stored
	// stamp is of its files as they are now.
	stamp tracker.Stamp
	// unsure is set if the project may never have imported it.
	unsure bool
}

func (m memory) backlog(root, name string) backlog {
	was, known := m.Backlogs[name]
	return backlog{root: root, name: name, stored: was, stamp: tracker.StampOf(root, name), unsure: !known}
}

// key changes with the files. Edits get their dates when they are committed, and a value is astray
// only on the default branch, so with either it changes with HEAD too.
func (b backlog) key(edited bool) string {
	if !edited && !b.Astray {
		return b.stamp.Sum
	}
	repo, _ := gitstate.Find(b.root)
	return b.stamp.Sum + fileStamp(repo.Moves())
}

func (b backlog) isCurrent() bool { return b.Stamp == b.key(len(b.Edited[b.root]) > 0) }

func fileStamp(name string) string {
	info, err := os.Stat(name)
	if err != nil {
		return ""
	}
	return fmt.Sprint(name, " ", info.Size(), " ", info.ModTime().UnixNano())
}

// checkout asks git where the working tree stands. A backlog that only the disk has is outside git.
func (b backlog) checkout(ctx context.Context) tracker.Checkout {
	repo, _ := gitstate.Find(b.root)
	head := repo.Head(ctx)
	if head == "" || b.stamp.Files > 0 && !repo.Has(ctx, head, b.name) {
		return tracker.Checkout{}
	}
	edited, err := tracker.Edited(ctx, repo, b.name)
	if err != nil {
		return tracker.Checkout{}
	}
	return tracker.Checkout{Repo: repo, Commit: head, Edited: edited, LastRead: b.Commit, EditedBefore: b.Edited[b.root], Astray: b.Astray}
}

// open returns nil if the working tree has no such backlog.
func (b backlog) open() (*tracker.Source, error) {
	root, err := os.OpenRoot(b.root)
	if err != nil {
		return nil, fault.New(ledger.Invalid, "%w", err).WithHint("Check that the folder can be read.")
	}
	defer root.Close()
	return tracker.Open(root.FS(), b.name)
}

// noteImport notes an import of the whole backlog, after which some files are still edited.
func (b *backlog) noteImport(ctx context.Context, at tracker.Checkout, report tracker.Report, edited []string) {
	if at.Commit != "" && (b.Commit == "" || !at.Repo.Holds(ctx, b.Commit, []string{at.Commit})) {
		b.Commit = at.Commit
	}
	// Only the default branch can tell that a value is astray, and any other may bring one.
	if at.Commit == "" || at.IsDefault(ctx) {
		b.Astray = report.Astray != nil
	} else if report.Added+report.Updated > 0 {
		b.Astray = true
	}
	b.noteEdits(edited)
}

func (b *backlog) noteEdits(files []string) {
	if delete(b.Edited, b.root); len(files) == 0 {
		return
	}
	if b.Edited == nil {
		b.Edited = map[string][]string{}
	}
	b.Edited[b.root] = slices.Compact(slices.Sorted(slices.Values(files)))
}

// Find lists the backlogs in a folder, by their paths in it.
func Find(ctx context.Context, dir string) []string {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	repo, _ := gitstate.Find(dir)
	return slices.DeleteFunc(tracker.Find(root.FS()), func(name string) bool {
		return name == tracker.TodoFile && !repo.Tracks(ctx, filepath.Join(dir, name))
	})
}

// Titles returns an [exchange.Options.IsTitle] for the backlogs in a folder, and at the top
// of its repository. It reads them when it is first asked.
func Titles(ctx context.Context, dir string) func(string) bool {
	read := sync.OnceValue(func() map[string]bool {
		titles := map[string]bool{}
		repo, _ := gitstate.Find(dir)
		for _, root := range slices.Compact([]string{dir, cmp.Or(repo.Root, dir)}) {
			for _, name := range Find(ctx, root) {
				if source, _ := (backlog{root: root, name: name}).open(); source != nil {
					source.AddTitles(titles)
				}
			}
		}
		return titles
	})
	return func(title string) bool { return read()[title] }
}
