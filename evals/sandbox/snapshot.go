package sandbox

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Snapshot holds every project, record and audit event by its id, and every
// file of the repository, those under .git too, by its path.
type Snapshot map[string]string

// Snapshot reads all that a trial must leave as it is.
func (s *Sandbox) Snapshot(ctx context.Context) (Snapshot, error) {
	export, err := s.export(ctx)
	if err != nil {
		return nil, err
	}
	snapshot := Snapshot{}
	for line := range strings.Lines(export) {
		snapshot[gjson.Get(line, "id").Str] += line
	}
	files := os.DirFS(s.dir)
	return snapshot, fs.WalkDir(files, "repo", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var content []byte
		if info.Mode().IsRegular() {
			content, err = fs.ReadFile(files, path)
		}
		snapshot[path] = fmt.Sprintf("%v %s", info.Mode(), content)
		return err
	})
}

// Changes names what was added, altered or removed since before.
func (s Snapshot) Changes(before Snapshot) []string {
	both := maps.Clone(before)
	maps.Copy(both, s)
	maps.DeleteFunc(both, func(name, _ string) bool { return s[name] == before[name] })
	return slices.Sorted(maps.Keys(both))
}
