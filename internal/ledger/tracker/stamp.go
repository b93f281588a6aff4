package tracker

import (
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// extensions are those of the files that are read from a folder.
func extensions() []string { return []string{".md", ".markdown", ".mdx", ".yml", ".yaml"} }

// Stamp tells whether a source has changed, without opening its files.
type Stamp struct {
	// Sum is a hash of their names, sizes and times. It is stored, so a new recipe would make
	// every read look at the source again until the next write.
	Sum   string
	Files int
	Bytes int64
}

// StampOf stamps what [Open] would read at a path in a working tree.
func StampOf(root, name string) (s Stamp) {
	repo, err := os.OpenRoot(root)
	if err != nil {
		return s
	}
	defer repo.Close()
	sum, wanted := fnv.New64a(), extensions()
	fmt.Fprintln(sum, root)
	for _, top := range []string{name, backlogSettings} {
		// A file that cannot be reached adds nothing, which is a change too.
		_ = fs.WalkDir(repo.FS(), top, func(file string, entry fs.DirEntry, err error) error {
			if err == nil && (file == top || slices.Contains(wanted, strings.ToLower(path.Ext(file)))) {
				if info, err := entry.Info(); err == nil && !info.IsDir() {
					s.Files, s.Bytes = s.Files+1, s.Bytes+info.Size()
					fmt.Fprint(sum, file, strconv.FormatInt(info.Size(), 36), strconv.FormatInt(info.ModTime().UnixNano(), 36))
				}
			}
			return nil
		})
	}
	s.Sum = strconv.FormatUint(sum.Sum64(), 36)
	return s
}
