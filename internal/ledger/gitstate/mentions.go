package gitstate

import (
	"context"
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
	out, err := r.git(ctx, "rev-list", "--max-count="+strconv.Itoa(SearchedCommits), "--max-age="+strconv.FormatInt(max(since.Unix(), 0), 10),
		"--encoding=UTF-8", "--format=%ct%n%B%x00", "--ignore-missing", "HEAD", "--branches", "--")
	if err != nil {
		return nil, false, err
	}
	for entry := range strings.SplitSeq(out, "\x00") {
		// An entry is the line "commit HASH", the time, and the message.
		parts := strings.SplitN(strings.TrimSpace(entry), "\n", 3)
		if len(parts) < 3 {
			continue
		}
		message := strings.ToLower(parts[2])
		if !slices.ContainsFunc(names, func(name string) bool { return holdsName(message, strings.ToLower(name)) }) {
			continue
		}
		seconds, err := strconv.ParseInt(parts[1], 10, 64)
		if err != nil {
			return nil, false, err
		}
		subject, _, _ := strings.Cut(parts[2], "\n")
		commits = append(commits, Commit{strings.TrimPrefix(parts[0], "commit "), time.Unix(seconds, 0), subject})
	}
	return commits, strings.Count(out, "\x00") == SearchedCommits, nil
}

// holdsName reports whether a name stands whole in a text: shop-63 is in neither
// shop-634 nor shop-63.1, which are other items.
func holdsName(text, name string) bool {
	isBetween := func(at int, low, high byte) bool {
		inText := 0 <= at && at < len(text)
		return inText && low <= text[at] && text[at] <= high
	}
	isDigit := func(at int) bool { return isBetween(at, '0', '9') }
	inWord := func(at int) bool { return isDigit(at) || isBetween(at, 'a', 'z') }
	for from := 0; name != ""; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(name)
		subItem := strings.HasPrefix(text[end:], ".") && isDigit(end+1)
		if !inWord(start-1) && !inWord(end) && !subItem {
			return true
		}
		from = start + 1
	}
	return false
}
