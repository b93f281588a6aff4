package follow

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"sync"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/merge"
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
	p, err := lookAt(ctx, &s)
	if stamp := fileStamp(file); err == nil && p.shared == file && p.Shared != stamp {
		return remember(ctx, s, func(m *memory) { m.Shared = stamp })
	}
	return err
}

// Import stores a backlog as the working tree has it, and the project follows it from then on.
// dir is an absolute path with no link in it, and name is the backlog's path there.
func Import(ctx context.Context, s ops.Service, dir, name string, options exchange.Options) (tracker.Report, error) {
	p, err := lookAt(ctx, &s)
	if err != nil {
		return tracker.Report{}, err
	}
	if repo, err := gitstate.Find(dir); err == nil {
		dir, name = repo.Root, path.Join(repo.Subfolder(dir), name)
	}
	isOwn := dir == p.root
	if !isOwn {
		p.memory = memory{}
	}
	b := p.backlog(dir, name)
	source, err := b.open()
	if source == nil {
		return tracker.Report{}, cmp.Or[error](err, fault.New(ledger.Invalid, "%s holds no %s", dir, name).WithHint("Check the path."))
	}
	at := b.checkout(ctx)
	if !isOwn {
		return source.Import(ctx, s, at, options)
	}
	report, err := b.store(ctx, s, source, at, options)
	if err != nil || options.DryRun {
		return report, err
	}
	if options.Prefer == merge.Theirs {
		b.Commit = "" // The user has chosen this version, however old it is.
	}
	b.noteImport(ctx, at, report, at.Edited)
	if b.Stamp = b.key(len(at.Edited) > 0); len(source.Unfinished(at))+len(report.Astray) > 0 {
		b.Stamp = "" // Each read then names the file, or the difference.
	}
	backlogs := []backlog{b}
	if p.Backlogs == nil {
		p.Backlogs = map[string]stored{b.name: b.stored}
		if backlogs, err = p.followed(ctx, s, true); err != nil {
			return report, err
		}
	}
	return report, keep(ctx, s, backlogs...)
}

// storeDefaultBranch returns the project's backlogs as they then stand. If again is set, it
// reads even what it has read before, since a colleague's older import may have arrived.
func storeDefaultBranch(ctx context.Context, s ops.Service, again bool) ([]backlog, error) {
	p, err := lookAt(ctx, &s)
	if err != nil || p.root == "" {
		return nil, err
	}
	backlogs, err := p.followed(ctx, s, p.Backlogs == nil || again)
	if err != nil {
		return nil, err
	}
	repo, _ := gitstate.Find(p.root)
	tip := sync.OnceValue(func() string { return repo.DefaultCommit(ctx) })
	var changed []backlog
	for i := range backlogs {
		b := &backlogs[i]
		if b.checkSize() != nil {
			continue
		}
		before := fmt.Sprint(b.stored)
		if err := b.storeCommit(ctx, s, tip(), again); err != nil {
			return nil, err
		}
		if b.unsure || fmt.Sprint(b.stored) != before {
			changed = append(changed, *b)
		}
	}
	if changed != nil || p.Backlogs == nil {
		err = keep(ctx, s, changed...)
	}
	return backlogs, err
}

func (b *backlog) storeCommit(ctx context.Context, s ops.Service, tip string, again bool) error {
	if tip == "" || tip == b.Default && b.isCurrent() && !again {
		return nil
	}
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
				source.Settled = b.settled(ctx, s.Store, s.ProjectID)
			}
			report, err := b.store(ctx, s, source, at, exchange.Options{})
			if err != nil || len(source.Unfinished(at)) > 0 {
				return unlessOfSource(err)
			}
			b.noteImport(ctx, at, report, stillEdited)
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
	s.Actor.Name, source.Settled = string(source.Format), b.settled(ctx, s.Store, s.ProjectID)
	report, err := b.store(ctx, s, source, at, exchange.Options{}, refs...)
	if err != nil || report.Added+report.Updated == 0 {
		return unlessOfSource(err)
	}
	b.noteEdits(slices.Concat(at.Edited, at.EditedBefore))
	b.Astray = b.Astray || at.Commit != "" && !at.IsDefault(ctx)
	return keep(ctx, s, b)
}

// unlessOfSource drops an error that a source caused, which must not stop a read or a write.
func unlessOfSource(err error) error {
	if fault.Is(err, ledger.Invalid) || fault.Is(err, ledger.Conflict) || fault.Is(err, ledger.TooNew) {
		return nil
	}
	return err
}
