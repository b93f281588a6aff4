package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

type nodeKind uint8

const (
	scalar nodeKind = iota
	object          // fields of one thing: all are kept
	array
	table // an object that is a collection, such as records keyed by id
)

// maxFields is the most fields that an object has before it counts as a table.
const maxFields = 100

// node is the front of a JSON value: as much as could fit a budget. Trying
// several limits on it costs the same whatever the size of the result.
type node struct {
	key      string // as JSON, with its quotes
	kind     nodeKind
	scalar   gjson.Result
	children []node
	size     int // the number of children before pruning
	weight   int // the number of nodes kept, this one included
}

// prune keeps about allowance nodes of a value.
func prune(value gjson.Result, allowance int) node {
	if value.Type != gjson.JSON {
		return node{scalar: value, weight: 1}
	}
	n := node{kind: object, weight: 1}
	if value.IsArray() {
		n.kind = array
	}
	for key, child := range value.All() {
		n.size++
		if n.kind == object && (n.size > maxFields || isID(key.Str)) {
			n.kind = table
		}
		left := allowance - n.weight
		if n.kind == object && allowance > 0 {
			left /= 2 // a long list must leave room for the fields after it
		} else if left <= 0 {
			continue
		}
		kept := prune(child, left)
		kept.key = key.Raw
		n.children = append(n.children, kept)
		n.weight += kept.weight
	}
	return n
}

func (n node) named(key string) node {
	n.key = `"` + key + `"`
	return n
}

func (n node) isWhole() bool {
	for _, child := range n.children {
		if !child.isWhole() {
			return false
		}
	}
	return len(n.children) == n.size
}

// withoutPaging drops the fields that describe the server's page: its cursor
// would skip the records that were cut. It reports whether more pages exist.
func (n node) withoutPaging() (_ node, paged bool) {
	if n.kind != object {
		return n, false
	}
	var kept []node
	for _, child := range n.children {
		name := Fold(strings.Trim(child.key, `"`))
		switch {
		case child.kind != array && isOfNextPage(name):
			isSet := child.scalar.Str != "" || child.scalar.Bool() || child.size > 0
			paged = paged || isSet
		case child.kind != scalar:
			inner, more := child.withoutPaging()
			kept, paged = append(kept, inner), paged || more
		case !slices.Contains([]string{"shown", "returned", "lastid", "complete", "islast"}, name):
			kept = append(kept, child)
		}
	}
	n.size -= len(n.children) - len(kept)
	n.children = kept
	return n, paged
}

// isOfNextPage reports whether a folded name is of a field that tells of further pages.
func isOfNextPage(name string) bool {
	isCursor := strings.Contains(name, "cursor") || strings.HasPrefix(name, "next") || strings.HasSuffix(name, "token")
	return isCursor || slices.Contains([]string{"hasmore", "hasnextpage", "truncated"}, name)
}

// limits says how much of each collection and each string to render.
type limits struct{ items, bytes int }

// innerItems is the least that a collection inside an item keeps, so that the
// records of a short page are still whole.
const innerItems = 20

func (n node) render(l limits, budget int) (text string, fits bool) {
	out := n.appendTo(nil, l, budget)
	return string(out), len(out) <= budget
}

// appendTo gives up once out is longer than budget.
func (n node) appendTo(out []byte, l limits, budget int) []byte {
	if n.kind == scalar {
		return appendScalar(out, n.scalar, min(l.bytes, max(budget, 0)+maxIDLength))
	}
	brackets, children := "{}", n.children
	if n.kind == array {
		brackets = "[]"
	}
	if n.kind != object {
		children = children[:min(len(children), l.items)]
		l.items = max(l.items, innerItems)
	}
	out = append(out, brackets[0])
	for _, child := range children {
		if len(out) > budget {
			return out
		}
		if n.kind != array {
			out = append(append(out, child.key...), ':')
		}
		out = append(child.appendTo(out, l, budget), ',')
	}
	switch {
	case len(children) < n.size:
		if n.kind != array {
			out = append(out, `"…":`...)
		}
		out = fmt.Appendf(out, `"[cut: %d more not shown]"`, n.size-len(children))
	case len(children) > 0:
		out = out[:len(out)-1]
	}
	return append(out, brackets[1])
}

func appendScalar(out []byte, value gjson.Result, most int) []byte {
	if value.Type != gjson.String || len(value.Str) <= max(most, maxIDLength) {
		return append(out, value.Raw...)
	}
	kept := prefix(value.Str, most)
	return gjson.AppendJSONString(out, fmt.Sprintf("%s… [cut: %d more bytes]", kept, len(value.Str)-len(kept)))
}
