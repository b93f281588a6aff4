package gitstate

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Staged returns the path of an open text file, and the lines that git's index holds
// for it: during a conflict, those of each side in turn. Both are empty if git
// does not track the file, or cannot be asked.
func (r Repo) Staged(ctx context.Context, file fs.FileInfo) (path string, content []byte) {
	index, _ := r.git(ctx, "ls-files", "--stage", "-z")
	for entry := range strings.SplitSeq(index, "\x00") {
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
