package gitstate

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// SearchedCommits bounds the time that [Repo.Mentions] takes in a long history.
const SearchedCommits = 5000

// Commit is a commit in brief.
type Commit struct {
	Hash    string
	At      time.Time
	Subject string
}

// Mentions lists, newest first, the commits whose messages hold one of the names
// in any letter case. It reads the commits of HEAD and the local branches that
// were made after since, and reports whether there were too many to read them all.
func (r Repo) Mentions(ctx context.Context, since time.Time, names ...string) (commits []Commit, partial bool, err error) {
	out, err := r.git(ctx, "rev-list", "--max-count="+strconv.Itoa(SearchedCommits), maxAge(since),
		"--encoding=UTF-8", "--format=%ct%n%B%x00", "--ignore-missing", "HEAD", "--branches", "--")
	var tests []func(string) bool
	for _, name := range names {
		tests = append(tests, wholeName(name))
	}
	all := entries(out)
	for _, entry := range all {
		// An entry is the line "commit HASH", the time, and the message.
		parts := strings.SplitN(strings.TrimSpace(entry), "\n", 3)
		if len(parts) < 3 {
			continue
		}
		message := strings.ToLower(parts[2])
		if slices.ContainsFunc(tests, func(isIn func(string) bool) bool { return isIn(message) }) {
			seconds, _ := strconv.ParseInt(parts[1], 10, 64) // Git gives no time for a commit with a broken one.
			subject, _, _ := strings.Cut(parts[2], "\n")
			commits = append(commits, Commit{strings.TrimPrefix(parts[0], "commit "), time.Unix(seconds, 0), subject})
		}
	}
	return commits, len(all) == SearchedCommits, err
}

// wholeName returns a test of whether a name stands whole in a lower-case text: shop-63
// is in neither shop-634 nor shop-63.1, which are other items.
func wholeName(name string) func(text string) bool {
	name = strings.ToLower(name) // This also makes it valid UTF-8.
	whole := regexp.MustCompile(`(^|[^0-9a-z])` + regexp.QuoteMeta(name) + `($|[^0-9a-z.]|\.$|\.\D)`)
	return func(text string) bool { return name != "" && strings.Contains(text, name) && whole.MatchString(text) }
}
