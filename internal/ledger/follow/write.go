package follow

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/tracker"
	"assync/internal/shared/fault"
)

// Store is that of [ops.Sources].
func (*Follower) Store(ctx context.Context, s ops.Service, refs func() []string) error {
	backlogs, err := storeDefaultBranch(ctx, s, false)
	for _, b := range backlogs {
		if err == nil && !b.isCurrent() && b.checkSize() == nil {
			err = b.storeItems(ctx, s, refs())
		}
	}
	return err
}

// Sync is [exchange.Sync], which also stores the default branch before it writes the file.
func Sync(ctx context.Context, s ops.Service, path string, options exchange.Options) (exchange.Synced, error) {
	options.IsTitle = Titles(ctx, s.Dir)
	options.AfterMerge = func(projectID string, changed bool) error {
		s.ProjectID = projectID
		_, err := storeDefaultBranch(ctx, s, changed)
		return err
	}
	synced, err := exchange.Sync(ctx, s, path, options)
	if err != nil || options.DryRun {
		return synced, err
	}
	return synced, Merged(ctx, s, synced.File)
}

// Merged notes that the ledger holds all of its shared file, so that no read need look inside.
func Merged(ctx context.Context, s ops.Service, file string) error {
	p, err := lookAt(ctx, s)
	if stamp := fileStamp(file); err == nil && p.shared == file && p.Shared != stamp {
		s.ProjectID = p.ID
		return remember(ctx, s, func(m *memory) { m.Shared = stamp })
	}
	return err
}

// storeDefaultBranch returns the project's backlogs as they then stand. If again is set, it
// reads even what it has read before, since a colleague's older import may have arrived.
func storeDefaultBranch(ctx context.Context, s ops.Service, again bool) ([]backlog, error) {
	p, err := lookAt(ctx, s)
	if err == nil && p.root != "" && (p.Backlogs == nil || again) {
		if err = p.discover(ctx, s, ""); err == nil {
			p, err = lookAt(ctx, s)
		}
	}
	if err != nil || len(p.Backlogs) == 0 {
		return nil, err
	}
	repo, _ := gitstate.Find(p.root)
	backlogs, tip := p.backlogs(ctx, false), repo.DefaultCommit(ctx)
	for i := range backlogs {
		b := &backlogs[i]
		before := fmt.Sprint(b.stored)
		if tip == "" || b.checkSize() != nil || tip == b.Default && b.isCurrent() && !again {
			continue
		}
		if err := b.storeCommit(ctx, s, tip, again); err != nil {
			return nil, err
		}
		if fmt.Sprint(b.stored) != before {
			if err := p.keep(ctx, s, *b); err != nil {
				return nil, err
			}
		}
	}
	return backlogs, nil
}

func (b *backlog) storeCommit(ctx context.Context, s ops.Service, tip string, again bool) error {
	here := b.checkout(ctx)
	at := tracker.Checkout{Commit: tip, LastRead: b.Commit, Astray: b.Astray}
	at.Repo, _ = gitstate.Find(b.root)
	// An edit that was stored and has left the working tree is either committed or undone.
	var stillEdited []string
	for _, file := range b.Edited[b.root] {
		if slices.Contains(here.Edited, file) {
			stillEdited = append(stillEdited, file)
		} else {
			at.EditedBefore = append(at.EditedBefore, file)
		}
	}
	if again || (tip != b.Default || at.EditedBefore != nil) && !at.IsNoNews(ctx, b.name) {
		// A read names what is wrong with a source.
		source, _ := tracker.OpenCommit(ctx, at.Repo, tip, b.name)
		if source = cmp.Or(source, at.Emptied(ctx, b.name)); source != nil {
			b.Stamp, s.Actor.Name = "", string(source.Format)
			if !again {
				source.Settled = b.settled(ctx, s)
			}
			report, err := b.store(ctx, s, source, at, exchange.Options{})
			if err != nil || len(source.Unfinished(at)) > 0 {
				return unlessOfSource(err)
			}
			b.advance(ctx, at)
			b.noteEdits(b.root, stillEdited)
			b.noteAstray(ctx, at, report)
		}
	}
	b.Default, here.LastRead, here.EditedBefore, here.Astray = tip, b.Commit, b.Edited[b.root], b.Astray
	if here.IsNoNews(ctx, b.name) {
		b.Stamp = b.key(false)
	}
	return nil
}

// storeItems stores some items as the working tree has them.
func (b backlog) storeItems(ctx context.Context, s ops.Service, refs []string) error {
	if len(refs) == 0 {
		return nil
	}
	source, _ := b.open() // A read names what is wrong with it.
	if source == nil {
		return nil
	}
	at := b.checkout(ctx)
	s.Actor.Name, source.Settled = string(source.Format), b.settled(ctx, s)
	report, err := b.store(ctx, s, source, at, exchange.Options{}, refs...)
	if err != nil || report.Added+report.Updated == 0 {
		return unlessOfSource(err)
	}
	b.noteEdits(b.root, slices.Concat(at.Edited, at.EditedBefore))
	b.Astray = b.Astray || at.Commit != "" && !at.IsDefault(ctx)
	return remember(ctx, s, func(m *memory) { m.Backlogs[b.name] = b.stored })
}

// unlessOfSource drops an error that a source caused, which must not stop a read or a write.
func unlessOfSource(err error) error {
	if fault.Is(err, ledger.Invalid) || fault.Is(err, ledger.Conflict) || fault.Is(err, ledger.TooNew) {
		return nil
	}
	return err
}
