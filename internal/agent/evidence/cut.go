package evidence

import (
	"fmt"
	"math"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

const (
	howToGetTheRest = "For the rest, call the tool again with a filter, or with a smaller limit and its paging, or show a record by id."
	noteRoom        = 320 // bytes kept free for the note on what was left out
	shortString     = 200 // a record's strings shrink to this before its arrays do
)

// Cut returns a result as compact JSON, or as text if it is no JSON, in at most
// budget bytes. A list that is too long loses records from its end, and its
// cursor, and gains a "_cut" field with the total and the way to the rest.
// Within a record, long strings and arrays are shortened and marked.
func Cut(result string, budget int) string {
	doc := parse(result)
	if !doc.json.Exists() {
		return cutText(doc, budget)
	}
	root := prune(doc.json, 4*budget)
	if doc.text != "" {
		prose := gjson.Result{Type: gjson.String, Str: doc.text, Raw: string(gjson.AppendJSONString(nil, doc.text))}
		root = node{kind: object, size: 2, children: []node{{key: `"text"`, scalar: prose}, root.named("result")}}
	}
	whole := limits{items: math.MaxInt, bytes: math.MaxInt}
	if compact, fits := root.render(whole, budget); fits && root.isWhole() {
		return compact
	}
	if cut, ok := cutJSON(doc, root, budget); ok {
		return cut
	}
	return cutText(document{text: result}, budget)
}

// cutJSON shortens a value, and adds the "_cut" field if a list loses items. It
// reports whether even the shortest form fits.
func cutJSON(doc document, root node, budget int) (string, bool) {
	held := countItems(doc)
	if held < 2 {
		return root.fit(limits{bytes: shortString}, budget)
	}
	if root.kind != object {
		root = node{kind: object, size: 1, children: []node{root.named("items")}}
	}
	page := limits{bytes: max(budget/8, shortString)}
	cut, ok := root.fit(page, budget-noteRoom)
	if !ok || countItems(parse(cut)) == held {
		return cut, ok
	}
	root, paged := root.withoutPaging()
	if cut, ok = root.fit(page, budget-noteRoom); !ok {
		return "", false
	}
	shown, total := countItems(parse(cut)), max(statedTotal(doc.json), textTotal(doc.text))
	amount := "all"
	hasUncountedPages := paged && total <= held
	mayTellOfPages := doc.text != "" && total == 0 // in its prose
	if hasUncountedPages || mayTellOfPages {
		amount = "at least"
	}
	total = max(total, held)
	return fmt.Sprintf(`{"_cut":{"shown":%d,"total":%d,"note":"Incomplete: only %[1]d of %[3]s %[2]d records are shown. %[4]s"},%[5]s`,
		shown, total, amount, howToGetTheRest, cut[1:]), true
}

// countItems counts the records of a list or, if it holds anything else, such
// as bare ids, the items of its outermost arrays.
func countItems(doc document) int {
	if count := countRecords(doc); count > 0 {
		return count
	}
	return countElements(doc.json)
}

func countElements(value gjson.Result) (count int) {
	for _, child := range value.All() {
		switch {
		case value.IsArray() && !strings.HasPrefix(child.Str, "[cut: "):
			count++
		case child.Type == gjson.JSON:
			count += countElements(child)
		}
	}
	return count
}

// countRecords counts the outermost records of a list. Records of mixed kinds
// are no list, and count as none.
func countRecords(doc document) int {
	counts := map[Kind]int{}
	doc.records(func(record Record) bool {
		if record.Kind != Project {
			counts[record.Kind]++
		}
		return record.Kind == Project
	})
	for _, count := range counts {
		if len(counts) == 1 {
			return count
		}
	}
	return 0
}

// fit renders as much as the budget holds: first as many items as it can, with
// strings held to l.bytes, and then, if no item is lost, longer strings.
func (n node) fit(l limits, budget int) (string, bool) {
	largest := func(field *int, most int) {
		*field = sort.Search(max(most, 0), func(i int) bool {
			*field = i + 1
			_, fits := n.render(l, budget)
			return !fits
		})
	}
	largest(&l.items, budget)
	if l.items == 0 || l.items == budget {
		l.items = max(l.items, 1)
		largest(&l.bytes, budget)
	}
	return n.render(l, budget)
}

func cutText(doc document, budget int) string {
	if len(doc.text) <= budget {
		return doc.text
	}
	if budget <= noteRoom {
		const marker = "[cut]"
		if budget < len(marker) {
			return ""
		}
		return prefix(doc.text, budget-len(marker)) + marker
	}
	kept := prefix(doc.text, budget-noteRoom)
	if held := countRecords(doc); held > 1 {
		if whole := wholeRecords(kept); whole != "" {
			kept = whole
		}
		total := strconv.Itoa(max(held, textTotal(doc.text)))
		if textTotal(doc.text) == 0 {
			total += " or more" // the end that was cut may have told of further pages
		}
		return fmt.Sprintf("%s\n[cut] Incomplete: only %d records are shown. %s\nTotal: %s",
			kept, countRecords(document{text: kept}), howToGetTheRest, total)
	}
	return fmt.Sprintf("%s\n[cut] Incomplete: only %d of %d bytes are shown. %s", kept, len(kept), len(doc.text), howToGetTheRest)
}

// wholeRecords drops the last record of text, which may have lost its end.
func wholeRecords(text string) string {
	last := ""
	textRecords(text, func(record Record) bool {
		last = record.ID
		return false
	})
	start := max(strings.LastIndex(text, last), 0)
	return text[:max(strings.LastIndexByte(text[:start], '\n'), 0)]
}

// prefix returns at most n bytes of text. It splits no character, and no word
// short enough to be an id or a hash: half an id would pass for a real one.
func prefix(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	start := n
	for start > 0 && continuesID(text[start:]) && continuesID(text[start-1:]) {
		if start--; n-start > maxIDLength {
			return text[:n]
		}
	}
	return text[:start]
}
