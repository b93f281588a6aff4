package ledger

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"assync/internal/query"
	"assync/internal/shared/fault"
)

const (
	// MaxText is the most bytes in one field or comment. The items of a list count together.
	MaxText = 64 << 10
	// MaxName is the most bytes in a label or in one assignee's name.
	MaxName = 200
	// MaxComments is the most bytes in all of a record's comments. It keeps the
	// record within one line of an export.
	MaxComments = 2 << 20
)

// Validate checks the project's id and name.
func (p Project) Validate() error {
	if err := CheckID("project", p.ID); err != nil {
		return err
	}
	if strings.TrimSpace(p.Name) == "" || len(p.Name) > MaxName || !utf8.ValidString(p.Name) {
		return fault.New(Invalid, "a project's name must be text of 1 to %d bytes", MaxName)
	}
	return nil
}

// Tidy trims each field, drops the blank items of lists and the repeats in sets,
// and puts the comments in order.
func (r *Record) Tidy() {
	for _, f := range fields {
		if f.Name == "priority" {
			continue // One that is out of range is left for Validate to refuse.
		}
		value := tidyList(f.Get(r))
		if f.Unordered {
			value = unique(value)
		}
		f.Set(r, value)
	}
	for i := range r.Comments {
		r.Comments[i].Text = strings.TrimSpace(r.Comments[i].Text)
	}
	slices.SortFunc(r.Comments, func(a, b Comment) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
}

func tidyList(items []string) (tidy []string) {
	for _, item := range items {
		if item = strings.TrimSpace(item); item != "" {
			tidy = append(tidy, item)
		}
	}
	return tidy
}

// unique drops repeats in place, and keeps the order.
func unique(items []string) []string {
	if len(items) < 2 {
		return items
	}
	seen := make(map[string]bool, len(items))
	return slices.DeleteFunc(items, func(item string) bool {
		repeat := seen[item]
		seen[item] = true
		return repeat
	})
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
	for _, f := range fields {
		if err := f.check(r); err != nil {
			return err
		}
	}
	return cmp.Or(r.checkCodes(), r.checkNames(), r.checkComments())
}

// check validates this field of r.
func (f Field) check(r *Record) error {
	value, own := f.Get(r), slices.Contains(f.Kinds, r.Kind)
	switch {
	case len(value) == 0 && f.isRequiredOf(r.Kind):
		return fault.New(Invalid, "each %s needs a value for %s", r.Kind, f.Name)
	case len(value) > 0 && !own:
		return fault.New(Invalid, "no %s has a field %s; the fields are %s", r.Kind, f.Name, Join(r.Kind.FieldNames(func(Field) bool { return true })))
	}
	if f.Target != "" {
		for _, id := range value {
			if err := CheckID(f.Target, id); err != nil {
				return err
			}
		}
	}
	return checkText(f.Name, value...)
}

func (f Field) isRequiredOf(kind Kind) bool {
	// A decision may stand alone, but a handoff is always of a mission's work.
	if f.Name == "mission_id" {
		return kind == Handoff
	}
	return f.Required && slices.Contains(f.Kinds, kind)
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

// checkCodes validates the fields whose role is [Code].
func (r *Record) checkCodes() error {
	if r.BaseCommit != "" && !isCommit(r.BaseCommit) {
		return fault.New(Invalid, "base_commit %q is no commit hash", Brief(r.BaseCommit))
	}
	if r.Priority != nil {
		if _, err := query.ParsePriority(r.Priority.String()); err != nil {
			return err
		}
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

func (r *Record) checkNames() error {
	for _, name := range slices.Concat(r.Labels, SplitList(r.Assignee)) {
		if len(name) > MaxName {
			return fault.New(Invalid, "the label or assignee %q is longer than the limit of %d bytes", Brief(name), MaxName)
		}
	}
	return nil
}

func (r *Record) checkComments() error {
	// Each comment also costs about this much for its id, author and time.
	const overhead = 100
	size := 0
	for _, comment := range r.Comments {
		if comment.Text == "" || comment.At.IsZero() {
			return fault.New(Invalid, "each comment needs a text and a time")
		}
		if err := cmp.Or(CheckID("comment", comment.ID), checkText("a comment", comment.Text), checkText("a comment's author", comment.Author)); err != nil {
			return err
		}
		size += len(comment.Text) + overhead
	}
	if size > MaxComments {
		return fault.New(Invalid, "the comments of %s would pass the limit of %d MiB", r.ID, MaxComments>>20).WithHint("Go on in a new record.")
	}
	return nil
}

// Validate checks an event that comes from a backup.
func (e Event) Validate() error {
	isWhole := !e.At.IsZero() && e.Actor != "" && e.Action != ""
	if knownChannel := e.Via == CLI || e.Via == MCP; !isWhole || !knownChannel {
		return fault.New(Invalid, "each event needs at, actor, action, and via as cli or mcp")
	}
	return cmp.Or(CheckID("event", e.ID), CheckID("project", e.ProjectID), CheckID(KindOf(e.RecordID), e.RecordID))
}
