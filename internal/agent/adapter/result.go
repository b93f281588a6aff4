package adapter

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/query"
)

// MaxDepth bounds a walk through a result, which passes over the same bytes at each level.
const MaxDepth = 8

// List is the records in a result.
type List struct {
	// Records are of the kind that was asked for. Others lie around or inside those.
	Records, Others []*Record
	// Total is the server's own, or zero if it gives none.
	Total int
	// More says that other pages follow, and Cursor leads to the next if the server gives one.
	More   bool
	Cursor string
	// Unreadable says that the result holds items, and none of them is a record.
	Unreadable bool
}

// ReadList reads the result of a list tool, or that of a show tool as a list of one.
func ReadList(result gjson.Result, kind query.Kind) (list List) {
	list.gather(result, kind, false, 0)
	hasItems := result.IsArray() && result.Get("0").Exists()
	wrapperFields("", result, 0, func(parent, name string, value gjson.Result) {
		switch name {
		case "nextcursor", "nextpagetoken":
			list.Cursor = value.Str
		case "hasmore", "hasnextpage", "truncated", "nextpage", "nextoffset":
			list.More = list.More || value.Bool()
		case "total", "count", "totalcount", "totalitems", "totalrecords", "totalresults", "totalsize", "total" + string(kind) + "s":
			// A count may be the page's or the list's. The larger figure is the total either way.
			if IsOneOf(parent, "", "result", "data", "meta", "metadata", "page", "pageinfo", "paging", "pagination") {
				list.Total = max(list.Total, int(value.Int()))
			}
		}
		hasItems = hasItems || value.IsArray() && value.Get("0").Exists()
	})
	list.More = list.More || list.Cursor != "" || list.Total > len(list.Records)
	list.Unreadable = hasItems && len(list.Records) == 0
	return list
}

func (l *List) gather(value gjson.Result, kind query.Kind, isInside bool, depth int) {
	switch record, ok := RecordOf(value, kind); {
	case ok && record.Kind == kind && !isInside:
		l.Records, isInside = append(l.Records, record), true
	case ok:
		l.Others = append(l.Others, record)
	}
	for key, child := range value.All() {
		if child.Type == gjson.JSON && depth < MaxDepth && (value.IsArray() || !isAside(key.Str)) {
			l.gather(child, kind, isInside, depth+1)
		}
	}
}

// ReadStatus reads the result of the status tool. From another server, it takes
// no more than the project and its repository, each from the first field that tells.
func ReadStatus(result gjson.Result) query.Standing {
	var ours, s query.Standing
	if result.Get("waiting_for_a_person").Exists() && json.Unmarshal([]byte(result.Raw), &ours) == nil {
		return ours
	}
	wrapperFields("", result, 0, func(parent, name string, field gjson.Result) {
		if name == "name" && !IsOneOf(parent, "", "result", "data") {
			name = parent + name
		}
		switch value := field.String(); name {
		case "id", "project", "projectid":
			if IsProject(value) {
				s.ProjectID = cmp.Or(s.ProjectID, value)
			}
		case "name", "projectname":
			s.Name = cmp.Or(s.Name, value)
		case "branch", "currentbranch", "gitbranch", "branchname", "activebranch":
			if isDetached := value == "HEAD" || strings.HasPrefix(value, "("); !isDetached {
				s.Branch = cmp.Or(s.Branch, strings.TrimPrefix(value, "refs/heads/"))
			}
		case "head", "githead", "headcommit", "headsha", "commit", "currentcommit", "commithash", "commitsha", "sha", "hash":
			if IsHex(value) {
				s.Head = cmp.Or(s.Head, value)
			}
		case "dirty", "isdirty", "gitdirty", "clean", "isclean":
			if yes := value == "true" || value == "yes"; yes || value == "false" || value == "no" {
				s.Dirty = new(yes == strings.HasSuffix(name, "dirty"))
			}
		}
	})
	return s
}

// IsHex reports whether a word is made of hexadecimal digits.
func IsHex(word string) bool { return word != "" && strings.Trim(word, "0123456789abcdefABCDEF") == "" }

// wrapperFields visits each field outside the records and arrays of a result, by its folded name
// and that of the object around it. Totals and the repository's state are kept there.
func wrapperFields(parent string, object gjson.Result, depth int, visit func(parent, name string, value gjson.Result)) {
	isRecord := func(kind query.Kind) bool {
		_, ok := RecordOf(object, kind)
		return ok || query.KindOf(object.Get("id").Str) == kind
	}
	if !object.IsObject() || depth > MaxDepth || slices.ContainsFunc(query.Kinds(), isRecord) {
		return
	}
	for key, child := range object.All() {
		if name := Fold(key.Str); !child.IsObject() {
			visit(parent, name, child)
		} else if !isAside(name) {
			wrapperFields(name, child, depth+1, visit)
		}
	}
}
