package tracker

import (
	"cmp"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query/search"
)

// A box's number is only its place in a list, and changes as lines come and go. So a record
// stays with the item of its list that has its title. Failing that it stays with its number,
// if the title there is only reworded. Any other record has lost its item.

// fileLine names the line at the end of a goal that gives a checklist's file.
const fileLine = "file"

// fileOf returns the file on that line, if it is one of this source.
func (s *Source) fileOf(r *ledger.Record) string {
	text := "\n" + r.Goal
	file, _, _ := strings.Cut(text[strings.LastIndex(text, "\n"+fileLine+": ")+1:], "\n")
	file = strings.TrimPrefix(file, fileLine+": ")
	if !strings.HasPrefix(file+"/", s.place+"/") {
		return ""
	}
	return file
}

// pairing holds the items that no record has yet.
type pairing struct {
	// titles holds them by ref, and refs by list and title.
	titles map[string]string
	refs   map[[2]string][]string
}

// claim takes the item at a ref, and reports whether it was free.
func (p pairing) claim(ref string) bool {
	isFree := p.titles[ledger.RefKey(ref)] != ""
	delete(p.titles, ledger.RefKey(ref))
	return isFree
}

// take gives a record the first free item of its list with one of its titles.
func (p pairing) take(t trail) string {
	for _, title := range t.titles {
		key := [2]string{t.list, title}
		for ; len(p.refs[key]) > 0; p.refs[key] = p.refs[key][1:] {
			if ref := p.refs[key][0]; p.claim(ref) {
				return ref
			}
		}
	}
	return ""
}

// search is take for an item that was reworded in its list, or has moved to another.
func (p pairing) search(t trail, listIsGone bool) string {
	var near, far []string
	for key, refs := range p.refs {
		if key[0] == t.list && t.fits(key[1]) {
			near = append(near, refs...)
		} else if slices.Contains(t.titles, key[1]) || listIsGone && strings.HasSuffix(key[0], "/") && t.fits(key[1]) {
			far = append(far, refs...)
		}
	}
	slices.Sort(near)
	slices.Sort(far)
	// Among the many boxes of a renamed list, the very title comes before one like it.
	slices.SortStableFunc(far, func(a, b string) int {
		return slices.Index(t.titles, p.titles[ledger.RefKey(b)]) - slices.Index(t.titles, p.titles[ledger.RefKey(a)])
	})
	for _, ref := range append(near, far...) {
		if p.claim(ref) {
			return ref
		}
	}
	return ""
}

// followTitles works out the moves and the losses of a source whose items may be renumbered.
func (c *comparison) followTitles(tx store.Tx, projectID string, p *past) error {
	free := pairing{titles: map[string]string{}, refs: map[[2]string][]string{}}
	unfinished := map[string]bool{}
	for it, err := range c.source.read(&Summary{}) {
		if err != nil {
			return err
		}
		ref, _ := c.source.index.find(it) // Task Master lets two tasks have one number.
		key := [2]string{seriesOf(ref), it.Title}
		unfinished[key[0]] = slices.Contains(p.halfWritten, it.file) && strings.Contains(ref, "/")
		free.titles[ledger.RefKey(ref)], free.refs[key] = it.Title, append(free.refs[key], ref)
	}
	var unsettled []ledger.Record
	err := tx.EachRecord(projectID, ledger.Mission, func(r ledger.Record) error {
		switch key := ledger.RefKey(r.Ref); {
		case unfinished[seriesOf(key)]:
		case free.titles[key] == r.Title:
			delete(free.titles, key)
		case free.titles[key] != "", c.source.fileOf(&r) != "", strings.Contains(key, "/") && c.source.series[seriesOf(key)]:
			unsettled = append(unsettled, r)
		}
		return nil
	})
	if err != nil {
		return err
	}
	// Of boxes with one title, the earlier record takes the earlier box.
	slices.SortFunc(unsettled, func(a, b ledger.Record) int { return cmp.Or(len(a.Ref)-len(b.Ref), strings.Compare(a.Ref, b.Ref)) })
	var left []trail
	for _, r := range unsettled {
		t, err := p.trailOf(tx, r)
		if err != nil {
			return err
		}
		if !t.isOurs && !c.settle(r, free.take(t)) {
			left = append(left, t)
		}
	}
	left = slices.DeleteFunc(left, func(t trail) bool { return t.fits(free.titles[ledger.RefKey(t.Ref)]) && free.claim(t.Ref) })
	// An item that lost a redacted record would come in anew, and bring the text back.
	left = slices.DeleteFunc(left, func(t trail) bool {
		return t.isRedacted && c.settle(t.Record, free.search(t, !c.source.series[t.list]))
	})
	for _, t := range left {
		switch {
		case t.Ref == ledger.Redacted && t.list != "" && t.State.Open():
			c.unnamed[t.ID], c.gone = t.ID, append(c.gone, t.ID)
		case t.Ref == ledger.Redacted, slices.Contains(t.titles, ledger.Redacted) && free.claim(t.Ref):
		default:
			c.lose(t.Record, unsettled)
		}
	}
	return nil
}

// settle keeps a record with the item at a ref, and reports whether there is one.
func (c *comparison) settle(r ledger.Record, ref string) bool {
	switch {
	case ref == "":
		return false
	case r.Ref == ledger.Redacted:
		c.unnamed[ref] = r.ID
	case !strings.EqualFold(ref, r.Ref):
		c.moves = append(c.moves, move{r, ref})
	}
	return true
}

// lose frees the ref of a record whose item is gone.
func (c *comparison) lose(r ledger.Record, others []ledger.Record) {
	if c.source.index.has(r.Ref) {
		c.moves = append(c.moves, move{r, c.source.index.spareRef(r, others)})
		r.Ref = c.moves[len(c.moves)-1].to
	}
	if r.State.Open() {
		c.gone = append(c.gone, r.Ref)
	}
}

// trail is what a record's history tells of its item.
type trail struct {
	ledger.Record
	list string
	// titles lists those that it has had, since a person may have changed the source's.
	titles []string
	// isOurs says that a person chose its ref, which then stays.
	isOurs, isRedacted bool
}

func (t trail) fits(now string) bool {
	return slices.ContainsFunc(t.titles, func(title string) bool { return title != ledger.Redacted && isReworded(title, now) })
}

func (p *past) trailOf(tx store.Tx, r ledger.Record) (trail, error) {
	history, err := tx.History(r.ID, -1)
	t := trail{Record: r, list: seriesOf(r.Ref), titles: []string{r.Title}}
	var titled ledger.Event
	ref := r.Ref // It goes back in time with the events, until the last import of a title.
	for _, event := range history {
		t.isOurs, t.isRedacted = t.isOurs || event.Action == ledger.Creation, t.isRedacted || event.Action == ledger.Redaction
		for _, change := range event.Changes {
			if change.Field == "title" {
				if t.titles = slices.Concat(t.titles, change.After, change.Before); titled.ID == "" && event.Action == ledger.Import {
					titled = event
				}
			} else if change.Field == "ref" && event.Action != ledger.Redaction {
				t.isOurs = t.isOurs || event.Action != ledger.Import && !change.FromSource
				if titled.ID == "" && len(change.Before) > 0 {
					ref = change.Before[0]
				}
			}
		}
	}
	if item := p.redactedItem(t, titled, ref); item != nil {
		t.list, t.titles = seriesOf(item.Ref), append(t.titles, item.Title)
	}
	return t, err
}

// redactedItem asks git for the item that an import read under a ref, if its title or
// that ref was redacted, since the ledger keeps no trace of them.
func (p *past) redactedItem(t trail, imported ledger.Event, ref string) *ledger.Record {
	read, _ := imported.Origin()
	if read.Commit == "" || ref != ledger.Redacted && !slices.Contains(t.titles, ledger.Redacted) {
		return nil
	}
	if read.Edited { // The next commit is the one that took the edit in.
		if later := p.changesOf(p.source.fileOf(&t.Record), "^"+read.Commit, p.Commit); len(later) > 0 {
			read.Commit = later[len(later)-1]
		}
	}
	for _, item := range p.itemsOf(read.Commit) {
		if item.Ref == ref || ref == ledger.Redacted && ledger.RefID(t.Kind, t.ProjectID, item.Ref) == t.ID {
			return item
		}
	}
	return nil
}

// isReworded reports whether more than half the words of the shorter title are in the other.
func isReworded(before, now string) bool {
	a, b := slices.Compact(slices.Sorted(slices.Values(search.Terms(before)))), slices.Compact(slices.Sorted(slices.Values(search.Terms(now))))
	shared := len(a) + len(b) - len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))))
	return 2*shared > min(len(a), len(b))
}

const vanishedNote = "It is no longer in its tracker."

// fillVanished makes a bare record what its file last said, and cancels it if that was open.
// A box does not change if it never came from a file, or if that file cannot be read now.
func (s *Source) fillVanished(now, last *ledger.Record) {
	if now.Note != vanishedNote {
		return
	}
	for _, f := range now.Kind.Fields() {
		f.Set(now, f.Get(last))
	}
	file := s.fileOf(last)
	isLost := !s.CancelsVanished || file != "" && !slices.ContainsFunc(s.Summary.unread, func(u skipped) bool { return u.place == file })
	if isLost && last.State.Open() {
		now.State, now.Note = ledger.Cancelled, vanishedNote
	}
}
