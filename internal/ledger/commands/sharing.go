package commands

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/store/postgres"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
	"assync/internal/shared/termtext"
)

type syncCmd struct {
	File  string     `arg:"" optional:"" stdin:"no" help:"The shared file; by default, the one used before, else ledger.jsonl."`
	Flags mergeFlags `embed:""`
}

func (c syncCmd) Run(e *env) error {
	if c.File == "-" {
		return fault.New(fault.Usage, "sync needs a file that it can write again").WithHint("To merge from stdin, run `assync import -`.")
	}
	if e.globals.Demo {
		return fault.New(fault.Usage, "the sample ledger cannot be synced").WithHint("Run it without --demo.")
	}
	synced, err := exchange.Sync(e.ctx, e.service, c.File, c.Flags.options())
	if err != nil {
		return err
	}
	return e.print(synced, func(v *view) { v.synced(synced, e.shortPath) })
}

// shortPath spells a path from the working directory, if it lies below that.
func (e *env) shortPath(path string) string {
	if relative, err := filepath.Rel(e.service.Dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func (v *view) synced(s exchange.Synced, short func(string) string) {
	file := short(s.File)
	if s.Added+s.Updated > 0 {
		v.line("From %s: %d added, %d updated", file, s.Added, s.Updated)
	}
	v.changes(s.Report)
	v.notes(s.Report)
	switch {
	case s.Written && s.DryRun:
		v.line("%s would be written.", file)
	case s.Written:
		v.line("Wrote %s. Commit it to share it.", file)
	default:
		v.line("%s is up to date.", file)
	}
	if s.Attributes != "" {
		v.line("Added it to %s, so that git merges it without conflicts. Commit that too.", short(s.Attributes))
	}
	v.dryRun(s.Report)
}

// imported lays out the report of any import.
func (v *view) imported(r exchange.Report) {
	v.line("%d added, %d updated, %d skipped", r.Added, r.Updated, r.Skipped)
	// The records of a first import are no news to whoever ran it.
	if r.Skipped > 1 || r.Updated > 0 || r.DryRun {
		v.changes(r)
	} else if r.Events > 0 {
		v.line("%s", describeAuthors(r))
	}
	v.notes(r)
	v.dryRun(r)
}

// changes says what came in, and from whom.
func (v *view) changes(r exchange.Report) {
	for _, changed := range r.Changed {
		what := cmp.Or(ledger.Join(changed.Fields), "new")
		if len(changed.By) > 0 {
			what += ", by " + ledger.Join(changed.By)
		}
		v.row(changed.ID, termtext.Shorten(changed.Title, 50), "("+what+")")
	}
	if more := r.Added + r.Updated - len(r.NewProjects) - len(r.Changed); more > 0 && len(r.Changed) > 0 {
		v.line("and %d more", more)
	}
	if r.Events > 0 {
		v.line("%s", describeAuthors(r))
	}
}

func describeAuthors(r exchange.Report) string {
	const named = 10
	authors := slices.SortedFunc(maps.Keys(r.From), func(a, b string) int { return cmp.Or(r.From[b]-r.From[a], strings.Compare(a, b)) })
	var parts []string
	for _, author := range authors[:min(len(authors), named)] {
		parts = append(parts, fmt.Sprintf("%d by %s", r.From[author], ledger.Brief(author)))
	}
	if len(authors) > named {
		parts = append(parts, "the rest by others")
	}
	return fmt.Sprintf("History gained %s: %s", termtext.Count(r.Events, "event"), ledger.Join(parts))
}

// notes lists all in a report that a person may want to act on.
func (v *view) notes(r exchange.Report) {
	for _, conflict := range r.Conflicts {
		v.line("Kept %s in %s", conflict.Kept, exchange.Describe(conflict))
	}
	for _, field := range r.Redacted {
		v.line("Redacted %s of %s, as another copy did.", field.Name, field.ID)
	}
	v.stillIn(r.StillIn)
	for _, field := range r.Secrets {
		v.line("Blanked a credential in %s of %s. Revoke it, as its source still holds it.", field.Name, field.ID)
	}
	for _, id := range r.Expired {
		v.line("%s has expired, since its record changed after the request.", id)
	}
	for _, problem := range r.Problems {
		v.line("Warning: %s", problem)
	}
	if r.Unlisted > 0 {
		v.line("and %d more such notes", r.Unlisted)
	}
	for _, project := range r.NewProjects {
		if project.Path != "" {
			v.line("Registered %s at %s", project.ID, project.Path)
		} else {
			v.line("To give %[1]s its folder, run: assync project register PATH --id %[1]s", project.ID)
		}
	}
}

func (v *view) dryRun(r exchange.Report) {
	if r.DryRun {
		v.line("This was a dry run: nothing was changed.")
	}
}

func (v *view) stillIn(ids []string) {
	if len(ids) > 0 {
		v.line("Its text, or a part, is also in another field, present or past, of: %s", ledger.Join(ids))
	}
}

type exportCmd struct {
	All    bool   `help:"A whole backup: every project, its folder, and the audit log."`
	Output string `short:"o" stdin:"no" help:"Write this file, whole or not at all, in place of stdout." placeholder:"FILE"`
}

func (c exportCmd) Run(e *env) error {
	if c.Output == "" || c.Output == "-" {
		// An error object would end up in the file, where it would pass for a record.
		e.globals.JSON = false
		if file, isFile := e.stdout.Writer.(*os.File); isFile {
			if err := exchange.CheckRedirect(e.ctx, e.service, file, c.All); err != nil {
				return err
			}
		}
		return exchange.Export(e.ctx, e.service, e.stdout, c.All)
	}
	if isLedgerFile(c.Output) {
		return fault.New(ledger.Invalid, "%s is the ledger itself", c.Output).WithHint("Name another file, such as backup.jsonl.")
	}
	if err := exchange.ExportFile(e.ctx, e.service, c.Output, c.All); err != nil {
		return err
	}
	written := struct {
		File string `json:"file"`
	}{c.Output}
	return e.print(written, func(v *view) { v.line("Wrote %s", c.Output) })
}

// isLedgerFile knows the database, and the files that SQLite keeps beside it.
func isLedgerFile(path string) bool {
	home, err := paths.DataDir()
	return err == nil && paths.Same(filepath.Dir(path), home) && strings.HasPrefix(filepath.Base(path), "ledger.db")
}

type redactCmd struct {
	Target target `embed:""`
	Field  string `arg:"" help:"The field, as --json names it (title, goal, note, ...), or a comment's id."`
}

func (c redactCmd) Run(e *env) error {
	report, err := e.service.Redact(e.ctx, c.Target.ID, strings.ToLower(c.Field))
	if err != nil {
		return err
	}
	return e.print(report, func(v *view) {
		if !report.Blanked {
			v.line("Nothing was redacted: %s of %s holds no text, present or past.", report.Field, report.ID)
			return
		}
		v.line("Redacted %s of %s. Other copies lose it when they next sync.", report.Field, report.ID)
		v.stillIn(report.StillIn)
		if _, onServer := e.service.Store.(*postgres.Store); onServer {
			v.line("The server's write-ahead log, replicas, backups and dumps are out of reach, and its data files may keep traces.")
		}
		v.line("Git history, earlier exports and chat logs may still hold it, so revoke the secret too.")
	})
}
