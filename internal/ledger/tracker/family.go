package tracker

import (
	"slices"

	"assync/internal/ledger"
)

// family holds what an item needs to know of the others in its source, which may
// come later in a file that is streamed.
type family struct {
	// members holds, by ref, the items that have a parent or are shelved.
	members map[string]member
	// children holds refs by their parent's ref.
	children map[string][]string
}

type member struct {
	parent, shelf string
	closed        bool
}

func newFamily() family { return family{members: map[string]member{}, children: map[string][]string{}} }

// add notes an item, in the place of any older copy.
func (f family) add(it item) {
	m := member{closed: !it.State.Open()}
	if at := slices.IndexFunc(it.links, func(l link) bool { return l.relation == childOf }); at >= 0 {
		m.parent = it.links[at].ref
		f.children[m.parent] = append(f.children[m.parent], it.Ref)
	}
	if it.State == ledger.Planned && !isHolder(it.shelf) {
		m.shelf = it.shelf
	}
	if delete(f.members, it.Ref); m.parent != "" || m.shelf != "" {
		f.members[it.Ref] = m
	}
}

// isHolder reports whether a shelf is for an item that is no work itself, though its children are.
func isHolder(shelf string) bool { return shelf == "molecule" || shelf == "pinned" }

// maxAncestors ends the walk up a cycle of parents.
const maxAncestors = 32

// shelve labels a planned item that is set aside, or whose ancestor is.
func (f family) shelve(it *item) {
	ancestor := f.members[it.Ref]
	for i := 0; it.shelf == "" && ancestor.parent != "" && i < maxAncestors; i++ {
		ancestor = f.members[ancestor.parent]
		it.shelf = ancestor.shelf
	}
	if it.State == ledger.Planned && it.shelf != "" {
		it.Labels = slices.Clip(it.Labels)
		it.addLabels(ledger.Shelved, it.shelf)
	}
}

// expand spells out each wait for another item's children as dependencies.
func (f family) expand(it item) (links []link) {
	for _, l := range it.links {
		if l.relation != waitsForAll && l.relation != waitsForAny {
			links = append(links, l)
			continue
		}
		it.fields.add(string(l.relation), l.ref)
		if l.relation == waitsForAny && slices.ContainsFunc(f.children[l.ref], func(ref string) bool { return f.members[ref].closed }) {
			continue
		}
		for _, child := range f.children[l.ref] {
			if child != it.Ref && f.members[child].parent == l.ref {
				links = append(links, link{relation: dependsOn, ref: child})
			}
		}
	}
	return links
}
