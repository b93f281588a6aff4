package commands

import (
	"io"
	"os"
	"path/filepath"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/follow"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/tracker"
	"assync/internal/shared/fault"
)

// mergeFlags are those of every command that brings records in.
type mergeFlags struct {
	Ours   bool `help:"Where both sides changed a field, keep this ledger's value." xor:"side"`
	Theirs bool `help:"Where both sides changed a field, take the file's value." xor:"side"`
	DryRun bool `help:"Say what would happen, and change nothing."`
}

func (f mergeFlags) options() exchange.Options {
	options := exchange.Options{DryRun: f.DryRun}
	if f.Ours {
		options.Prefer = merge.Ours
	} else if f.Theirs {
		options.Prefer = merge.Theirs
	}
	return options
}

type importCmd struct {
	File  string     `arg:"" stdin:"no" name:"path" help:"An export, a beads issues.jsonl, GitHub issues as JSON, a TODO.md, or the folder of a backlog or of decision records; - for stdin."`
	Flags mergeFlags `embed:""`
}

func (c importCmd) Run(e *env) error {
	if c.File == "-" {
		return c.importPipe(e, e.stdin)
	}
	return c.importPath(e)
}

func (c importCmd) openFile(e *env) error {
	file, err := os.Open(c.File)
	if err != nil {
		return fault.New(ledger.Invalid, "%w", err).WithHint("Name a file or a folder that you can read.")
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return c.importFile(e, io.NewSectionReader(file, 0, info.Size()))
	}
	return c.importPipe(e, file)
}

// importPipe first drains the pipe into a temporary file. An import reads its input twice,
// and must not hold the write lock while a slow program is still talking.
func (c importCmd) importPipe(e *env, pipe io.Reader) error {
	const limit = 256 << 20 // A pipe that never ends must not fill the disk.
	file, err := os.CreateTemp("", "assync-import-")
	var size int64
	if err == nil {
		// Unix frees a nameless file however the process ends. Windows removes none that is open.
		os.Remove(file.Name())
		defer os.Remove(file.Name())
		defer file.Close()
		size, err = io.Copy(file, io.LimitReader(pipe, limit+1))
	}
	if err != nil {
		return fault.New(ledger.Invalid, "%w", err).WithHint("Piped input needs room in %s.", os.TempDir())
	}
	if size > limit {
		return fault.New(ledger.Invalid, "piped input is longer than the limit of %d MiB", limit>>20).
			WithHint("Save it to a file, and import that.")
	}
	return c.importFile(e, io.NewSectionReader(file, 0, size))
}

// importFile imports what is known by its content: an export, or the issues of beads or GitHub.
func (c importCmd) importFile(e *env, file *io.SectionReader) error {
	options := c.Flags.options()
	if source, err := tracker.OpenFile(file); err != nil {
		return err
	} else if source != nil {
		return e.printBacklog(source.Import(e.ctx, e.service, tracker.Checkout{}, options))
	}
	options.IsTitle = follow.Titles(e.ctx, e.service.Dir)
	path, err := filepath.Abs(c.File)
	if err == nil && c.File != "-" {
		// An export that lies in a repository is taken to be that repository's own.
		repo, _ := gitstate.Find(filepath.Dir(path))
		options.Folder = repo.Root
	}
	report, err := exchange.Import(e.ctx, e.service, file, options)
	if err != nil {
		return err
	}
	if !options.DryRun {
		_ = follow.Merged(e.ctx, e.service, path) // The file need not be that of a project here.
	}
	return e.print(report, func(v *view) { v.imported(report) })
}
