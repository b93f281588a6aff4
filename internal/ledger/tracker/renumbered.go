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

// take gives a record the first free item of its list with one of these titles.
func (p pairing) take(r ledger.Record, titles []string) string {
	for _, title := range titles {
		key := [2]string{seriesOf(r.Ref), title}
		for ; len(p.refs[key]) > 0; p.refs[key] = p.refs[key][1:] {
			if ref := p.refs[key][0]; p.titles[ledger.RefKey(ref)] != "" {
				delete(p.titles, ledger.RefKey(ref))
				return ref
			}
		}
	}
	return ""
}

// followTitles works out the moves and the losses of a source whose items may be renumbered.
func (c *comparison) followTitles(tx store.Tx, projectID string) error {
	free := pairing{titles: map[string]string{}, refs: map[[2]string][]string{}}
	for it, err := range c.source.read(&Summary{}) {
		if err != nil {
			return err
		}
		ref, _ := c.source.index.find(it) // Task Master lets two tasks have one number.
		key := [2]string{seriesOf(ref), it.Title}
		free.titles[ledger.RefKey(ref)], free.refs[key] = it.Title, append(free.refs[key], ref)
	}
	var unsettled, left []ledger.Record
	err := tx.EachRecord(projectID, ledger.Mission, func(r ledger.Record) error {
		switch key := ledger.RefKey(r.Ref); {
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
	stays := map[string]bool{}
	for _, r := range unsettled {
		titles, isOurs, err := pastTitles(tx, r)
		if err != nil {
			return err
		}
		if isOurs {
			continue
		}
		if ref := free.take(r, titles); ref == "" {
			now := free.titles[ledger.RefKey(r.Ref)]
			stays[r.ID] = slices.ContainsFunc(titles, func(title string) bool { return isReworded(title, now) })
			left = append(left, r)
		} else if !strings.EqualFold(ref, r.Ref) {
			c.moves = append(c.moves, move{r, ref})
		}
	}
	for _, r := range left {
		if !stays[r.ID] || free.titles[ledger.RefKey(r.Ref)] == "" {
			c.lose(r, unsettled)
		}
	}
	return nil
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

// pastTitles lists the titles that a record has had, since a person may have changed the source's.
// isOurs says that a person chose its ref, which then stays.
func pastTitles(tx store.Tx, r ledger.Record) (titles []string, isOurs bool, err error) {
	history, err := tx.History(r.ID, -1)
	titles = []string{r.Title}
	for _, event := range history {
		isOurs = isOurs || event.Action == ledger.Creation
		for _, change := range event.Changes {
			isOurs = isOurs || change.Field == "ref" && event.Action != ledger.Import && !change.FromSource
			if change.Field == "title" {
				titles = slices.Concat(titles, change.After, change.Before)
			}
		}
	}
	return titles, isOurs, err
}

// isReworded reports whether more than half the words of the shorter title are in the other.
func isReworded(before, now string) bool {
	a, b := slices.Compact(slices.Sorted(slices.Values(search.Terms(before)))), slices.Compact(slices.Sorted(slices.Values(search.Terms(now))))
	shared := len(a) + len(b) - len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))))
	return before == ledger.Redacted || 2*shared > min(len(a), len(b))
}

const vanishedNote = "It is no longer in its checklist."

// fillVanished makes a bare record what its file last said, and cancels it if that was open.
// Nothing changes if it never came from a file, or if that file cannot be read now.
func (s *Source) fillVanished(now, last *ledger.Record) {
	if now.Note != vanishedNote {
		return
	}
	for _, f := range now.Kind.Fields() {
		f.Set(now, f.Get(last))
	}
	if file := s.fileOf(last); file != "" && last.State.Open() && !slices.ContainsFunc(s.Summary.unread, func(u skipped) bool { return u.place == file }) {
		now.State, now.Note = ledger.Cancelled, vanishedNote
	}
}
