package ops

import (
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// maxAmbiguous is the most records that an error names.
const maxAmbiguous = 6

// find returns the record that a name stands for, and its project. A name is an
// id, a ref in the current project, or any unique start of an id, with or without
// its prefix. Letter case does not matter.
func (s Service) find(tx store.Tx, name string, kinds ...ledger.Kind) (*ledger.Record, ledger.Project, error) {
	// An id needs no current project, so having none is no failure here.
	current, _, noProject := s.Choose(tx, "")
	if noProject != nil && !fault.Is(noProject, fault.ProjectNotFound) {
		return nil, ledger.Project{}, noProject
	}
	record, err := lookUp(tx, current.ID, name, kinds...)
	if err != nil || record.ProjectID == current.ID {
		return record, current.Project, err
	}
	// Many projects have a gh#12. If the caller's own project was not found, the ref
	// must not lead to the record of another.
	byRef := ledger.RefKey(record.Ref) == ledger.RefKey(name)
	if byRef && noProject != nil && s.meansAProject() {
		return nil, ledger.Project{}, noProject
	}
	project, err := tx.Project(record.ProjectID)
	if err != nil {
		return nil, ledger.Project{}, err
	}
	return record, *project, nil
}

// meansAProject reports whether the caller names a project, or works in a repository.
func (s Service) meansAProject() bool {
	_, err := gitstate.Find(s.Dir)
	return strings.TrimSpace(s.ProjectID) != "" || err == nil
}

// lookUp tries a name as an id, then as a ref, then as the start of an id. A ref
// counts only in the given project, or in any if none is given.
func lookUp(tx store.Tx, projectID, name string, kinds ...ledger.Kind) (*ledger.Record, error) {
	name = strings.TrimSpace(name)
	var found matches
	if err := found.add(tx, projectID, name, kinds); err != nil {
		return nil, err
	}
	for _, records := range [][]ledger.Record{found.id, found.exactRef, found.ref, found.shortID} {
		if len(records) == 1 {
			return &records[0], nil
		}
		if len(records) > 1 {
			return nil, fault.New(ledger.Invalid, "%q could mean several records, among them %s", ledger.Brief(name), idsOf(records)).
				WithHint("Type more of the id.")
		}
	}
	what, hint := "record", "Give an id or a ref, as a list shows it."
	if len(kinds) == 1 {
		what, hint = string(kinds[0]), "See `assync "+string(kinds[0])+" list`."
	}
	if len(found.elsewhere) > 0 {
		hint = "In another project it is the ref of " + idsOf(found.elsewhere) + "."
	}
	return nil, fault.New(ledger.NotFound, "no %s has the id or ref %q", what, ledger.Brief(name)).WithHint("%s", hint)
}

// matches sorts records by the way in which a name fits them.
type matches struct {
	id, exactRef, ref, shortID, elsewhere []ledger.Record
}

func (m *matches) add(tx store.Tx, projectID, name string, kinds []ledger.Kind) error {
	key, prefixes := ledger.RefKey(name), []string{}
	for _, kind := range kinds {
		if prefix := string(kind) + "_" + strings.TrimPrefix(key, string(kind)+"_"); ledger.CheckID(kind, prefix) == nil {
			prefixes = append(prefixes, prefix)
		}
	}
	records, err := tx.Candidates(key, prefixes, maxAmbiguous)
	if err != nil {
		return err
	}
	for _, r := range records {
		hasRef := ledger.RefKey(r.Ref) == key
		switch {
		case !slices.Contains(kinds, r.Kind):
		case r.ID == key:
			m.id = append(m.id, r)
		case hasRef && projectID != "" && r.ProjectID != projectID:
			m.elsewhere = append(m.elsewhere, r)
		case r.Ref == name:
			m.exactRef = append(m.exactRef, r)
		case hasRef:
			m.ref = append(m.ref, r)
		case slices.Contains(prefixes, r.ID):
			// A whole id is not ambiguous, however many longer ones it starts.
			m.ref = append(m.ref, r)
		default:
			meansAnother, err := isItemNumber(tx, key, r)
			if err != nil {
				return err
			}
			if !meansAnother {
				m.shortID = append(m.shortID, r)
			}
		}
	}
	return nil
}

// isItemNumber reports whether a name that starts r's id is more likely the
// number of an item. Someone who types 634 means BACK-634, and not the record
// whose id happens to start so. A longer number counts if there is such an item.
func isItemNumber(tx store.Tx, name string, r ledger.Record) (bool, error) {
	const digits, shortNumber = "0123456789", 3
	if strings.Trim(name, digits) != "" || !r.Kind.Has("ref") {
		return false, nil
	}
	if len(name) <= shortNumber {
		return true, nil
	}
	item, err := tx.FindRef(r.ProjectID, r.Kind, strings.TrimRight(r.Ref, digits+".")+name)
	return item != nil && item.ID != r.ID, err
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
func linkTo(tx store.Tx, projectID string, kind ledger.Kind, name string) (*ledger.Record, error) {
	record, err := lookUp(tx, projectID, name, kind)
	if err == nil && record.ProjectID != projectID {
		return nil, fault.New(ledger.Invalid, "%s belongs to %s, not to %s", record.ID, record.ProjectID, projectID)
	}
	return record, err
}
