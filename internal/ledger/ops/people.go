package ops

import (
	"cmp"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/query"
)

func (s Service) user() string { return cmp.Or(s.User, s.Actor.Name) }

// expandMe replaces "me" with the user's name, in names with commas between them.
func (s Service) expandMe(text string) string {
	names := ledger.SplitList(text)
	me := slices.IndexFunc(names, sameName("me"))
	if me < 0 {
		return strings.TrimSpace(text)
	}
	names[me] = s.user()
	return ledger.Join(names)
}

func sameName(name string) func(string) bool {
	return func(other string) bool { return query.NameKey(other) == query.NameKey(name) }
}
