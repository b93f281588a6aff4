package commands

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/follow"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/tracker"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
	"assync/internal/shared/termtext"
)

// importPath imports a backlog by its path, or the only one in a folder. found is false for a
// file that its name says nothing about.
func (e *env) importPath(path string, options exchange.Options) (report tracker.Report, found bool, err error) {
	dir, err := filepath.Abs(path)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir) // A repository's root is spelled this way.
	}
	if err != nil {
		return report, false, nil //nolint:nilerr // Opening it as a file says why.
	}
	if filepath.Base(dir) == ".beads" {
		dir = filepath.Join(dir, "issues.jsonl")
	}
	repo, _ := gitstate.Find(dir)
	if filepath.Base(filepath.Dir(dir)) == ".beads" && tracker.CanHold(dir) {
		report, err = follow.Import(e.ctx, e.service, filepath.Dir(dir), filepath.Base(dir), options)
		return report, true, err
	}
	switch source, err := tracker.OpenFolder(dir, repo.Root); {
	case source != nil && repo.Root != "" && source.Path != ".":
		report, err = follow.Import(e.ctx, e.service, repo.Root, source.Path, options)
		return report, true, err
	case source != nil:
		report, err = source.Import(e.ctx, e.service, tracker.Checkout{}, options)
		return report, true, err
	case !paths.IsFolder(dir):
		return report, false, nil
	case err != nil:
		return report, true, err
	}
	switch names := follow.Find(e.ctx, dir); len(names) {
	case 0:
		err = fault.New(ledger.Invalid, "%s is a folder, but holds no tasks, checklists or decision records", path).
			WithHint("Name such a folder, or a file: an export, a beads issues.jsonl, or the output of `gh issue list --json`.")
	case 1:
		report, err = follow.Import(e.ctx, e.service, dir, names[0], options)
	default:
		err = fault.New(ledger.Invalid, "%s holds several backlogs: %s", path, ledger.Join(names)).
			WithHint("Name one, or run `assync init` there to import them all.")
	}
	return report, true, err
}

func (e *env) printBacklog(report tracker.Report, err error) error {
	if err != nil {
		return err
	}
	return e.print(report, func(v *view) { v.backlog(string(report.Format), report) })
}

// backlog says what a source held, what changed, and what needs a look.
func (v *view) backlog(name string, r tracker.Report) {
	v.Line("%s: %d added, %d updated, %d unchanged", name, r.Added, r.Updated, r.Skipped)
	for _, kind := range ledger.Kinds() {
		total, parts := 0, []string{}
		for _, state := range kind.States() {
			if count := r.Source.States[kind][state]; count > 0 {
				total, parts = total+count, append(parts, fmt.Sprint(count, " ", state))
			}
		}
		if total > 0 {
			v.Line("Read %s: %s", termtext.Count(total, string(kind)), ledger.Join(parts))
		}
	}
	// The records of a first import are no news to whoever ran it.
	if r.Skipped+r.Updated > 0 {
		v.changes(r.Report)
	}
	var leftOut []string
	for _, what := range slices.Sorted(maps.Keys(r.Source.LeftOut)) {
		leftOut = append(leftOut, fmt.Sprintf("%s (%d)", what, r.Source.LeftOut[what]))
	}
	if len(leftOut) > 0 {
		v.Line("Left out: %s", ledger.Join(leftOut))
	}
	v.warnings(r.Source)
	v.notes(r.Report)
}
