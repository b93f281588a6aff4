package follow

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlite"
	"assync/internal/shared/fault"
)

// The caps of a view: for each source, and for the projects that it copies.
const (
	maxFiles   = 20_000
	maxBytes   = 64 << 20
	maxRecords = 50_000
)

// Follower is an [ops.Sources]. It keeps its last view for as long as nothing changes.
// The zero value is ready for use.
type Follower struct {
	// Warn may be nil. It is told why a read is behind.
	Warn func(notice string)

	mu   sync.Mutex
	last view
}

// view is a ledger with the changes of its sources.
type view struct {
	// key holds all that it was made from.
	key string
	// store is nil if the sources turned out to hold no news.
	store store.Store
	// behind says, by project, what the view lacks.
	behind map[string]ops.Behind
}

// news is the sources of a project that have changed since they were stored.
type news struct {
	project
	backlogs []backlog
	// isNew is set if the ledger has no such project, so the view is made of the sources alone.
	isNew bool
}

func (n news) isEmpty() bool { return len(n.backlogs) == 0 && n.shared == "" }

func (n news) key() string {
	parts := []any{n.ID, n.root, fileStamp(n.shared)}
	for _, b := range n.backlogs {
		parts = append(parts, b.name, b.key(true), b.stored)
	}
	return fmt.Sprintln(parts...)
}

// Read is that of [ops.Sources].
func (f *Follower) Read(ctx context.Context, s ops.Service, choose ops.Chooser, read ops.Reader) error {
	var all []news
	var ids []string
	var key string
	var noProject error
	err := s.Store.View(ctx, func(tx store.Tx) error {
		chosen, err := choose(tx)
		if fault.Is(err, fault.ProjectNotFound) {
			noProject = err
			return nil
		} else if err != nil {
			return err
		}
		for _, p := range chosen {
			ids = append(ids, p.ID)
		}
		if all, key, err = findNews(ctx, s, tx, chosen); err != nil || all != nil {
			return err
		}
		return read(tx, nil)
	})
	if fault.Is(err, ledger.Missing) {
		noProject, err = err, nil
	}
	if noProject != nil {
		return f.readSourcesAlone(ctx, s, choose, read, noProject)
	}
	if err != nil || all == nil {
		return err
	}
	return f.readView(ctx, s, all, ids, key, read)
}

// findNews also returns a key that changes with the ledger.
func findNews(ctx context.Context, s ops.Service, tx store.Tx, chosen []store.Project) (all []news, key string, err error) {
	for _, one := range chosen {
		p, err := readProject(ctx, s, tx, one)
		if err != nil {
			return nil, "", err
		}
		if p.Shared == fileStamp(p.shared) {
			p.shared = ""
		}
		backlogs := p.backlogs(ctx, p.Backlogs == nil || p.shared != "")
		if n := (news{project: p, backlogs: slices.DeleteFunc(backlogs, backlog.isCurrent)}); !n.isEmpty() {
			all = append(all, n)
		}
	}
	if all == nil {
		return nil, "", nil
	}
	projects, err := tx.Projects()
	key = fmt.Sprintln(projects)
	for _, p := range chosen {
		events, countErr := tx.EventCount(p.ID)
		key, err = key+fmt.Sprintln(p.ID, events), cmp.Or(err, countErr)
	}
	return all, key, err
}

// readSourcesAlone answers in a repository that has no project. With no source either,
// the read meets the ledger as it is.
func (f *Follower) readSourcesAlone(ctx context.Context, s ops.Service, choose ops.Chooser, read ops.Reader, noProject error) error {
	n, err := newProject(ctx, s)
	if err != nil {
		return err
	}
	if n.isEmpty() {
		return s.Store.View(ctx, func(tx store.Tx) error { return read(tx, nil) })
	}
	return f.readView(ctx, s, []news{n}, nil, "", func(tx store.Tx, behind map[string]ops.Behind) error {
		counts, err := tx.Counts(n.ID)
		if _, other := choose(tx); err != nil || other != nil {
			return cmp.Or(err, noProject)
		}
		if notice := behind[n.ID].Notice; notice != "" && (counts[0].Total() == 0 || strings.Contains(notice, errTooLarge)) {
			return fault.New(ledger.Fault(noProject).Code, "this repository has no project yet, and %s", notice).WithHint(ledger.RegisterHint)
		}
		return read(tx, behind)
	})
}

// newProject is what `assync init` would make of the caller's repository. It is empty if
// that is a clone of a registered project.
func newProject(ctx context.Context, s ops.Service) (n news, err error) {
	repo, _ := gitstate.Find(s.Dir)
	located, err := s.Locate(ctx)
	if err != nil || repo.Root == "" || located.Recognised != "" {
		return n, err
	}
	n.root, n.isNew = repo.Root, true
	n.ID, n.shared = exchange.SharedProject(repo.Root)
	if n.backlogs = n.project.backlogs(ctx, true); n.isEmpty() {
		return n, nil
	}
	if n.ID == "" {
		n.ID = NewProjectName(ctx, repo.Root)
	}
	registered, err := s.StoredProjects(ctx)
	// The id of another project would lead a later call to that one.
	for n.ID = ledger.ProjectID(n.ID); slices.ContainsFunc(registered, func(p store.Project) bool { return p.ID == n.ID }); n.ID += "_2" {
		if n.shared != "" {
			return news{}, err
		}
	}
	n.Name, n.Path = n.DefaultName(), repo.Root
	if n.Validate() != nil {
		n.ID, n.Name = "project_here", "here"
	}
	return n, err
}

func (f *Follower) readView(ctx context.Context, s ops.Service, all []news, ids []string, key string, read ops.Reader) error {
	for _, n := range all {
		key += n.key()
	}
	// A view has one connection, so its reads would take turns anyway.
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.last.key != key {
		f.close()
		made, err := newView(ctx, s, all, ids)
		if f.last = made; err != nil {
			f.close()
			return err
		}
		f.last.key = key
		for _, behind := range made.behind {
			if f.Warn != nil && behind.Notice != "" {
				f.Warn(behind.Notice)
			}
		}
	}
	return cmp.Or(f.last.store, s.Store).View(ctx, func(tx store.Tx) error { return read(tx, f.last.behind) })
}

func (f *Follower) close() {
	if f.last.store != nil {
		_ = f.last.store.Close() // It is only memory.
	}
	f.last = view{}
}

// newView runs the importer on a copy of the ledger, which it makes once a source needs it.
func newView(ctx context.Context, s ops.Service, all []news, ids []string) (v view, err error) {
	v.behind = map[string]ops.Behind{}
	var copyErr error
	into := func(n news) (ops.Service, error) {
		if v.store == nil && copyErr == nil {
			v.store, copyErr = copyLedger(ctx, s, ids)
		}
		return ops.Service{Store: v.store, ProjectID: n.ID, Dir: n.root, Actor: s.Actor}, copyErr
	}
	if all[0].isNew {
		v.store = sqlite.Scratch()
		if err := v.store.Update(ctx, func(tx store.Tx) error { return tx.PutProject(all[0].Project.Project) }); err != nil {
			return v, err
		}
	}
	for _, n := range all {
		var notices []string
		var astray []merge.Conflict
		// The shared file comes first, since it knows what a backlog said when a colleague imported it.
		if n.shared != "" {
			if err := n.mergeShared(ctx, into); unlessOfSource(err) != nil {
				return v, err
			} else if err != nil {
				notices = append(notices, sharedNotice(filepath.Base(n.shared), err))
			}
		}
		for _, b := range n.backlogs {
			unfinished, found, err := n.mergeBacklog(ctx, s, b, into)
			astray = append(astray, found...)
			if notices = append(notices, unfinished...); unlessOfSource(err) != nil {
				return v, err
			} else if err != nil {
				notices = append(notices, b.name+" was not read: "+ledger.Fault(err).Message+"; run `assync init`")
			}
		}
		v.behind[n.ID] = ops.Behind{Notice: ledger.Join(notices[:min(len(notices), 3)]), Astray: astray}
	}
	return v, nil
}

func sharedNotice(file string, err error) string {
	if fault.Is(err, ledger.Conflict) {
		return file + " holds changes that this ledger lacks; run `assync sync`"
	}
	return file + " may hold changes that this ledger lacks: " + ledger.Fault(err).Message + "; run `assync sync`"
}

func (n news) mergeShared(ctx context.Context, into func(news) (ops.Service, error)) error {
	s, err := into(n)
	if err != nil {
		return err
	}
	if info, err := os.Stat(n.shared); err == nil && info.Size() > maxBytes {
		return tooLarge(maxBytes>>20, "MiB")
	}
	return exchange.TakeIn(ctx, s, n.shared, exchange.Options{IsTitle: Titles(ctx, filepath.Join(n.root, n.folder))})
}

// mergeBacklog also names the files that it passed over because they are not finished, and the values that are astray.
func (n news) mergeBacklog(ctx context.Context, stored ops.Service, b backlog, into func(news) (ops.Service, error)) ([]string, []merge.Conflict, error) {
	if err := b.checkSize(); err != nil {
		return nil, nil, err
	}
	at := b.checkout(ctx)
	if at.IsNoNews(ctx, b.name) {
		return nil, nil, nil
	}
	source, err := b.open()
	if source = cmp.Or(source, at.Emptied(ctx, b.name)); source == nil {
		return nil, nil, err
	}
	if source.Len() > maxRecords {
		return nil, nil, tooLarge(maxRecords, "records")
	}
	s, err := into(n)
	isFollowed := n.isNew || !b.unsure
	if err == nil && !isFollowed {
		err = s.Store.View(ctx, func(tx store.Tx) (err error) {
			isFollowed, err = source.IsImported(tx, n.ID)
			return err
		})
	}
	if err != nil || !isFollowed {
		return nil, nil, err
	}
	if stored.ProjectID = n.ID; n.shared == "" && !n.isNew {
		source.Settled = b.settled(ctx, stored)
	}
	s.Actor.Name = string(source.Format)
	report, err := source.Import(ctx, s, at, exchange.Options{})
	return source.Unfinished(at), report.Astray, err
}

const errTooLarge = "too large to read for each question"

func tooLarge(limit int, unit string) error {
	return fault.New(ledger.Invalid, "with more than %d %s it is %s", limit, unit, errTooLarge)
}

func (b backlog) checkSize() error {
	switch {
	case b.stamp.Files > maxFiles:
		return tooLarge(maxFiles, "files")
	case b.stamp.Bytes > maxBytes:
		return tooLarge(maxBytes>>20, "MiB")
	}
	return nil
}
