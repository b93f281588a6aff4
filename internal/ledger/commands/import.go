package commands

import (
	"fmt"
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
	options := c.Flags.options()
	if c.File != "-" {
		if report, found, err := e.importPath(c.File, options); found {
			return e.printBacklog(report, err)
		}
	}
	file, err := c.open(e.stdin)
	if err != nil {
		return fault.New(ledger.Invalid, "%w", err).WithHint("Name a file or a folder that you can read. Piped input, given as -, needs room in %s.", os.TempDir())
	}
	defer file.Close()
	if source, err := tracker.OpenFile(file); err != nil {
		return err
	} else if source != nil {
		return e.printBacklog(source.Import(e.ctx, e.service, tracker.Checkout{}, options))
	}
	options.Folder, options.IsTitle = c.repository(), follow.Titles(e.ctx, e.service.Dir)
	report, err := exchange.Import(e.ctx, e.service, file, options)
	if err != nil {
		return err
	}
	if path, err := filepath.Abs(c.File); err == nil && !options.DryRun {
		_ = follow.Merged(e.ctx, e.service, path) // The file need not be that of a project here.
	}
	return e.print(report, func(v *view) { v.imported(report) })
}

// repository is the one that holds the file. An export that lies in a repository
// is taken to be that repository's own.
func (c importCmd) repository() string {
	path, err := filepath.Abs(c.File)
	if err != nil || c.File == "-" {
		return ""
	}
	repo, _ := gitstate.Find(filepath.Dir(path))
	return repo.Root
}

// input is a file to import. It is read once to tell its format, and then again.
type input interface {
	io.ReadSeekCloser
	io.ReaderAt
}

// open returns input that is ready to be read. A pipe is first drained into a
// temporary file: an import holds the write lock, and must not hold it while a
// slow program is still talking.
func (c importCmd) open(stdin io.Reader) (input, error) {
	if c.File != "-" {
		file, err := os.Open(c.File)
		if err != nil {
			return nil, err
		}
		info, err := file.Stat()
		if err == nil && info.Mode().IsRegular() {
			return file, nil
		}
		defer file.Close()
		stdin = file
	}
	return spool(stdin)
}

// maxPiped keeps a pipe that never ends from filling the disk.
const maxPiped = 256 << 20

// spooled is a temporary file that holds piped input, and goes when it is closed.
type spooled struct{ *os.File }

func spool(in io.Reader) (input, error) {
	file, err := os.CreateTemp("", "assync-import-")
	if err != nil {
		return nil, err
	}
	// Unix frees a nameless file however the process ends; Windows waits for Close.
	os.Remove(file.Name())
	size, err := io.Copy(file, io.LimitReader(in, maxPiped+1))
	if size > maxPiped {
		err = fmt.Errorf("piped input is longer than the limit of %d MiB; save it to a file, and import that", maxPiped>>20)
	} else if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		spooled{file}.Close()
		return nil, err
	}
	return spooled{file}, nil
}

func (s spooled) Close() error {
	defer os.Remove(s.Name())
	return s.File.Close()
}
