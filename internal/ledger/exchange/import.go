package exchange

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/shared/fault"
	"assync/internal/shared/textfile"
)

const (
	maxLine        = 16 << 20
	conflictsNamed = 20
)

// Side is the copy that wins when both have changed a record.
type Side int

// With Neither, a conflict fails the import.
const (
	Neither Side = iota
	Ours
	Theirs
)

// Options adjusts an import.
type Options struct {
	Prefer Side
	// Folder, if set, is bound to the file's first project, provided that the
	// project is new and the folder has no other.
	Folder string
}

// Report counts the projects and records of a file by what became of them.
type Report struct {
	Added   int `json:"added"`
	Updated int `json:"updated"`
	Skipped int `json:"skipped"`
	// Events counts the audit events restored from a backup.
	Events      int              `json:"events,omitempty"`
	NewProjects []ledger.Project `json:"new_projects,omitempty"`
	// Redacted lists the fields that the file blanked. An import does not alter
	// history, so this ledger's log still holds their text.
	Redacted []Field `json:"redacted,omitempty"`
}

// Field names one field of one record.
type Field struct {
	ID   string `json:"id"`
	Name string `json:"field"`
}

type importer struct {
	Options
	Report
	tx         *ops.Write
	service    ops.Service
	now        time.Time
	redactions redactions
	// outdated holds the open requests about records that the file has changed.
	outdated []string
	// backup is set once the file says that it brings its own audit events.
	backup bool
	// project is for the lines that name none.
	project       string
	conflicts     []string
	conflictCount int
}

// Import merges a file into the ledger, wholly or not at all.
func Import(ctx context.Context, service ops.Service, in io.Reader, options Options) (Report, error) {
	if err := service.Store.Create(ctx); err != nil {
		return Report{}, err
	}
	im := importer{Options: options, service: service, now: ledger.Now()}
	err := service.Write(ctx, func(tx *ops.Write) (err error) {
		im.tx = tx
		if im.redactions, err = readRedactions(tx); err != nil {
			return err
		}
		if err := im.readLines(in); err != nil {
			return err
		}
		// This comes last, since the file may bring the answer to a request.
		return tx.Expire(im.outdated...)
	})
	if err != nil {
		return Report{}, err
	}
	return im.Report, nil
}

func (im *importer) readLines(in io.Reader) error {
	lines := bufio.NewScanner(textfile.NewReader(in))
	lines.Buffer(nil, maxLine)
	number := 1
	for ; lines.Scan(); number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := im.readLine(line); err != nil {
				return atLine(number, err)
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return atLine(number, fault.New(ledger.Invalid, "the line is longer than the limit of %d MiB", maxLine>>20))
	}
	if lines.Err() != nil {
		return atLine(number, fault.New(ledger.Invalid, "%v", lines.Err()).WithHint("Check that the file can be read."))
	}
	if im.conflictCount == 0 {
		return nil
	}
	return fault.New(ledger.Conflict, "changed both here and in the file (%d in all): %s", im.conflictCount, ledger.Join(im.conflicts)).
		WithHint("Nothing was imported. Run again with --ours to keep this ledger's copies, or --theirs to take the file's.")
}

func atLine(number int, err error) error {
	known, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	return fault.New(known.Code, "line %d: %s", number, known.Message).
		WithHint("Nothing was imported. %s", cmp.Or(known.Hint, "Mend that line, and run the command again."))
}

func (im *importer) readLine(line []byte) error {
	var head envelope
	switch err := json.Unmarshal(line, &head); {
	case !utf8.Valid(line):
		return fault.New(ledger.Invalid, "the text is not UTF-8").WithHint("Save the file as UTF-8.")
	case bytes.HasPrefix(line, []byte("<<<<<<<")):
		return fault.New(ledger.Invalid, "this is a git conflict marker").
			WithHint("Import each side's version of the file, then export again.")
	case line[0] != '{' || len(line) == 1:
		return fault.New(ledger.Invalid, "each line must be one whole JSON object").WithHint("`jq -c` writes such lines, and `jq -c '.[]'` splits an array.")
	case err != nil:
		return ledger.InvalidJSON(err)
	case head.Format > Format:
		return fault.New(ledger.TooNew, "format %d is from a newer version; this one reads up to %d", head.Format, Format).WithHint("Upgrade assync.")
	}
	switch kind := ledger.Kind(strings.ToLower(strings.TrimSpace(string(head.Kind)))); {
	case kind == projectKind:
		return im.readProject(line)
	case kind == eventKind:
		return im.readEvent(line)
	case slices.Contains(ledger.Kinds(), kind):
		return im.readRecord(kind, line)
	default:
		return fault.New(ledger.Invalid, "the kind is %q; it must be project, %s or event", ledger.Brief(string(kind)), ledger.Join(ledger.Kinds()))
	}
}

// decode refuses a field that it does not know, since dropping it would lose data.
func decode(line []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return ledger.InvalidJSON(err)
	}
	return nil
}

// tidyTime refuses a time that could not be stored or written out again.
func tidyTime(at *time.Time) error {
	if *at = at.UTC().Truncate(time.Millisecond); !at.IsZero() && (at.Year() < 1971 || at.Year() > 9998) {
		return fault.New(ledger.Invalid, "the time %s is outside the years 1971 to 9998", at.Format(time.RFC3339))
	}
	return nil
}

// readProject adds a project. One that exists keeps its folder, and any name
// that it was given.
func (im *importer) readProject(line []byte) error {
	var in projectLine
	if err := decode(line, &in); err != nil {
		return err
	}
	project := in.Project
	project.Name = cmp.Or(project.Name, project.DefaultName())
	if err := project.Validate(); err != nil {
		return err
	}
	if !filepath.IsAbs(project.Path) {
		project.Path = im.Folder
	}
	im.project, im.backup, im.Folder = project.ID, im.backup || in.Backup, ""
	projects, err := im.tx.Projects()
	if err != nil {
		return err
	}
	var before ledger.Project
	for _, other := range projects {
		if other.ID == project.ID {
			before = other.Project
		} else if other.Path == project.Path {
			project.Path = ""
		}
	}
	switch {
	case before.ID == "":
		im.Added++
		im.NewProjects = append(im.NewProjects, project)
	case before.Name == before.DefaultName() && before.Name != project.Name:
		im.Updated++
		project.Path = before.Path
	default:
		im.Skipped++
		return nil
	}
	if err := im.tx.PutProject(project); err != nil || im.backup {
		return err
	}
	return im.log(project.ID, project.ID, project.Diff(before))
}

func (im *importer) readEvent(line []byte) error {
	var in eventLine
	if err := decode(line, &in); err != nil {
		return err
	}
	if err := cmp.Or(in.Validate(), tidyTime(&in.At)); err != nil {
		return err
	}
	im.redactions.guardEvent(in.Event)
	added, err := im.tx.Log(in.Event)
	if added {
		im.Events++
	}
	return err
}

func (im *importer) log(projectID, recordID string, changes []ledger.Change) error {
	_, err := im.tx.Log(im.service.Actor.NewEvent(im.now, "import", projectID, recordID, changes))
	return err
}
