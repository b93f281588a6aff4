package gitstate

import (
	"os"
	"path/filepath"
)

// Levels counts the folders from path up to ancestor: 0 if they are the same.
// It returns false if ancestor does not hold path. It compares folders as files,
// because macOS and Windows ignore letter case.
func Levels(ancestor, path string) (levels int, ok bool) {
	wanted, err := os.Stat(ancestor)
	if err != nil || path == "" {
		return 0, false
	}
	for ; ; levels++ {
		if info, err := os.Stat(path); err == nil && os.SameFile(wanted, info) {
			return levels, true
		}
		if path == filepath.Dir(path) {
			return 0, false
		}
		path = filepath.Dir(path)
	}
}

// Holds reports whether path is the folder ancestor, or lies inside it.
func Holds(ancestor, path string) bool {
	_, ok := Levels(ancestor, path)
	return ok
}
