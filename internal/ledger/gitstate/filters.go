package gitstate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// filters names the content filters that must not run. Git status would run one
// on any file with a new timestamp, and has no switch for all of them. LFS is
// always named, wherever it is configured, because it writes under .git.
func (r Repo) filters(ctx context.Context) ([]string, error) {
	names := []string{"lfs"}
	if !r.mayDefineFilters() {
		return names, nil
	}
	keys, err := r.git(ctx, "config", "--list", "--name-only", "--null")
	if err != nil {
		return nil, err
	}
	for key := range strings.SplitSeq(keys, "\x00") {
		setting, ok := strings.CutPrefix(key, "filter.")
		dot := strings.LastIndex(setting, ".")
		if !ok || dot < 0 {
			continue
		}
		if strings.Contains(setting, "=") {
			return nil, fmt.Errorf("git was not run, because %q in its configuration cannot be turned off", key)
		}
		names = append(names, setting[:dot])
	}
	return slices.Compact(names), nil
}

// mayDefineFilters spares the usual repository a second git process.
func (r Repo) mayDefineFilters() bool {
	shared, err := os.ReadFile(filepath.Join(r.Common, "config"))
	if err != nil {
		return true
	}
	own, err := os.ReadFile(filepath.Join(r.gitDir, "config.worktree"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return true
	}
	text := bytes.ToLower(append(shared, own...))
	return bytes.Contains(text, []byte("filter")) || bytes.Contains(text, []byte("include"))
}

// turnOff returns the options of git that disable these filters.
func turnOff(filters []string) []string {
	var options []string
	for _, name := range filters {
		options = append(options, "-c", "filter."+name+".clean=", "-c", "filter."+name+".process=", "-c", "filter."+name+".required=false")
	}
	return options
}

// doubtAbout says why none of these files need really have changed: without its
// filter, a file that was only touched looks edited. It returns "" if one of them
// is under no such filter, and so has changed for certain.
func (r Repo) doubtAbout(ctx context.Context, edited, filters []string) (string, error) {
	out, err := r.gitWithInput(ctx, strings.NewReader(strings.Join(edited, "\x00")), "check-attr", "--stdin", "-z", "filter")
	if err != nil {
		return "", err
	}
	var doubt string
	// Each file gives three fields: its path, the attribute and the value.
	for answer := range slices.Chunk(strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), 3) {
		path, filter := answer[0], answer[len(answer)-1]
		if !slices.Contains(filters, filter) {
			return "", nil
		}
		doubt = fmt.Sprintf("only the %s filter, which Assync does not run, can tell whether %s has changed; run git status", filter, path)
	}
	return doubt, nil
}
