package gitstate

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Edit is one commit's change of a file.
type Edit struct {
	// File is the name that it has now.
	File string
	// At is the author's time, which a rebase keeps.
	At time.Time
	// Added holds the lines that it added, if they were asked for.
	Added []string
}

// Log lists the edits of the files that a pathspec matches, the newest first.
// It is empty in a shallow clone, whose first commit seems to add every file.
func (r Repo) Log(ctx context.Context, commit, pathspec string, withLines bool) (edits []*Edit) {
	if _, err := os.Stat(filepath.Join(r.Common, "shallow")); err == nil {
		return nil
	}
	args := []string{"log", "--format=%x00%at", "--raw", "--find-renames", "--root", "--no-follow", "--no-show-signature", "--no-color", "--no-relative"}
	if withLines {
		args = append(args, "--patch", "--unified=0", "--no-prefix", "--no-ext-diff", "--no-textconv")
	}
	out, _ := r.git(ctx, append(args, commit, "--", pathspec)...) // Without a log, the dates are unknown.
	presentName := map[string]string{}
	for entry := range strings.SplitSeq(out, "\x00") {
		lines := strings.Split(entry, "\n")
		seconds, _ := strconv.ParseInt(lines[0], 10, 64)
		inCommit, edit := map[string]*Edit{}, &Edit{}
		for i, line := range lines {
			switch fields := strings.Split(line, "\t"); {
			case strings.HasPrefix(line, ":") && len(fields) > 1: // The details, any old name, and the name.
				old, name := unquote(fields[1]), unquote(fields[len(fields)-1])
				present := cmp.Or(presentName[name], name)
				if presentName[old] = present; !strings.HasSuffix(fields[0], " R100") { // That only moved it.
					inCommit[name] = &Edit{File: present, At: time.Unix(seconds, 0).UTC()}
					edits = append(edits, inCommit[name])
				}
			case strings.HasPrefix(line, "+++ ") && strings.HasPrefix(lines[i-1], "--- "):
				edit = cmp.Or(inCommit[unquote(fields[0][len("+++ "):])], &Edit{})
			case strings.HasPrefix(line, "+"):
				edit.Added = append(edit.Added, line[1:])
			}
		}
	}
	return edits
}

// unquote reads a name that git has put in quotes because of its characters.
func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

// Moves is the file that changes whenever HEAD moves.
func (r Repo) Moves() string { return filepath.Join(r.gitDir, "logs", "HEAD") }
