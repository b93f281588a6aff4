package commands

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/follow"
	"assync/internal/ledger/store/postgres"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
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
	synced, err := follow.Sync(e.ctx, e.service, c.File, c.Flags.options())
	if err != nil && len(synced.Lost) > 0 {
		// The merge is saved, so this is the last chance to show that text.
		return cmp.Or(err, e.print(synced, func(v *view) { v.notes(synced.Report) }))
	} else if err != nil {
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
		v.Line("From %s: %d added, %d updated", file, s.Added, s.Updated)
	}
	v.changes(s.Report)
	v.notes(s.Report)
	switch {
	case s.Written && s.DryRun:
		v.Line("%s would be written.", file)
	case s.Written:
		v.Line("Wrote %s. Commit it to share it.", file)
	default:
		v.Line("%s is up to date.", file)
	}
	if s.Attributes != "" {
		v.Line("Added it to %s, so that git merges it without conflicts. Commit that too.", short(s.Attributes))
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
	return e.print(written, func(v *view) { v.Line("Wrote %s", c.Output) })
}

// isLedgerFile reports whether path is the database, or a file that SQLite keeps beside it.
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
			v.Line("Nothing was redacted: %s of %s holds no text, present or past.", report.Field, report.ID)
			return
		}
		v.Line("Redacted %s of %s. Other copies lose it when they next sync.", report.Field, report.ID)
		for _, copied := range report.Also {
			v.Line("With it went %s of %s.", copied.Field, copied.ID)
		}
		v.stillIn(report.StillIn)
		if _, onServer := e.service.Store.(*postgres.Store); onServer {
			v.Line("The server's write-ahead log, replicas, backups and dumps are out of reach, and its data files may keep traces.")
		}
		v.Line("Git history, earlier exports and chat logs may still hold it, so revoke the secret too.")
		v.Line("To delete the chat logs on this machine: assync chat sessions delete --all")
	})
}
