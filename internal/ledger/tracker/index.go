package tracker

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"

	"assync/internal/ledger/exchange"
)

// index holds the ids of a source. Ids repeat in two ways. A git merge leaves
// copies of one item, and then the newest counts. Or a tracker gives one id to
// two items, and then the first keeps it and the second gets a suffix.
type index struct {
	// items is keyed by the digest of a ref, to keep the index of a large file small.
	items map[uint64]version
	// suffixed holds the refs that have a suffix, by their [exchange.TrackerID].
	suffixed map[string][]string
	// titles holds the digest of each title.
	titles map[uint64]bool
}

func newIndex() index {
	return index{items: map[uint64]version{}, suffixed: map[string][]string{}, titles: map[uint64]bool{}}
}

// version is the newest copy of an item.
type version struct {
	identity identity
	updated  int64
	position int
}

func digest(text string) uint64 {
	sum := sha256.Sum256([]byte(strings.ToLower(text)))
	return binary.BigEndian.Uint64(sum[:])
}

// identity is what the copies of an item have in common.
type identity struct {
	created int64
	title   uint64
}

func (it *item) identity() identity {
	title := it.Title + it.Question
	if it.archived {
		title += " (archived)"
	}
	return identity{created: it.CreatedAt.UnixMilli(), title: digest(title)}
}

// suffix comes from the identity alone, so it does not change when a third item appears.
func (id identity) suffix() string {
	return fmt.Sprintf("%s%04x", exchange.SuffixMark, uint16(id.title)^uint16(id.created/1000))
}

func (x index) get(ref string) (version, bool) {
	known, found := x.items[digest(ref)]
	return known, found
}

func (x index) has(ref string) bool {
	_, found := x.get(ref)
	return found
}

func (x index) add(it item, position int) {
	ref, known := x.find(it)
	isNew := !x.has(ref)
	x.titles[digest(it.Title)] = true
	if isNew && hasSuffix(ref) {
		id := exchange.TrackerID(ref)
		x.suffixed[id] = append(x.suffixed[id], ref)
	}
	if updated := it.UpdatedAt.UnixMilli(); isNew || updated >= known.updated {
		x.items[digest(ref)] = version{identity: it.identity(), updated: updated, position: position}
	}
}

func hasSuffix(ref string) bool { return strings.Contains(ref, exchange.SuffixMark) }

// find returns the item's own ref, and the newest copy known under it.
func (x index) find(it item) (ref string, newest version) {
	identity := it.identity()
	for ref = it.Ref; ; ref += identity.suffix() {
		known, taken := x.get(ref)
		if !taken || known.identity == identity || it.hasOwnID && known.identity.created == identity.created {
			return ref, known
		}
	}
}
