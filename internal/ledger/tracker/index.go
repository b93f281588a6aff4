package tracker

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"strings"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
)

// index is all of a streamed source that stays in memory. Ids repeat in two ways. A git
// merge leaves copies of one item, and then the newest counts. Or a tracker gives one id
// to two items, and then the first keeps it and the second gets a suffix.
type index struct {
	entries []*entry
	// byRef and children are keyed by refs in lower case.
	byRef    map[string]*entry
	children map[string][]*entry
	// series holds what the refs start with, such as "back-" and "gh#".
	series map[string]bool
}

// entry is the newest copy of an item, in brief.
type entry struct {
	kind                     ledger.Kind
	ref, title, parent, file string
	created, updated         time.Time
	// position counts the items and copies that come before it.
	position int
	// shelf is set if the item's children are set aside with it.
	shelf            string
	archived, closed bool
}

func newIndex(items iter.Seq[item]) index {
	x := index{byRef: map[string]*entry{}, children: map[string][]*entry{}, series: map[string]bool{}}
	position := 0
	for it := range items {
		ref, known := x.find(&it)
		// A part of a line would keep the whole line in memory.
		e := &entry{
			kind: it.Kind, ref: strings.Clone(ref), title: strings.Clone(it.Headline()), parent: strings.Clone(it.parent()),
			file: it.file, created: it.CreatedAt, updated: it.UpdatedAt, position: position,
			shelf: it.inheritedShelf(), archived: it.archived, closed: !it.State.Open(),
		}
		if known == nil {
			x.entries, x.byRef[strings.ToLower(e.ref)] = append(x.entries, e), e
		} else if !e.updated.Before(known.updated) {
			*known = *e
		}
		position++
	}
	for _, e := range x.entries {
		parent := strings.ToLower(e.parent)
		x.children[parent], x.series[seriesOf(e.ref)] = append(x.children[parent], e), true
	}
	return x
}

// get returns nil if no item has the ref.
func (x index) get(ref string) *entry { return x.byRef[strings.ToLower(ref)] }

// find returns the item's own ref, and the newest copy known under it, if any.
func (x index) find(it *item) (string, *entry) {
	for ref := it.Ref; ; ref += it.suffix() {
		e := x.get(ref)
		if e == nil || e.created.Equal(it.CreatedAt) && (it.hasOwnID || e.archived == it.archived && e.isTitled(it.Headline())) {
			return ref, e
		}
	}
}

func (e *entry) isTitled(title string) bool { return strings.EqualFold(e.title, title) }

// suffix comes from the item alone, so it does not change when a third one appears.
func (it *item) suffix() string {
	title := strings.ToLower(it.Headline())
	if it.archived {
		title += " (archived)"
	}
	sum := sha256.Sum256([]byte(title))
	return fmt.Sprintf("%s%04x", exchange.SuffixMark, binary.BigEndian.Uint16(sum[6:])^uint16(it.CreatedAt.Unix()))
}

// seriesOf is a ref without its last part.
func seriesOf(ref string) string {
	if list := strings.LastIndex(ref, "/"); list >= 0 {
		return strings.ToLower(ref[:list+1])
	}
	return strings.ToLower(ref[:strings.LastIndexAny(ref, "-#")+1])
}
