package tracker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/shared/secret"
)

// An import never goes backwards: what counts is what a checkout has changed since its
// common ancestor with the commit that was last read. Where git cannot tell, the item's
// own time decides.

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
	for _, unread := range s.Summary.unread {
		file := path.Join(strings.TrimSuffix(s.Path, s.place), unread.place)
		if s.Format == Beads {
			file = s.Path
		}
		if errors.Is(unread.reason, errConflict) || slices.Contains(at.Edited, file) {
			notices = append(notices, secret.Hide(file+" was not read: "+unread.reason.Error()))
		}
	}
	return notices
}

// past asks git about a checkout, and asks nothing twice. Only an item that has
// changed needs it, so it runs inside the import's transaction.
type past struct {
	Checkout
	ctx    context.Context
	source *Source
	forks  map[string]fork
	items  map[string]map[string]*ledger.Record
	// changes holds the answers of [gitstate.Repo.Changes].
	changes map[string][]string
	// astray holds the answers of [past.isAstray].
	astray map[string]bool
	// dates is filled when the first item needs it.
	dates map[[2]string][]commitDate
	// halfWritten lists the files that change nothing until they are whole.
	halfWritten []string
}

func newPast(ctx context.Context, s *Source, at Checkout) *past {
	return &past{
		Checkout: at, halfWritten: at.cutShort(ctx), ctx: ctx, source: s,
		forks: map[string]fork{}, items: map[string]map[string]*ledger.Record{}, changes: map[string][]string{}, astray: map[string]bool{},
	}
}

// fork is where a checkout parts from the commits that were read.
type fork struct {
	commit string
	// holdsAll is set if the checkout descends from all of them that this clone has.
	holdsAll bool
	// knowsItem is set if this clone has the commit at which the item was read.
	knowsItem bool
}

func (p *past) forkFrom(read string) fork {
	f, asked := p.forks[read]
	if asked || p.Commit == "" {
		return f
	}
	known := p.Repo.KnownCommits(p.ctx, []string{read, p.LastRead})
	f.knowsItem = read != "" && slices.ContainsFunc(known, func(commit string) bool { return strings.HasPrefix(commit, read) })
	if len(known) > 0 {
		f.commit, f.holdsAll = p.Repo.MergeBase(p.ctx, p.Commit, known...), p.Repo.Holds(p.ctx, p.Commit, known)
	}
	p.forks[read] = f
	return f
}

// ancestor is a [merge.Ancestor] for an item of this file.
func (p *past) ancestor(file string, f ledger.Field, read ledger.Origin, last, now *ledger.Record) *ledger.Record {
	at := p.forkFrom(read.Commit)
	if !at.knowsItem {
		isOlder := !now.UpdatedAt.IsZero() && now.UpdatedAt.Before(read.At)
		if reopens := f.Name == "state" && !last.State.Open(); reopens && read.Commit != "" && at.commit == "" {
			if closed := p.sameAsRead(file, f, last, now); closed != nil {
				return closed
			}
		}
		switch {
		case isOlder && p.isEdited(file):
			return p.itemAt(p.Commit, now)
		case isOlder:
			return now
		case at.commit == "" && read.Commit != "" && !now.UpdatedAt.After(read.At) && !p.isEdited(file):
			// Nothing shows that it ever saw the item closed.
			open := last.Clone()
			open.State = now.Kind.Initial()
			return &open
		case at.commit == "", at.holdsAll && read.Commit == "":
			return last
		}
	} else if at.holdsAll && (!read.Edited || p.tookBack(file, read.Commit, f, last, now)) {
		return last
	}
	base := p.itemAt(at.commit, now)
	if slices.Equal(f.Get(base), f.Get(last)) {
		return base
	}
	return cmp.Or(p.sameAsRead(file, f, last, now, "^"+at.commit), base)
}

// isAstray reports whether this is the default branch, and a value was read at a commit that
// is no part of it. Git cannot tell a branch that was dropped from one that is yet to land.
func (p *past) isAstray(read ledger.Origin) bool {
	if _, asked := p.astray[read.Commit]; !asked && read.Commit != "" {
		p.astray[read.Commit] = p.IsDefault(p.ctx) && !p.Repo.Holds(p.ctx, p.Commit, []string{read.Commit}) && !p.Repo.OriginHolds(p.ctx, read.Commit)
	}
	return p.astray[read.Commit]
}

// sameAsRead looks in the checkout's recent history for a version of the item with the value
// that was read, since a squash or a rebase brings a change in under another commit.
func (p *past) sameAsRead(file string, f ledger.Field, last, now *ledger.Record, bounds ...string) *ledger.Record {
	if f.Role == ledger.Link || p.Commit == "" {
		return nil
	}
	for _, commit := range p.changesOf(file, append(bounds, "--full-history", p.Commit)...) {
		if item := p.itemAt(commit, now); slices.Equal(f.Get(item), f.Get(last)) {
			return item
		}
	}
	return nil
}

func (p *past) isEdited(file string) bool { return holds(p.Edited, file) }

// holds takes an item with no file to be in any of the files.
func holds(files []string, file string) bool {
	return slices.Contains(files, file) || file == "" && len(files) > 0
}

// tookBack reports whether an edit that was read here before its commit is on no other
// branch. If the file lacks it too, someone has undone it.
func (p *past) tookBack(file, commit string, f ledger.Field, last, now *ledger.Record) bool {
	// Links cannot be compared here, since a record's are ids and an item's are refs.
	hasEdit := func(other string) bool {
		return f.Role == ledger.Link || slices.Equal(f.Get(p.itemAt(other, now)), f.Get(last))
	}
	return holds(p.EditedBefore, file) && !slices.ContainsFunc(p.changesOf(file, "--all", "--ancestry-path", "^"+commit, "^"+p.Commit), hasEdit)
}

func (p *past) changesOf(file string, revisions ...string) []string {
	key := file + strings.Join(revisions, " ")
	if _, asked := p.changes[key]; !asked {
		p.changes[key] = p.Repo.Changes(p.ctx, cmp.Or(file, p.source.Path), revisions...)
	}
	return p.changes[key]
}

// itemAt returns an item as a commit has it, or an empty record. Its title finds it
// before its ref does, since refs move.
func (p *past) itemAt(commit string, r *ledger.Record) *ledger.Record {
	ref, title, items := ledger.RefKey(r.Ref), r.Headline(), p.itemsOf(commit)
	item := cmp.Or(items[ref+"\n"+title], items[seriesOf(ref)+"\n"+title])
	if r.Note == vanishedNote {
		return cmp.Or(item, r)
	}
	return cmp.Or(item, items[ref], &ledger.Record{})
}

func (p *past) itemsOf(commit string) map[string]*ledger.Record {
	if items, asked := p.items[commit]; asked {
		return items
	}
	items := map[string]*ledger.Record{}
	p.items[commit] = items
	source, _ := OpenCommit(p.ctx, p.Repo, commit, p.source.Path) // What cannot be read holds no item.
	if source == nil {
		return items
	}
	for r := range readable(source.Records()) {
		ref := ledger.RefKey(r.Ref)
		items[ref], items[ref+"\n"+r.Headline()], items[seriesOf(ref)+"\n"+r.Headline()] = &r, &r, &r
	}
	return items
}

// isObsolete reports whether an item that the ledger lacks is one that a later commit removed.
func (p *past) isObsolete(r *ledger.Record) bool {
	at := p.forkFrom("")
	return at.commit != "" && !at.holdsAll && p.itemAt(at.commit, r).Ref != ""
}

// deleted picks the missions whose files this checkout has deleted since the common
// ancestor, as Backlog.md does when it promotes a draft.
func (p *past) deleted(refs []string) (deleted []string) {
	if len(refs) == 0 || p.source.Format != BacklogMD || p.forkFrom("").commit == "" {
		return nil
	}
	before, _ := OpenCommit(p.ctx, p.Repo, p.forkFrom("").commit, p.source.Path) // What cannot be read holds no item.
	if before == nil {
		return nil
	}
	for it := range readable(before.items()) {
		if it.Kind != ledger.Mission || !slices.Contains(refs, it.Ref) {
			continue
		}
		if p.isEdited(it.file) && !p.isOnDisk(it.file) || !p.isEdited(it.file) && !p.Repo.Has(p.ctx, p.Commit, it.file) {
			deleted = append(deleted, it.Ref)
		}
	}
	return deleted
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
	source, _ := placedSource(dir, place, func(*Summary) []item { return nil }) // No item can fail.
	return source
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
