package tracker

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
)

// index holds the ids of a source. Ids repeat in two ways. A git merge leaves
// copies of one item, and then the newest counts. Or a tracker gives one id to
// two items, and then the first keeps it.
//
// Refs are held as digests, to keep the index of a large file small.
type index map[uint64]version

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

func (x index) has(ref string) bool {
	_, found := x[digest(ref)]
	return found
}

func (x index) add(it item, position int) {
	ref, known := x.find(it)
	if updated := it.UpdatedAt.UnixMilli(); !x.has(ref) || updated >= known.updated {
		x[digest(ref)] = version{identity: it.identity(), updated: updated, position: position}
	}
}

// find returns the item's own ref, and the newest copy known under it. The
// suffix of a second item comes from its identity, so it does not change when
// a third appears.
func (x index) find(it item) (ref string, newest version) {
	identity := it.identity()
	for ref = it.Ref; ; ref += fmt.Sprintf("~%04x", uint16(identity.title)^uint16(identity.created/1000)) {
		known, taken := x[digest(ref)]
		if !taken || known.identity == identity {
			return ref, known
		}
	}
}
