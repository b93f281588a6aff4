package tracker

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

// The files that their trackers keep in one place.
const (
	beadsFile       = ".beads/issues.jsonl"
	backlogSettings = "backlog.config.yml"
	taskMasterFile  = ".taskmaster/tasks/tasks.json"
	kiroDir         = ".kiro/specs"
	openSpecDir     = "openspec/changes"
	specKitDir      = "specs"
	// TodoFile counts only if git tracks it, which the caller of [Find] must check.
	TodoFile = "TODO.md"
)

// cutPlace splits a path that ends in a tracker's fixed place, or in a folder above that
// place, into the project's folder and the place. place is "" for any other path.
func cutPlace(name string) (project, place string) {
	for _, place := range []string{taskMasterFile, kiroDir, openSpecDir, specKitDir, TodoFile} {
		for end := place; end != "."; end = path.Dir(end) {
			if strings.HasSuffix("/"+name, "/"+end) {
				return path.Clean(strings.TrimSuffix(name, end)), place
			}
		}
	}
	return "", ""
}

// openPlace reads the checklists or the tasks of Task Master, if they are at a path.
func openPlace(repo fs.FS, name string) *Source {
	dir, place := cutPlace(name)
	project, err := fs.Sub(repo, dir)
	if place == "" || err != nil || !exists(project, place) {
		return nil
	}
	if place == taskMasterFile {
		return placedSource(dir, place, func(summary *Summary) []item { return readTaskMaster(project, summary) })
	}
	lists := []checklist{{file: TodoFile, name: "TODO"}}
	if place != TodoFile {
		if lists = checklistsIn(project, place); len(lists) == 0 && place == specKitDir {
			return nil // Many a folder has that name.
		}
	}
	return placedSource(dir, place, func(summary *Summary) (items []item) {
		for _, list := range lists {
			items = append(items, list.read(project, summary)...)
		}
		return items
	})
}

func placedSource(dir, place string, read func(*Summary) []item) *Source {
	format := map[string]Format{taskMasterFile: TaskMaster, kiroDir: Kiro, openSpecDir: OpenSpec, specKitDir: SpecKit, TodoFile: Todo}[place]
	source := heldSource(format, dir, read)
	source.Path, source.place, source.CancelsVanished = path.Join(dir, place), place, format != TaskMaster
	return source
}

// maxHeld is the most bytes of beads issues that [Open] holds in memory.
const maxHeld = 256 << 20

// CanHold reports whether a file is one of beads that [Open] would read, and not one to stream.
func CanHold(file string) bool {
	info, err := os.Stat(file)
	return filepath.Base(file) == path.Base(beadsFile) && (err != nil || info.Size() <= maxHeld)
}

// Open reads the source at a path that [Find] gives, and has no more need of repo
// once it returns. It returns nil if no source is there. For a working tree, repo
// should be an [os.Root], so that no symbolic link leads out of it.
func Open(repo fs.FS, name string) (*Source, error) {
	if path.Base(name) == path.Base(beadsFile) {
		return openBeads(repo, name)
	}
	return openFolder(repo, name, path.Base(name))
}

func openBeads(repo fs.FS, name string) (*Source, error) {
	var data []byte
	info, err := fs.Stat(repo, name)
	hasDatabase := hasBeadsDatabase(repo, path.Dir(name))
	switch {
	case err != nil || !info.Mode().IsRegular():
		if !hasDatabase {
			return nil, nil
		}
	case info.Size() > maxHeld:
		return nil, fault.New(ledger.Invalid, "it is longer than the limit of %d MiB", maxHeld>>20).
			WithHint("Run `assync import %s`, which has no such limit.", name)
	default:
		if data, err = fs.ReadFile(repo, name); err != nil {
			return nil, fault.New(ledger.Invalid, "%w", err).WithHint("Check that the file can be read.")
		}
	}
	if bytes.HasPrefix(data, []byte("<<<<<<< ")) || bytes.Contains(data, []byte("\n<<<<<<< ")) {
		return nil, fault.New(ledger.Invalid, "%w", errConflict).WithHint("Resolve the conflict.")
	}
	source := &Source{Format: Beads, Path: name}
	if hasDatabase {
		source.opened.problem(name, "beads keeps its issues in a database, so this export may be missing or behind; run `bd export | assync import -`")
	}
	return source.stream(bytes.NewReader(data), beadsItem)
}

func hasBeadsDatabase(repo fs.FS, dir string) bool {
	return exists(repo, path.Join(dir, "embeddeddolt")) || exists(repo, path.Join(dir, "dolt"))
}

// OpenFolder is [Open] for a folder that a person has named, or for a file that is
// known by its name. root is the repository that holds dir, if any.
func OpenFolder(dir, root string) (*Source, error) {
	// A subfolder of a backlog stands for all of it, since its tasks link to those of the others.
	isPart := slices.Contains([]string{"tasks", "completed", "drafts", "decisions"}, filepath.Base(dir))
	if isPart && dir != root && isBacklog(os.DirFS(filepath.Dir(dir)), ".") {
		dir = filepath.Dir(dir)
	}
	if project, place := cutPlace(filepath.ToSlash(dir)); place != "" {
		root = cmp.Or(root, filepath.FromSlash(project))
	}
	root = cmp.Or(root, dir)
	repo, err := os.OpenRoot(root)
	if err != nil {
		return nil, fault.New(ledger.Invalid, "%w", err).WithHint("Check that the folder can be read.")
	}
	defer repo.Close()
	relative, err := filepath.Rel(root, dir)
	if err != nil {
		return nil, fault.New(ledger.Invalid, "%w", err)
	}
	return openFolder(repo.FS(), filepath.ToSlash(relative), filepath.Base(dir))
}

// openFolder is told the folder's name, since dir may be ".".
func openFolder(repo fs.FS, dir, name string) (*Source, error) {
	if source := openPlace(repo, dir); source != nil {
		return source, nil
	}
	folder, err := fs.Sub(repo, dir)
	switch {
	case err != nil:
		return nil, fault.New(ledger.Invalid, "%w", err)
	case isBacklog(folder, "."):
		if findBacklog(repo) != dir {
			repo = folder // The settings at the top are those of another backlog.
		}
		return heldSource(BacklogMD, dir, func(summary *Summary) []item { return readBacklog(repo, folder, summary) }), nil
	case isDecisionFolder(folder, ".", name):
		return heldSource(ADR, dir, func(summary *Summary) []item {
			return readDecisions(readDocuments(folder, ".", summary), decisionScope(repo, dir), summary)
		}), nil
	}
	return nil, nil
}
