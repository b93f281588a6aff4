package textfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Replace writes a file whole or not at all: write fills a draft beside it, which
// then takes its name. A file that exists keeps its permissions, and a symbolic
// link keeps pointing to it.
func Replace(path string, perm fs.FileMode, write func(io.Writer) error) error {
	path = followLinks(path)
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	name := filepath.Join(filepath.Dir(path), draftPrefix(path)+rand.Text())
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(name)
	defer draft.Close()
	if old != nil {
		if err := draft.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := write(draft); err != nil {
		return err
	}
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(name, path)
}

// RemoveDrafts clears away what killed runs of [Replace] left beside a file.
func RemoveDrafts(path string) {
	path = followLinks(path)
	entries, _ := os.ReadDir(filepath.Dir(path)) // A draft that stays does no harm.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftPrefix(path)) {
			os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}

func draftPrefix(path string) string { return "." + filepath.Base(path) + ".partial-" }

func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
