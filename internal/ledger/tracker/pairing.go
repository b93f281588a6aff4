package tracker

import (
	"cmp"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/store"
)

// A record holds people's comments and handoffs, so it must stay with its item, though refs
// move: Backlog.md gives the id of an archived task to the next new one, and a box's number
// is only its place in a list. Rules pair records with items, the surest first. A record
// takes the ref that its item now has, and one that is left over has lost its item.

// pairing holds what the rules work with.
type pairing struct {
	pairs
	source *Source
	// byID holds the items by their [exchange.TrackerID].
	byID, byTitle map[string][]*entry
	taken         map[*entry]bool
	// left holds the records that have no item yet, and held their refs.
	left []trail
	held map[string]bool
}

// pairs is what a project's records have in common with a source.
type pairs struct {
	moves []move
	// gone lists the refs of the open records that the source seems to have lost.
	gone []string
	// unnamed holds the ids of the records whose refs are redacted, by their items' refs.
	unnamed map[string]string
	// stranger is set if most records are unlike the items with their ids. It is one of them.
	stranger *trail
}

// move gives a record the ref that its item now has.
type move struct {
	record ledger.Record
	to     string
}

func (s *Source) pairWith(tx store.Tx, projectID string, git *past) pairs {
	p := &pairing{
		source: s, byID: map[string][]*entry{}, byTitle: map[string][]*entry{},
		taken: map[*entry]bool{}, held: map[string]bool{}, pairs: pairs{unnamed: map[string]string{}},
	}
	// The boxes of a file that is half written stay as they are.
	unfinished := map[string]bool{}
	for _, e := range s.index.entries {
		id := exchange.TrackerID(e.ref)
		p.byID[id], p.byTitle[e.title] = append(p.byID[id], e), append(p.byTitle[e.title], e)
		if s.place != "" && strings.Contains(e.ref, "/") && slices.Contains(git.halfWritten, e.file) {
			unfinished[seriesOf(e.ref)] = true
		}
	}
	for _, kind := range []ledger.Kind{ledger.Mission, ledger.Decision} {
		for page := range tx.RecordPages(projectID, kind) {
			for _, r := range page {
				if !unfinished[seriesOf(r.Ref)] {
					p.consider(trail{Record: r, list: seriesOf(r.Ref), titles: []string{r.Headline()}})
				}
			}
		}
	}
	for i := range p.left {
		p.left[i].readHistory(tx, git)
	}
	// Of boxes with one title, the earlier record takes the earlier box.
	slices.SortFunc(p.left, func(a, b trail) int { return cmp.Or(len(a.Ref)-len(b.Ref), strings.Compare(a.Ref, b.Ref)) })
	if s.place != "" {
		p.followTitles()
	} else {
		p.followIDs()
	}
	for _, t := range p.left {
		p.lose(t)
	}
	return p.pairs
}

// consider settles the usual record, which is like the item at its ref, and passes over those of other sources.
func (p *pairing) consider(t trail) {
	s, own, twins := p.source, p.source.index.get(t.Ref), p.twins(t)
	isTitled := own != nil && (own.title == t.Headline() || s.Format == GitHub) // A list of GitHub's may lack titles.
	isOfSeries := t.Ref != "" && s.index.series[t.list]
	isOfList := s.place != "" && t.Kind == ledger.Mission && (s.fileOf(&t.Record) != "" || isOfSeries && strings.Contains(t.Ref, "/"))
	switch {
	case own != nil && own.kind != t.Kind:
	case isTitled && (t.hasDate(own) || own.created.IsZero() && len(twins) == 1):
		p.taken[own] = true
	case own != nil, isOfList, s.place == "" && len(twins) > 0:
		p.left, p.held[ledger.RefKey(t.Ref)] = append(p.left, t), true
	case s.place == "" && isOfSeries && t.State.Open():
		p.gone = append(p.gone, t.Ref)
	}
}

// followIDs has the rules for items whose ids last. They are told apart by title and creation time.
func (p *pairing) followIDs() {
	// A decision's date changes as it is accepted.
	p.pair(p.twins, func(t trail, e *entry) bool { return t.Kind == ledger.Decision && t.hasTitle(e) })
	hasBoth := func(t trail, e *entry) bool { return t.hasTitle(e) && t.hasDate(e) }
	for _, fits := range []func(trail, *entry) bool{hasBoth, trail.hasDate, trail.hasTitle} {
		p.pair(p.own, fits)
		p.pair(p.twins, fits)
	}
	// The creation time of a record that a person made is not the item's, and shows no difference.
	p.pair(p.own, func(t trail, e *entry) bool { return t.isTyped || t.CreatedAt.IsZero() || e.created.IsZero() })
	p.pair(p.twins, func(t trail, e *entry) bool { return t.CreatedAt.IsZero() && e.created.IsZero() })
	reusesIDs := p.source.Format != GitHub
	p.pair(p.namesakes, func(t trail, e *entry) bool { return reusesIDs && (t.hasDate(e) || e.created.IsZero()) })

	// This tells the issues of a second repository from a few that were rewritten.
	unlike := slices.DeleteFunc(slices.Clone(p.left), func(t trail) bool { return p.own(t) == nil })
	if len(unlike) > len(p.taken) {
		// Such a source is refused, unless the user asks that it replace the records.
		p.stranger, p.moves = &unlike[0], nil
		p.left = slices.DeleteFunc(p.left, func(t trail) bool { return p.own(t) != nil })
	}
	p.pair(p.own, func(t trail, _ *entry) bool { return !reusesIDs || t.Kind == ledger.Decision })
}

// followTitles has the rules for items that may be renumbered. A record stays with the item
// of its list that has its title, and else with its number, if the title there is only reworded.
func (p *pairing) followTitles() {
	p.left = slices.DeleteFunc(p.left, func(t trail) bool { return t.isTyped || t.isRenamed })
	p.pair(p.namesakes, trail.hasList)
	p.pair(p.own, trail.hasWords)
	// An item that lost a redacted record would come in anew, and bring the text back.
	p.pair(p.allIfRedacted, func(t trail, e *entry) bool { return t.hasList(e) && t.hasWords(e) })
	p.pair(p.allIfRedacted, trail.hasTitle)
	p.pair(p.allIfRedacted, func(t trail, e *entry) bool {
		return !p.source.index.series[t.list] && strings.Contains(e.ref, "/") && t.hasWords(e)
	})
	p.pair(p.own, func(t trail, _ *entry) bool { return slices.Contains(t.titles, ledger.Redacted) })
}

// pair gives each record that is left the first free item that fits it.
func (p *pairing) pair(among func(trail) []*entry, fits func(trail, *entry) bool) {
	p.left = slices.DeleteFunc(p.left, func(t trail) bool {
		for _, e := range among(t) {
			if p.taken[e] || e.kind != t.Kind || !fits(t, e) {
				continue
			}
			p.taken[e] = true
			if t.Ref == ledger.Redacted {
				p.unnamed[e.ref] = t.ID
			} else if !strings.EqualFold(e.ref, t.Ref) {
				p.moves = append(p.moves, move{t.Record, e.ref})
			}
			return true
		}
		return false
	})
}

// own lists the item that has a record's ref, if there is one.
func (p *pairing) own(t trail) []*entry {
	if e := p.source.index.get(t.Ref); e != nil {
		return []*entry{e}
	}
	return nil
}

// twins lists the items to which the tracker gave a record's id. The two refs that a
// decision can have are its number and its whole name.
func (p *pairing) twins(t trail) []*entry {
	id := exchange.TrackerID(t.Ref)
	if t.Kind != ledger.Decision || id == "" {
		return p.byID[id]
	}
	return append(slices.DeleteFunc(p.namesakes(t), func(e *entry) bool {
		other := ledger.RefKey(e.ref)
		return !strings.HasPrefix(other, id+"-") && !strings.HasPrefix(id, other+"-")
	}), p.byID[id]...)
}

func (p *pairing) namesakes(t trail) (found []*entry) {
	for _, title := range t.titles {
		found = append(found, p.byTitle[title]...)
	}
	return found
}

func (p *pairing) allIfRedacted(t trail) []*entry {
	if t.isRedacted {
		return p.source.index.entries
	}
	return nil
}

// lose notes a record whose item is gone, and frees its ref if another item has that now.
func (p *pairing) lose(t trail) {
	ref := t.Ref
	switch {
	case ref == ledger.Redacted && t.list == "":
		return // Nothing shows which item it had.
	case ref == ledger.Redacted:
		ref, p.unnamed[t.ID] = t.ID, t.ID
	case p.own(t) != nil:
		ref, _, _ = strings.Cut(ref, exchange.SuffixMark)
		for p.source.index.get(ref) != nil || p.held[ledger.RefKey(ref)] {
			ref += (&item{Record: t.Record}).suffix()
		}
		p.moves, p.held[ledger.RefKey(ref)] = append(p.moves, move{t.Record, ref}), true
	}
	if t.State.Open() {
		p.gone = append(p.gone, ref)
	}
}
