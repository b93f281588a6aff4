package tracker

import (
	"slices"
	"strings"

	"assync/internal/ledger"
)

// parent is the ref of the item that this one is part of, if any.
func (it *item) parent() string {
	if at := slices.IndexFunc(it.links, func(l link) bool { return l.relation == childOf }); at >= 0 {
		return it.links[at].ref
	}
	return ""
}

// inheritedShelf is empty for a molecule or a pinned item, which is no work itself, though its children are.
func (it *item) inheritedShelf() string {
	if it.State != ledger.Planned || it.shelf == "molecule" || it.shelf == "pinned" {
		return ""
	}
	return it.shelf
}

// shelve labels a planned item that is set aside, or whose ancestor is.
func (x index) shelve(it *item) {
	const most = 32 // Parents may form a cycle.
	for i, ancestor := 0, x.get(it.parent()); it.shelf == "" && ancestor != nil && i < most; i++ {
		it.shelf, ancestor = ancestor.shelf, x.get(ancestor.parent)
	}
	if it.State == ledger.Planned && it.shelf != "" {
		it.addLabels(ledger.Shelved, it.shelf)
	}
}

// awaited lists the children for which a link to their parent makes an item wait.
func (x index) awaited(l link) []*entry {
	children := x.children[strings.ToLower(l.ref)]
	if l.relation == waitsForAny && slices.ContainsFunc(children, func(child *entry) bool { return child.closed }) {
		return nil
	}
	return children
}
