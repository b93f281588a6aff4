package tracker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"assync/internal/ledger"
)

// An import never goes backwards: what counts is what a checkout has changed since its
// common ancestor with the commit that was last read. Where git cannot tell, the item's
// own time decides.

// past asks git about a checkout. Only an item that has changed needs it, so it runs
// inside the import's transaction.
type past struct {
	Checkout
	ctx     context.Context
	source  *Source
	answers map[string]any
	// halfWritten lists the files that change nothing until they are whole.
	halfWritten []string
}

// once keeps git from being asked anything twice.
func once[T any](p *past, question string, ask func() T) T {
	answer, asked := p.answers[question].(T)
	if !asked {
		answer = ask()
		p.answers[question] = answer
	}
	return answer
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
	return once(p, "fork "+read, func() (f fork) {
		if known := p.Repo.KnownCommits(p.ctx, []string{read, p.LastRead}); len(known) > 0 && p.Commit != "" {
			f.commit, f.holdsAll = p.Repo.MergeBase(p.ctx, p.Commit, known...), p.Repo.Holds(p.ctx, p.Commit, known)
			f.knowsItem = read != "" && slices.ContainsFunc(known, func(commit string) bool { return strings.HasPrefix(commit, read) })
		}
		return f
	})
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
	return read.Commit != "" && once(p, "astray "+read.Commit, func() bool {
		return p.IsDefault(p.ctx) && !p.Repo.Holds(p.ctx, p.Commit, []string{read.Commit}) && !p.Repo.OriginHolds(p.ctx, read.Commit)
	})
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
	return once(p, fmt.Sprint("changes ", file, revisions), func() []string {
		return p.Repo.Changes(p.ctx, cmp.Or(file, p.source.Path), revisions...)
	})
}

// itemAt returns an item as a commit has it, or an empty record. Its title finds it
// before its ref does, since refs move.
func (p *past) itemAt(commit string, r *ledger.Record) *ledger.Record {
	ref, title, items := ledger.RefKey(r.Ref), r.Headline(), p.itemsOf(commit)
	titled := cmp.Or(items[ref+"\n"+title], items[seriesOf(ref)+"\n"+title])
	if titled == nil && r.Note == vanishedNote {
		return r
	}
	return &cmp.Or(titled, items[ref], &item{}).Record
}

func (p *past) itemsOf(commit string) map[string]*item {
	return once(p, "items "+commit, func() map[string]*item {
		items := map[string]*item{}
		if source, _ := OpenCommit(p.ctx, p.Repo, commit, p.source.Path); source != nil { // What cannot be read holds no item.
			for it := range source.items {
				ref := ledger.RefKey(it.Ref)
				items[ref], items[ref+"\n"+it.Headline()], items[seriesOf(ref)+"\n"+it.Headline()] = &it, &it, &it
			}
		}
		return items
	})
}

// isObsolete reports whether an item that the ledger lacks is one that a later commit removed.
func (p *past) isObsolete(r *ledger.Record) bool {
	at := p.forkFrom("")
	return at.commit != "" && !at.holdsAll && p.itemAt(at.commit, r).Ref != ""
}

// vanished sorts the refs that have left the source into those to cancel and those only to name.
func (p *past) vanished(refs []string) (cancelled, named []string) {
	for _, ref := range refs {
		if p.source.CancelsVanished || p.source.Format == BacklogMD && p.isDeleted(ref) {
			cancelled = append(cancelled, ref)
		} else {
			named = append(named, ref)
		}
	}
	return cancelled, named
}

// isDeleted reports whether this checkout has deleted a mission's file since the common
// ancestor, as Backlog.md does when it promotes a draft.
func (p *past) isDeleted(ref string) bool {
	switch it := p.itemsOf(p.forkFrom("").commit)[ledger.RefKey(ref)]; {
	case it == nil || it.Kind != ledger.Mission:
		return false
	case p.isEdited(it.file):
		return !p.isOnDisk(it.file)
	default:
		return !p.Repo.Has(p.ctx, p.Commit, it.file)
	}
}
