package gitstate

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// status is what git status says, with no content filter run.
type status struct {
	branch, head string
	// changed lists the files that are not as HEAD has them.
	changed []string
	// touched lists those of them whose only change is an unstaged one of their content.
	touched []string
	// filters names the filters that were turned off.
	filters []string
}

func (r Repo) status(ctx context.Context, paths []string, options ...string) (s status, err error) {
	if s.filters, err = r.filters(ctx); err != nil {
		return s, err
	}
	var args []string
	for _, name := range s.filters {
		args = append(args, "-c", "filter."+name+".clean=", "-c", "filter."+name+".process=", "-c", "filter."+name+".required=false")
	}
	args = append(args, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames")
	out, err := r.gitOn(ctx, paths, append(args, options...)...)
	// An entry's first letter says how many fields it has, as git-status(1) lists them.
	counts := map[byte]int{'#': 3, '1': 9, 'u': 11, '?': 2}
	const indexMode, worktreeMode = 4, 5
	for _, entry := range entries(out) {
		fields := strings.SplitN(entry, " ", max(counts[entry[0]], 1))
		switch value := fields[len(fields)-1]; {
		case strings.HasPrefix(entry, "# branch.oid ") && value != "(initial)":
			s.head = value
		case strings.HasPrefix(entry, "# branch.head ") && value != "(detached)":
			s.branch = value
		case strings.HasPrefix(entry, "1 .M N") && fields[indexMode] == fields[worktreeMode]:
			s.changed, s.touched = append(s.changed, value), append(s.touched, value)
		case entry[0] != '#':
			s.changed = append(s.changed, value)
		}
	}
	return s, err
}

// filters names the content filters that must not run. Git status would run one
// on any file with a new timestamp, and has no switch for all of them. LFS is
// always named, wherever it is configured, because it writes under .git.
func (r Repo) filters(ctx context.Context) ([]string, error) {
	names := []string{"lfs"}
	keys, err := r.git(ctx, "config", "--list", "--name-only", "--null")
	for _, key := range entries(keys) {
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
	return slices.Compact(names), err
}

// doubtAbout says why none of the touched files need really have changed: without its
// filter, a file that was only touched looks edited. It returns "" if one of them
// is under no such filter, and so has changed for certain.
func (r Repo) doubtAbout(ctx context.Context, s status) (doubt string, err error) {
	out, err := r.gitWithInput(ctx, strings.Join(s.touched, "\x00"), "check-attr", "--stdin", "-z", "filter")
	// Each file gives three fields: its path, the attribute and the value.
	for answer := range slices.Chunk(entries(out), 3) {
		path, filter := answer[0], answer[len(answer)-1]
		if !slices.Contains(s.filters, filter) {
			return "", nil
		}
		doubt = fmt.Sprintf("only the %s filter, which Assync does not run, can tell whether %s has changed; run git status", filter, path)
	}
	return doubt, err
}
