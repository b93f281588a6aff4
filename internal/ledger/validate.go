package ledger

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"assync/internal/shared/fault"
)

// MaxText is the most bytes in one field. The items of a list count together.
const MaxText = 64 << 10

const (
	maxIDSuffix = 64
	idAlphabet  = "abcdefghijklmnopqrstuvwxyz0123456789_-"
)

// NewID returns a random id with this prefix.
func NewID(prefix Kind, bytes int) string {
	suffix := make([]byte, bytes)
	rand.Read(suffix)
	return string(prefix) + "_" + hex.EncodeToString(suffix)
}

// CheckID accepts the prefix, an underscore, and a short lower-case name.
func CheckID(prefix Kind, id string) error {
	suffix, ok := strings.CutPrefix(id, string(prefix)+"_")
	if !ok || suffix == "" || len(suffix) > maxIDSuffix || strings.Trim(suffix, idAlphabet) != "" {
		return fault.New(Invalid, "%q is no %s id: that is %s_ and then up to %d of a-z, 0-9, _ and -",
			Brief(id), prefix, prefix, maxIDSuffix)
	}
	return nil
}

// ProjectID spells a project's id in full: "Assync" gives "project_assync".
func ProjectID(name string) string {
	return "project_" + strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "project_")
}

// Validate checks the project's id and name.
func (p Project) Validate() error {
	if err := CheckID("project", p.ID); err != nil {
		return err
	}
	if strings.TrimSpace(p.Name) == "" || len(p.Name) > 200 || !utf8.ValidString(p.Name) {
		return fault.New(Invalid, "a project's name must be text of 1 to 200 bytes")
	}
	return nil
}

// Tidy trims each field, and drops the blank items of lists.
func (r *Record) Tidy() {
	for _, f := range r.fields() {
		if f.list == nil {
			*f.text = strings.TrimSpace(*f.text)
			continue
		}
		var items []string
		for _, item := range *f.list {
			if item = strings.TrimSpace(item); item != "" {
				items = append(items, item)
			}
		}
		*f.list = items
	}
}

// Validate checks all that can be known without looking at other records.
func (r *Record) Validate() error {
	if !slices.Contains(Kinds(), r.Kind) {
		return fault.New(Invalid, "%q is no kind of record; the kinds are %s", Brief(string(r.Kind)), Join(Kinds()))
	}
	if err := CheckID(r.Kind, r.ID); err != nil {
		return err
	}
	if _, err := r.Kind.ParseState(string(r.State)); err != nil {
		return err
	}
	required, optional := r.Kind.fieldNames()
	for _, f := range r.fields() {
		value, needed := f.value(), slices.Contains(required, f.name)
		switch {
		case len(value) == 0 && needed:
			return fault.New(Invalid, "each %s needs a value for %s", r.Kind, f.name)
		case len(value) > 0 && !needed && !slices.Contains(optional, f.name):
			return fault.New(Invalid, "no %s has a field %s; the fields are %s", r.Kind, f.name, Join(append(required, optional...)))
		}
		if err := checkText(f.name, value...); err != nil {
			return err
		}
	}
	return r.checkLinks()
}

// checkText refuses a field that is too long or is not UTF-8.
func checkText(name string, items ...string) error {
	size := 0
	for _, item := range items {
		if size += len(item); size > MaxText {
			return fault.New(Invalid, "%s is longer than the limit of %d KiB", name, MaxText>>10).
				WithHint("Keep long text in a file of the repository, and name that file.")
		}
		if !utf8.ValidString(item) {
			return fault.New(Invalid, "%s is not valid UTF-8", name)
		}
	}
	return nil
}

func (r *Record) checkLinks() error {
	if r.BaseCommit != "" && !isCommit(r.BaseCommit) {
		return fault.New(Invalid, "base_commit %q is no commit hash", Brief(r.BaseCommit))
	}
	if r.MissionID != "" {
		if err := CheckID(Mission, r.MissionID); err != nil {
			return err
		}
	}
	if r.SupersededBy != "" {
		return CheckID(Decision, r.SupersededBy)
	}
	if r.Kind != Authorization {
		return nil
	}
	target, _, err := r.Action.Effect()
	if err != nil {
		return err
	}
	return CheckID(target, r.TargetID)
}

// isCommit reports whether text is a commit hash, or an abbreviation of one.
func isCommit(text string) bool {
	return len(text) >= 7 && len(text) <= 64 && strings.Trim(text, "0123456789abcdef") == ""
}

// Validate checks an event that comes from a backup.
func (e Event) Validate() error {
	if e.At.IsZero() || e.Actor == "" || e.Action == "" || e.Via != CLI && e.Via != MCP {
		return fault.New(Invalid, "each event needs at, actor, action, and via as cli or mcp")
	}
	return cmp.Or(CheckID("event", e.ID), CheckID("project", e.ProjectID), CheckID(KindOf(e.RecordID), e.RecordID))
}
