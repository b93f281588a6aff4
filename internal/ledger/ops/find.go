package ops

import (
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// maxAmbiguous is the most records that an error names.
const maxAmbiguous = 6

// The ways in which a name fits a record, the best first.
const (
	byID = iota
	byExactRef
	byWholeName
	byStartOfID
	byRefElsewhere
	notAtAll
)

// lookUp returns the record that a name stands for. A name is an id, a ref, or any unique
// start of an id, with or without its prefix, in any letter case. A ref counts only in
// the given project, or in any if none is given.
func lookUp(tx store.Tx, projectID string, kind ledger.Kind, name string) (ledger.Record, error) {
	name = strings.TrimSpace(name)
	key, prefixes := ledger.RefKey(name), []string{}
	for _, k := range ledger.Kinds() {
		prefix := string(k) + "_" + strings.TrimPrefix(key, string(k)+"_")
		if (kind == k || kind == anyKind) && ledger.CheckID(k, prefix) == nil {
			prefixes = append(prefixes, prefix)
		}
	}

	var found [notAtAll + 1][]ledger.Record
	for _, r := range tx.Candidates(key, prefixes, maxAmbiguous) {
		fit := notAtAll
		switch hasRef := ledger.RefKey(r.Ref) == key; {
		case kind != r.Kind && kind != anyKind:
		case r.ID == key:
			fit = byID
		case hasRef && projectID != "" && r.ProjectID != projectID:
			fit = byRefElsewhere
		case r.Ref == name:
			fit = byExactRef
		case hasRef, slices.Contains(prefixes, r.ID):
			fit = byWholeName
		default:
			fit = fitOfStart(tx, key, r)
		}
		found[fit] = append(found[fit], r)
	}
	return bestFit(found[:], kind, name)
}

func bestFit(found [][]ledger.Record, kind ledger.Kind, name string) (ledger.Record, error) {
	for _, records := range found[:byRefElsewhere] {
		if len(records) == 1 {
			return records[0], nil
		}
		if len(records) > 1 {
			return ledger.Record{}, fault.New(ledger.Invalid, "%q could mean several records, among them %s",
				ledger.Brief(name), idsOf(records)).
				WithHint("Type more of the id.")
		}
	}
	hint := "See `assync " + string(kind) + " list`."
	if elsewhere := found[byRefElsewhere]; elsewhere != nil {
		hint = "In another project it is the ref of " + idsOf(elsewhere) + "."
	} else if kind == anyKind {
		hint = "Give an id or a ref, as a list shows it."
	}
	return ledger.Record{}, fault.New(ledger.NotFound, "no %s has the id or ref %q", kind, ledger.Brief(name)).WithHint("%s", hint)
}

// fitOfStart judges a name that starts r's id. Someone who types 634 means BACK-634, and
// not the record whose id happens to start so. So does a longer number, if there is such an item.
func fitOfStart(tx store.Tx, name string, r ledger.Record) int {
	const digits, shortNumber = "0123456789", 3
	if strings.Trim(name, digits) != "" || !r.Kind.Has("ref") {
		return byStartOfID
	}
	item := tx.FindRef(r.ProjectID, r.Kind, strings.TrimRight(r.Ref, digits+".")+name)
	if len(name) <= shortNumber || item != nil && item.ID != r.ID {
		return notAtAll
	}
	return byStartOfID
}

func idsOf(records []ledger.Record) string {
	var ids []string
	for _, r := range records[:min(len(records), maxAmbiguous)] {
		ids = append(ids, r.ID)
	}
	slices.Sort(ids)
	return ledger.Join(ids)
}

// linkTo finds a record that another of the project is to name.
func linkTo(tx store.Tx, projectID string, kind ledger.Kind, name string) (ledger.Record, error) {
	record, err := lookUp(tx, projectID, kind, name)
	if err == nil && record.ProjectID != projectID {
		err = fault.New(ledger.Invalid, "%s belongs to %s, not to %s", record.ID, record.ProjectID, projectID)
	}
	return record, err
}
