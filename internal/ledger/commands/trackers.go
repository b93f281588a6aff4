package commands

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/tracker"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// importFolder imports a folder that is a backlog, or that holds exactly one.
func (e *env) importFolder(dir string, options exchange.Options) (tracker.Report, error) {
	if filepath.Base(dir) == ".beads" {
		return e.importBacklog(dir, "issues.jsonl", options)
	}
	source, err := openFolder(dir)
	if err != nil {
		return tracker.Report{}, err
	}
	if source != nil {
		return source.Import(e.ctx, e.service, options)
	}
	switch found := e.findBacklogs(dir); len(found) {
	case 0:
		return tracker.Report{}, fault.New(ledger.Invalid, "%s is a folder, but holds no tasks, checklists or decision records", dir).
			WithHint("Name such a folder, or a file: an export, a beads issues.jsonl, or the output of `gh issue list --json`.")
	case 1:
		return e.importBacklog(dir, found[0], options)
	default:
		return tracker.Report{}, fault.New(ledger.Invalid, "%s holds several backlogs: %s", dir, ledger.Join(found)).
			WithHint("Name one, or run `assync init` there to import them all.")
	}
}

func openFolder(dir string) (*tracker.Source, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir) // A repository's root is spelled this way.
	}
	if err != nil {
		return nil, fault.New(ledger.Invalid, "%w", err)
	}
	repo, _ := gitstate.Find(dir)
	return tracker.OpenFolder(dir, repo.Root)
}

func (e *env) findBacklogs(dir string) []string {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	absolute, _ := filepath.Abs(dir)
	repo, _ := gitstate.Find(absolute)
	return slices.DeleteFunc(tracker.Find(root.FS()), func(name string) bool {
		return name == tracker.TodoFile && !repo.Tracks(e.ctx, filepath.Join(absolute, name))
	})
}

// importBacklog imports a path that [findBacklogs] gave.
func (e *env) importBacklog(dir, name string, options exchange.Options) (tracker.Report, error) {
	if path := filepath.Join(dir, name); isFolder(path) {
		return e.importFolder(path, options)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return tracker.Report{}, fault.New(ledger.Invalid, "%w", err).WithHint("Check that the folder can be read.")
	}
	defer root.Close()
	source, err := tracker.Open(root.FS(), name)
	if source == nil {
		return tracker.Report{}, cmp.Or[error](err, fault.New(ledger.Invalid, "%s holds no %s", dir, name).WithHint("Check the path."))
	}
	return source.Import(e.ctx, e.service, options)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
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
	v.dryRun(r.Report)
}
