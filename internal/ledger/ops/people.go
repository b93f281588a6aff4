package ops

import (
	"cmp"
	"slices"
	"strings"

	"assync/internal/ledger"
)

func (s Service) user() string { return cmp.Or(s.User, s.Actor.Name) }

// people returns names that have commas between them, with the user's for "me".
func (s Service) people(text string) string {
	names := ledger.SplitList(text)
	me := slices.IndexFunc(names, sameName("me"))
	if me < 0 {
		return strings.TrimSpace(text)
	}
	names[me] = s.user()
	return ledger.Join(names)
}

// meansNobody reports whether a word stands for the lack of an assignee.
func meansNobody(name string) bool {
	key := ledger.NameKey(name)
	return key == "none" || key == "nobody" || key == "unassigned"
}

func sameName(name string) func(string) bool {
	return func(other string) bool { return ledger.NameKey(other) == ledger.NameKey(name) }
}
