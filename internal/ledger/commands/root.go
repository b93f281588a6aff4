// Package commands is the ledger's command line.
package commands

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"assync/internal/ledger"
	"assync/internal/ledger/follow"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/sample"
	"assync/internal/ledger/store/postgres"
	"assync/internal/ledger/store/sqlite"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
	"assync/internal/shared/termtext"
)

const description = `A ledger of missions, handoffs and decisions, for people and their coding agents.

  assync init
  assync mission create "Add a checkout page"
  assync status

For text of several lines, give - as the value and pipe the text in. For a flag that can be repeated, each line is one value.`

// globals are the flags that every command takes.
type globals struct {
	ProjectID string `help:"The project; by default, that of the working directory." env:"ASSYNC_PROJECT_ID" placeholder:"ID"`
	JSON      bool   `help:"Print JSON."`
	Actor     string `help:"Who the audit log names; by default, the user or the MCP client." placeholder:"NAME"`
	Demo      bool   `help:"Use a throwaway sample ledger."`
}

// grammar is the whole command line, as kong reads it.
type grammar struct {
	Globals globals `embed:""`
	cli.Standard

	Init          initCmd          `cmd:"" help:"Register this repository, and import the backlog that it holds."`
	Status        statusCmd        `cmd:"" help:"Show where a project stands."`
	Project       projectCmd       `cmd:"" help:"Register, list and remove projects."`
	Mission       missionCmd       `cmd:"" help:"Plan and track pieces of work."`
	Handoff       handoffCmd       `cmd:"" help:"Pass work on to an agent or a person."`
	Decision      decisionCmd      `cmd:"" help:"Ask questions, and record their outcomes."`
	Authorization authorizationCmd `cmd:"" help:"Grant or deny what agents ask for."`
	Comment       commentCmd       `cmd:"" help:"Add a comment to any record."`
	Audit         auditCmd         `cmd:"" help:"List changes, newest first."`
	Redact        redactCmd        `cmd:"" help:"Blank a field and all of its past values, for a pasted secret."`
	Sync          syncCmd          `cmd:"" help:"Share a project through a file in git: merge it in, then write it anew."`
	Export        exportCmd        `cmd:"" help:"Write a project as JSON Lines."`
	Import        importCmd        `cmd:"" help:"Merge an export, or the backlog of another tracker, into the ledger."`
	MCP           mcpCmd           `cmd:"" name:"mcp" help:"Serve the ledger to a coding agent, over stdio."`
	Chat          chatCmd          `cmd:"" passthrough:"" help:"Talk about the ledger with a read-only agent."`
}

// env is what a command runs with.
type env struct {
	ctx     context.Context
	service ops.Service
	globals globals
	stdin   *os.File
	stdout  output
	stderr  io.Writer
	text    cli.Text
}

// Main runs one command line, and returns the exit status.
func Main(ctx context.Context, args []string, stdin *os.File, stdout, stderr io.Writer) int {
	e := &env{ctx: ctx, stdin: stdin, stdout: output{stdout}, stderr: stderr, text: cli.Text{Stdin: stdin}}
	err := e.run(args)
	if err == nil {
		return 0
	}
	failure := ledger.Fault(err)
	fault.Report(stderr, failure)
	// Only a gate exits 1, so that a script can tell it from any failure. It has printed its JSON.
	if failure.Code == fault.GateMatched {
		return 1
	}
	if e.globals.JSON {
		_ = writeJSON(stdout, map[string]*fault.Error{"error": failure}) // The cause is also on stderr.
	}
	return 2
}

func (e *env) run(args []string) error {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	if args[0] == "chat" {
		return handOver(args[1:])
	}
	e.globals.JSON = slices.Contains(args, "--json") // A failure may come before the parser has read the flag.
	// In a list with commas, the parser would put U+FFFD in the place of each such byte.
	if at := slices.IndexFunc(args, func(arg string) bool { return !utf8.ValidString(arg) }); at >= 0 {
		return fault.New(ledger.Invalid, "argument %d is not valid UTF-8", at+1).WithHint("Set the terminal, or convert the text, to UTF-8.")
	}
	var line grammar
	parsed, err := e.text.Parse("assync", &line, args, kong.Description(description), kong.PostBuild(keepOwnFilters),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}))
	if err != nil {
		return withGuess(err)
	}
	e.globals = line.Globals
	if err := e.open(); err != nil {
		return err
	}
	// Each change was on disk when it was acknowledged, so closing cannot lose one.
	defer e.service.Store.Close()
	// The server must start even if the ledger fails, so it locates the project when a call needs it.
	if parsed.Command() != "mcp" {
		if e.service, err = e.service.Locate(e.ctx); err != nil {
			return err
		}
	}
	// A group of commands is named after the kind of record that they are about.
	return parsed.Run(e, ledger.Kind(parsed.Selected().Parent.Name))
}

// open sets up the service, with the store that the flags and the environment choose.
func (e *env) open() error {
	// A working directory that is gone matches no project, which is reported in its turn.
	dir := paths.WorkingDir()
	e.globals.Actor = ledger.Brief(e.globals.Actor)
	e.service = ops.Service{Dir: dir, ProjectID: e.globals.ProjectID, Actor: ledger.Actor{Name: e.globals.Actor, Via: ledger.CLI}}
	if e.service.Actor.Name == "" {
		e.service.Actor.Name = userName()
	}
	e.service.User = e.service.Actor.Name
	// Any value but a clear "no" counts, so that a slip fails safe.
	readOnly := !slices.Contains([]string{"", "0", "false"}, strings.ToLower(strings.TrimSpace(os.Getenv("ASSYNC_READ_ONLY"))))
	if e.globals.Demo {
		e.service.ProjectID = cmp.Or(e.service.ProjectID, sample.ProjectID)
		e.service.Store = sample.Open(dir, readOnly)
		return nil
	}
	e.service.Sources = &follow.Follower{Warn: func(notice string) { fmt.Fprintln(e.stderr, "warning:", termtext.Line(notice)) }}
	home, err := paths.DataDir()
	if err != nil {
		return fault.New(fault.ConfigInvalid, "%w", err).WithHint("Set ASSYNC_HOME to the folder for the ledger.")
	}
	if url := strings.TrimSpace(os.Getenv("ASSYNC_DATABASE_URL")); url != "" {
		e.service.Store, err = postgres.New(url, home, readOnly)
		return err
	}
	e.service.Store = sqlite.New(filepath.Join(home, "ledger.db"), readOnly)
	return nil
}

func userName() string {
	if current, err := user.Current(); err == nil {
		return ledger.Brief(current.Username)
	}
	return fmt.Sprint("uid ", os.Getuid())
}
