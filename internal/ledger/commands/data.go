package commands

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/gitstate"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

type exportCmd struct {
	All bool `help:"A whole backup: every project, its folder, and the audit log."`
}

func (c exportCmd) Run(e *env) error {
	// An error object would end up in the file, where it would pass for a record.
	e.globals.JSON = false
	return exchange.Export(e.ctx, e.service, e.stdout, c.All)
}

type importCmd struct {
	File   string `arg:"" stdin:"no" help:"An export or other JSON Lines; - for stdin."`
	Ours   bool   `help:"Where both sides changed a record, keep this ledger's." xor:"side"`
	Theirs bool   `help:"Where both sides changed a record, take the file's." xor:"side"`
}

func (c importCmd) Run(e *env) error {
	file, err := c.open(e.stdin)
	if err != nil {
		return fault.New(ledger.Invalid, "%v", err).WithHint("Name a file of JSON Lines. Piped input, given as -, needs room in %s.", os.TempDir())
	}
	defer file.Close()
	report, err := exchange.Import(e.ctx, e.service, file, c.options())
	if err != nil {
		return err
	}
	return e.print(report, func(v *view) {
		v.line("%d added, %d updated, %d skipped", report.Added, report.Updated, report.Skipped)
		if report.Events > 0 {
			v.line("Restored %s", termtext.Count(report.Events, "audit event"))
		}
		for _, field := range report.Redacted {
			v.line("The file redacts a field that this ledger's history still holds. Run: assync redact %s %s", field.ID, field.Name)
		}
		for _, project := range report.NewProjects {
			if project.Path != "" {
				v.line("Registered %s at %s", project.ID, project.Path)
			} else {
				v.line("To give %[1]s its folder, run: assync project register PATH --id %[1]s", project.ID)
			}
		}
	})
}

// open returns input that is ready to be read. A pipe is first drained into a
// temporary file: an import holds the write lock, and must not hold it while a
// slow program is still talking.
func (c importCmd) open(stdin io.Reader) (io.ReadCloser, error) {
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
		if err == nil && info.IsDir() {
			return nil, fmt.Errorf("%s is a folder", c.File)
		}
		stdin = file
	}
	return spool(stdin)
}

// maxPiped keeps a pipe that never ends from filling the disk.
const maxPiped = 256 << 20

type spooled struct{ *os.File }

func spool(in io.Reader) (io.ReadCloser, error) {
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

func (c importCmd) options() (options exchange.Options) {
	if c.Ours {
		options.Prefer = exchange.Ours
	} else if c.Theirs {
		options.Prefer = exchange.Theirs
	}
	// An export that lies in a repository is taken to be that repository's own.
	if path, err := filepath.Abs(c.File); err == nil && c.File != "-" {
		repo, _ := gitstate.Find(filepath.Dir(path))
		options.Folder = repo.Root
	}
	return options
}

type redactCmd struct {
	Target target `embed:""`
	Field  string `arg:"" help:"The field, as --json names it: title, goal, note, ..."`
}

func (c redactCmd) Run(e *env) error {
	id, err := e.service.Expand(e.ctx, c.Target.ID, ledger.Kinds()...)
	if err != nil {
		return err
	}
	report, err := e.service.Redact(e.ctx, id, strings.ToLower(c.Field))
	if err != nil {
		return err
	}
	return e.print(report, func(v *view) {
		if !report.Blanked {
			v.line("Nothing was redacted: %s of %s holds no text, present or past.", report.Field, report.ID)
			return
		}
		v.line("Redacted %s of %s. Earlier exports still hold it.", report.Field, report.ID)
		if len(report.StillIn) > 0 {
			v.line("The same text is also in another field, present or past, of: %s", ledger.Join(report.StillIn))
		}
	})
}
