package evidence

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// List is the result of a list tool.
type List struct {
	Records []Record
	Total   int  // the server's own, else the count before any cut
	Counted bool // the server gives a total
	Partial bool // more pages follow, and the server does not say how many records they hold
	// Unreadable says that the result holds no records, and yet is no empty list.
	Unreadable bool
}

// ReadList returns the records of one kind in a result.
func ReadList(result string, kind Kind) List {
	doc := parse(result)
	var list List
	seen := map[string]bool{}
	doc.records(func(record Record) bool {
		if record.Kind == kind && !seen[record.ID] {
			seen[record.ID] = true
			list.Records = append(list.Records, record)
		}
		return record.Kind != kind
	})
	stated := max(statedTotal(doc.json), textTotal(doc.text))
	list.Total, list.Counted = max(len(list.Records), stated), stated > 0
	list.Partial = list.Total == len(list.Records) && doc.hasMorePages()
	list.Unreadable = list.Total == 0 && !doc.isEmptyList()
	return list
}

func (d document) hasMorePages() (more bool) {
	wrapperFields(d.json, func(_, name string, value gjson.Result) {
		switch name {
		case "nextcursor", "nextpagetoken", "nextpage", "nextoffset":
			more = more || value.Str != "" || value.Num > 0
		case "hasmore", "hasnextpage", "truncated":
			more = more || value.Bool()
		}
	})
	return more || strings.Contains(strings.ToLower(d.text), "cursor:")
}

// isEmptyList reports whether a result without records says that there are none.
func (d document) isEmptyList() bool {
	if d.json.Exists() {
		return !d.isError() && countElements(d.json) == 0
	}
	words := strings.FieldsFunc(strings.ToLower(d.text), func(r rune) bool { return strings.ContainsRune(" \n.:()*", r) })
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	return len(words) == 0 || has("0", "no", "none", "empty") && !has("error", "failed", "such", "unknown")
}

// wrapperFields calls visit for each scalar field outside the records and
// arrays of a result: that is where totals and repository state are kept.
func wrapperFields(value gjson.Result, visit func(parent, name string, value gjson.Result)) {
	var descend func(parent string, object gjson.Result)
	descend = func(parent string, object gjson.Result) {
		record, ok := objectRecord("", object)
		if isRecord := ok && record.Kind != Project; isRecord || !object.IsObject() {
			return
		}
		for field, child := range object.All() {
			switch name := Fold(field.Str); {
			case child.Type != gjson.JSON:
				visit(parent, name, child)
			case !isID(field.Str) && !isPast(name) && !isRequest(name):
				descend(name, child)
			}
		}
	}
	descend("", value)
}

// statedTotal returns the largest total that a result states, or 0. A "count"
// may be the page's or the list's; the larger figure is the total either way.
func statedTotal(value gjson.Result) int {
	total := 0
	wrapperFields(value, func(parent, name string, value gjson.Result) {
		switch parent {
		case "", "result", "data", "meta", "metadata", "page", "pageinfo", "paging", "pagination", "cut":
		default:
			return
		}
		switch name {
		case "total", "count", "totalcount", "totalitems", "totalrecords", "totalresults", "totalsize",
			"totalmissions", "totalhandoffs", "totaldecisions":
			total = max(total, int(value.Int()))
		}
	})
	return total
}
