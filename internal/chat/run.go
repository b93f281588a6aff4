// Package chat is `assync chat`: conversations with the read-only agent that
// outlast the process, and the commands that manage them and the key.
package chat

import (
	"context"
	"os"

	"github.com/alecthomas/kong"

	"assync/internal/agent/config"
	"assync/internal/chat/console"
	"assync/internal/chat/session"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
)

const description = `Talk about the ledger with an agent that cannot change it. In the chat, /help lists the commands.`

type grammar struct {
	Flags config.Flags `embed:""`

	Continue bool   `group:"Session" short:"c" xor:"session" help:"Resume this project's latest session."`
	Resume   string `group:"Session" short:"r" xor:"session" placeholder:"ID" help:"Resume a session."`
	Approve  bool   `group:"Session" help:"Ask y or n before each tool call."`
	Verbose  bool   `group:"Session" short:"v" help:"Show each tool call and query."`
	cli.Standard

	Talk     talkCmd     `cmd:"" default:"withargs" hidden:""`
	Init     initCmd     `cmd:"" help:"Choose the key and the model again."`
	Key      keyCmd      `cmd:"" help:"Set, check or delete the key in the keychain."`
	Sessions sessionsCmd `cmd:"" help:"List, show or delete sessions."`
}

// env is what a command runs with.
type env struct {
	console.Streams
	ctx      context.Context
	options  grammar
	settings config.Settings
	envKey   string // read once, since the keychain takes it out of the environment
}

// Run runs one command line.
func Run(ctx context.Context, args []string, stdin, stdout, stderr *os.File) error {
	e := &env{ctx: ctx, envKey: config.EnvKey()}
	e.Streams = console.Streams{In: stdin, Out: stdout, Err: stderr, Keys: secret.Known(e.envKey)}
	err := e.run(args)
	if err == nil {
		return nil
	}
	failure := *fault.From(err)
	failure.Message = e.Keys.Hide(failure.Message) // it may quote an argument
	return &failure
}

func (e *env) run(args []string) error {
	parsed, err := cli.Parse("assync chat", &e.options, args, kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}))
	if err != nil {
		return err
	}
	if e.settings, err = config.Load(e.options.Flags); err != nil {
		return err
	}
	// Only the commands that take a store need a folder for it.
	if err := parsed.BindToProvider(func() (session.Store, error) { return session.NewStore(e.settings.MediaStore) }); err != nil {
		return err
	}
	return parsed.Run(e)
}

func usage(format string, args ...any) *fault.Error { return fault.New(fault.Usage, format, args...) }
