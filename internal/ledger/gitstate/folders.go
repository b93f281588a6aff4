package gitstate

import (
	"os"
	"path/filepath"
)

// SameFolder reports whether two paths name one folder. Their text can differ:
// macOS and Windows ignore letter case, and a folder can be mounted twice.
func SameFolder(a, b string) bool {
	if a == b {
		return a != ""
	}
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// Levels counts the folders from path up to ancestor: 0 if they are the same.
// It returns false if ancestor does not hold path.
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
