package gitstate

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
)

// The paths of this file are relative to the top of the working tree, with forward slashes.

func (r Repo) gitOn(ctx context.Context, paths []string, args ...string) (string, error) {
	return r.git(ctx, slices.Concat([]string{"--literal-pathspecs"}, args, []string{"--"}, paths)...)
}

// DefaultCommit is the tip of the default branch: the one that origin names, else main,
// master or the only branch. The local branch comes before origin's.
func (r Repo) DefaultCommit(ctx context.Context) string {
	const origin = "refs/remotes/origin/"
	out, _ := r.git(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(symref)", "refs/heads", origin+"HEAD")
	tips, name, only := map[string]string{}, "", ""
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		if tips[fields[0]], only = fields[1], fields[1]; len(fields) > 2 && fields[0] == origin+"HEAD" {
			name = strings.TrimPrefix(fields[2], origin)
		}
	}
	if len(tips) > 1 {
		only = ""
	}
	return cmp.Or(tips["refs/heads/"+name], tips[origin+"HEAD"], tips["refs/heads/main"], tips["refs/heads/master"], only)
}

// OriginHolds reports whether origin's default branch, as it was last fetched, holds a commit.
func (r Repo) OriginHolds(ctx context.Context, commit string) bool {
	return slices.ContainsFunc([]string{"HEAD", "main", "master"}, func(name string) bool {
		return r.Holds(ctx, "refs/remotes/origin/"+name, []string{commit})
	})
}

// MergeBase is the newest commit that head has in common with any of the others, or "".
func (r Repo) MergeBase(ctx context.Context, head string, others ...string) string {
	base, _ := r.git(ctx, slices.Concat([]string{"merge-base", head}, others)...)
	return base
}

// Holds reports whether head's history holds that of the others or, if paths are given, their changes to those.
func (r Repo) Holds(ctx context.Context, head string, others []string, paths ...string) bool {
	missing, err := r.gitOn(ctx, paths, append([]string{"rev-list", "--max-count=1", "--full-history", "^" + head}, others...)...)
	return err == nil && missing == ""
}

// Has reports whether a commit has a file or a folder.
func (r Repo) Has(ctx context.Context, commit, name string) bool {
	listing, _ := r.gitOn(ctx, []string{name}, "ls-tree", commit)
	return listing != ""
}

// Changes lists, the newest first, up to ten commits that changed a path. revisions is as for git rev-list.
func (r Repo) Changes(ctx context.Context, name string, revisions ...string) []string {
	commits, _ := r.gitOn(ctx, []string{name}, append([]string{"rev-list", "--max-count=10"}, revisions...)...)
	return strings.Fields(commits)
}

// Staged returns the path of an open text file, and the lines that git's index holds
// for it: during a conflict, those of each side in turn. Both are empty if git
// does not track the file, or cannot be asked.
func (r Repo) Staged(ctx context.Context, file fs.FileInfo) (path string, content []byte) {
	index, _ := r.git(ctx, "ls-files", "--stage", "-z")
	for _, entry := range entries(index) {
		// An entry is "mode object stage", a tab, and the name.
		details, name, _ := strings.Cut(entry, "\t")
		candidate := filepath.Join(r.Root, name)
		if info, err := os.Lstat(candidate); err != nil || !os.SameFile(info, file) {
			continue
		}
		if text, err := r.git(ctx, "cat-file", "blob", strings.Fields(details)[1]); err == nil {
			path, content = candidate, append(content, text+"\n"...)
		}
	}
	return path, content
}

// Tree returns the regular files that a commit holds at some paths, and those below them
// that have one of the extensions. No filter is run on them.
func (r Repo) Tree(ctx context.Context, commit string, paths, extensions []string) (fs.FS, error) {
	listing, err := r.gitOn(ctx, paths, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	var names []string
	var wanted strings.Builder
	for _, entry := range entries(listing) {
		// An entry is "mode type object", a tab, and the name.
		details, name, _ := strings.Cut(entry, "\t")
		if strings.HasPrefix(details, "100") && (slices.Contains(paths, name) || slices.Contains(extensions, strings.ToLower(path.Ext(name)))) {
			names = append(names, name)
			wanted.WriteString(strings.Fields(details)[2] + "\n")
		}
	}
	// Git answers the blank line with "missing", which keeps the last file's white space from being trimmed.
	out, err := r.gitWithInput(ctx, wanted.String()+"\n", "cat-file", "--batch=%(objectsize)", "--buffer")
	if err != nil {
		return nil, err
	}
	tree := fstest.MapFS{}
	for _, name := range names {
		header, rest, _ := strings.Cut(out, "\n")
		size, err := strconv.Atoi(header)
		if err != nil {
			return nil, &fs.PathError{Op: "git cat-file", Path: name, Err: fs.ErrNotExist} // A partial clone lacks it.
		}
		tree[name], out = &fstest.MapFile{Data: []byte(rest[:size])}, rest[size+1:]
	}
	return tree, nil
}
