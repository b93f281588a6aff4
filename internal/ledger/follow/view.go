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
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlite"
	"assync/internal/shared/fault"
)

// The caps of a view: for each source, and for the project that it copies.
const (
	maxFiles   = 20_000
	maxBytes   = 64 << 20
	maxRecords = 50_000
)

// Follower is an [ops.Sources]. It keeps a project's view for as long as nothing changes.
// The zero value is ready for use.
type Follower struct {
	// Warn may be nil. It is told why a read is behind.
	Warn func(notice string)

	mu sync.Mutex
	// views holds them by project. All were made from a ledger with these projects.
	views    map[string]*view
	projects string
}

// view is a ledger with the changes of one project's sources.
type view struct {
	ledger ops.Service
	// project holds only those of its sources that have changed since they were stored.
	project project
	// isNew is set if the ledger has no such project, so the view is made of the sources alone.
	isNew bool
	// projects and events change with the ledger, and key with the sources.
	projects, key string
	events        int
	// others are the views whose copy of the ledger this one may share.
	others map[string]*view
	// store is nil until a source turns out to hold news.
	store  store.Store
	behind ops.Behind
}

// Read is that of [ops.Sources].
func (f *Follower) Read(ctx context.Context, s ops.Service, choose ops.Chooser, read ops.Reader) error {
	v := &view{ledger: s}
	err := s.Store.View(ctx, func(tx store.Tx) error {
		chosen, err := choose(tx)
		if err != nil {
			return err
		}
		if err := v.findNews(ctx, tx, chosen); err != nil || v.project.hasSources() {
			return err
		}
		return read(tx, ops.Behind{})
	})
	switch {
	case v.project.ID == "" && (fault.Is(err, fault.ProjectNotFound) || fault.Is(err, ledger.Missing)):
		return f.readSourcesAlone(ctx, s, choose, read, err)
	case err != nil || !v.project.hasSources():
		return err
	}
	return f.readView(ctx, v, read)
}

// readSourcesAlone answers in a repository that has no project. With no source either,
// the read meets the ledger as it is.
func (f *Follower) readSourcesAlone(ctx context.Context, s ops.Service, choose ops.Chooser, read ops.Reader, noProject error) error {
	p, err := newProject(ctx, s)
	if err != nil {
		return err
	}
	if !p.hasSources() {
		return s.Store.View(ctx, func(tx store.Tx) error { return read(tx, ops.Behind{}) })
	}
	return f.readView(ctx, &view{ledger: s, project: p, isNew: true}, func(tx store.Tx, behind ops.Behind) error {
		if _, err := choose(tx); err != nil {
			return noProject
		}
		if notice := behind.Notice; notice != "" && (tx.Counts(p.ID).Total() == 0 || strings.Contains(notice, errTooLarge)) {
			return fault.New(ledger.Fault(noProject).Code, "this repository has no project yet, and %s", notice).WithHint(ledger.RegisterHint)
		}
		return read(tx, behind)
	})
}

// readView builds v for the read, unless the project's last view was made from the same.
func (f *Follower) readView(ctx context.Context, v *view, read ops.Reader) error {
	v.key = v.project.key()
	// A view has one connection, so its reads would take turns anyway.
	f.mu.Lock()
	defer f.mu.Unlock()
	last := f.views[v.project.ID]
	if f.views == nil || f.projects != v.projects || last != nil && (last.key != v.key || last.events != v.events) {
		f.forget()
		f.projects, last = v.projects, nil
	}
	if last != nil {
		v = last
	} else {
		f.views[v.project.ID], v.others = v, f.views
		if err := v.build(ctx); err != nil {
			f.forget()
			return err
		}
		if f.Warn != nil && v.behind.Notice != "" {
			f.Warn(v.behind.Notice)
		}
	}
	return cmp.Or(v.store, v.ledger.Store).View(ctx, func(tx store.Tx) error { return read(tx, v.behind) })
}

// forget closes all the views, since they may share a store.
func (f *Follower) forget() {
	for _, v := range f.views {
		if v.store != nil {
			_ = v.store.Close() // It is only memory.
		}
	}
	f.views = map[string]*view{}
}

func (v *view) findNews(ctx context.Context, tx store.Tx, chosen store.Project) error {
	p, err := readProject(ctx, v.ledger, tx, chosen.Project)
	if err != nil {
		return err
	}
	if p.Shared == fileStamp(p.shared) {
		p.shared = ""
	}
	p.findBacklogs(ctx, p.Backlogs == nil || p.shared != "")
	p.backlogs = slices.DeleteFunc(p.backlogs, backlog.isCurrent)
	if v.project = p; p.hasSources() {
		v.projects, v.events = fmt.Sprint(tx.Projects()), tx.EventCount(p.ID)
	}
	return nil
}

// build runs the importer on a copy of the ledger.
func (v *view) build(ctx context.Context) error {
	p := v.project
	if v.isNew {
		v.store = sqlite.Scratch()
		err := v.store.Update(ctx, func(tx store.Tx) error {
			tx.PutProject(p.Project)
			return nil
		})
		if err != nil {
			return err
		}
	}
	var notices []string
	// The shared file comes first, since it knows what a backlog said when a colleague imported it.
	if err := v.mergeShared(ctx); unlessOfSource(err) != nil {
		return err
	} else if err != nil {
		notices = append(notices, sharedNotice(filepath.Base(p.shared), err))
	}
	for _, b := range p.backlogs {
		unfinished, astray, err := v.mergeBacklog(ctx, b)
		notices, v.behind.Astray = append(notices, unfinished...), append(v.behind.Astray, astray...)
		if unlessOfSource(err) != nil {
			return err
		} else if err != nil {
			notices = append(notices, b.name+" was not read: "+ledger.Fault(err).Message+"; run `assync init`")
		}
	}
	v.behind.Notice = ledger.Join(notices[:min(len(notices), 3)])
	return nil
}

// service is for the project in the copy, which it makes when it is first called.
func (v *view) service(ctx context.Context) (_ ops.Service, err error) {
	if v.store == nil {
		v.store, err = v.copyLedger(ctx)
	}
	return ops.Service{Store: v.store, ProjectID: v.project.ID, Dir: v.project.root, Actor: v.ledger.Actor}, err
}

func sharedNotice(file string, err error) string {
	if fault.Is(err, ledger.Conflict) {
		return file + " holds changes that this ledger lacks; run `assync sync`"
	}
	return file + " may hold changes that this ledger lacks: " + ledger.Fault(err).Message + "; run `assync sync`"
}

func (v *view) mergeShared(ctx context.Context) error {
	p := v.project
	if p.shared == "" {
		return nil
	}
	if info, err := os.Stat(p.shared); err == nil && info.Size() > maxBytes {
		return tooLarge(maxBytes>>20, "MiB")
	}
	s, err := v.service(ctx)
	if err != nil {
		return err
	}
	return exchange.TakeIn(ctx, s, p.shared, exchange.Options{IsTitle: Titles(ctx, filepath.Join(p.root, p.folder))})
}

// mergeBacklog also names the files that it passed over because they are not finished, and the values that are astray.
func (v *view) mergeBacklog(ctx context.Context, b backlog) ([]string, []merge.Conflict, error) {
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
	s, err := v.service(ctx)
	isFollowed := v.isNew || !b.unsure
	if err == nil && !isFollowed {
		isFollowed, err = isImported(ctx, s, source)
	}
	if err != nil || !isFollowed {
		return nil, nil, err
	}
	if v.project.shared == "" && !b.unsure {
		source.Settled = b.settled(ctx, v.ledger.Store, s.ProjectID)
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
