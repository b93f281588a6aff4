package commands

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/follow"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/tracker"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
	"assync/internal/shared/termtext"
)

// importPath imports a backlog by its path, or the only one in a folder. Any other file is known by its content.
func (c importCmd) importPath(e *env) error {
	options := c.Flags.options()
	dir, err := filepath.Abs(c.File)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir) // A repository's root is spelled this way.
	}
	if err != nil {
		return c.openFile(e) // It may be a pipe. If not, opening it says what is wrong.
	}
	if filepath.Base(dir) == ".beads" {
		dir = filepath.Join(dir, "issues.jsonl")
	}
	repo, _ := gitstate.Find(dir)
	if filepath.Base(filepath.Dir(dir)) == ".beads" && tracker.CanHold(dir) {
		return e.printBacklog(follow.Import(e.ctx, e.service, filepath.Dir(dir), filepath.Base(dir), options))
	}
	switch source, err := tracker.OpenFolder(dir, repo.Root); {
	case source != nil && repo.Root != "" && source.Path != ".":
		return e.printBacklog(follow.Import(e.ctx, e.service, repo.Root, source.Path, options))
	case source != nil:
		return e.printBacklog(source.Import(e.ctx, e.service, tracker.Checkout{}, options))
	case !paths.IsFolder(dir):
		return c.openFile(e)
	case err != nil:
		return err
	}
	switch names := follow.Find(e.ctx, dir); len(names) {
	case 0:
		return fault.New(ledger.Invalid, "%s is a folder, but holds no tasks, checklists or decision records", c.File).
			WithHint("Name such a folder, or a file: an export, a beads issues.jsonl, or the output of `gh issue list --json`.")
	case 1:
		return e.printBacklog(follow.Import(e.ctx, e.service, dir, names[0], options))
	default:
		return fault.New(ledger.Invalid, "%s holds several backlogs: %s", c.File, ledger.Join(names)).
			WithHint("Name one, or run `assync init` there to import them all.")
	}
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
