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
	"reflect"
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
  assync status`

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

// serverGrammar is the part of the grammar that `assync mcp` needs. The agent starts that for every
// question, and kong takes 3 ms to read the whole grammar, which is a third of the server's start.
type serverGrammar struct {
	Globals globals `embed:""`
	MCP     mcpCmd  `cmd:"" name:"mcp"`
}

// env is what a command runs with.
type env struct {
	ctx     context.Context
	service ops.Service
	globals globals
	stdin   *os.File
	stdout  output
	stderr  io.Writer
	// readsStdin is true if a value of the command line stands for stdin.
	readsStdin bool
}

// Main runs one command line, and returns the exit status.
func Main(ctx context.Context, args []string, stdin *os.File, stdout, stderr io.Writer) int {
	e := &env{ctx: ctx, stdin: stdin, stdout: output{stdout}, stderr: stderr}
	err := e.run(args)
	if err == nil {
		return 0
	}
	if child, ok := err.(exitStatus); ok { //nolint:errorlint // It is never wrapped.
		return int(child)
	}
	failure := ledger.Fault(err)
	// A gate that matched has printed the status, and stdout holds one JSON value.
	if e.globals.JSON && failure.Code != fault.GateMatched {
		_ = writeJSON(stdout, map[string]*fault.Error{"error": failure}) // The cause also goes to stderr.
	}
	return fault.Report(stderr, failure)
}

func (e *env) run(args []string) error {
	if len(args) > 0 && args[0] == "chat" {
		return handOver(args[1:])
	}
	parsed, err := e.parse(args)
	if err != nil {
		return err
	}
	// The parser puts U+FFFD in the place of each such byte, which would lose the text.
	if at := slices.IndexFunc(args, func(arg string) bool { return !utf8.ValidString(arg) }); at >= 0 {
		return fault.New(ledger.Invalid, "argument %d is not valid UTF-8", at+1).WithHint("Set the terminal, or convert the text, to UTF-8.")
	}
	if e.readsStdin, err = cli.ReadPipedText(parsed, e.stdin); err != nil {
		return err
	}
	if err := e.open(); err != nil {
		return err
	}
	// Each change was on disk when it was acknowledged, so closing cannot lose one.
	defer e.service.Store.Close()
	// The server must start even if the ledger fails, so it locates the project when a call needs it.
	if _, serves := reflect.TypeAssert[mcpCmd](parsed.Selected().Target); !serves {
		if e.service, err = e.service.Locate(e.ctx); err != nil {
			return err
		}
	}
	return parsed.Run(e)
}

func (e *env) parse(args []string) (*kong.Context, error) {
	if slices.Contains(args, "mcp") && os.Getenv("COMP_LINE") == "" {
		var server serverGrammar
		if parsed, err := cli.Parse("assync", &server, args, kong.NoDefaultHelp()); err == nil {
			e.globals = server.Globals
			return parsed, nil
		}
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	var full grammar
	parsed, err := cli.Parse("assync", &full, args, kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}), kong.Help(printHelp))
	e.globals = full.Globals
	if err != nil && slices.Contains(args, "--json") {
		e.globals.JSON = true // The parser may have failed before it came to the flag.
	}
	return parsed, withGuess(err)
}

// printHelp is kong's help. Under a command that takes text, it adds how to give long text.
func printHelp(options kong.HelpOptions, parsed *kong.Context) error {
	if err := kong.DefaultHelpPrinter(options, parsed); err != nil {
		return err
	}
	command := parsed.Selected()
	if command == nil || command.Passthrough || !slices.ContainsFunc(command.Values(), cli.TakesPipedText) {
		return nil
	}
	_, err := fmt.Fprint(parsed.Stdout, "\nFor text of several lines, give - as the value and pipe the text in.\n"+
		"For a flag that can be repeated, each piped line is one value.\n")
	return err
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
