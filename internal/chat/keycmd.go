package chat

import (
	"context"
	"io"

	"assync/internal/chat/console"
	"assync/internal/shared/cli"
	"assync/internal/shared/textfile"
)

// maxKey is the most that every system's keychain takes.
const maxKey = 2560

type keyCmd struct {
	Status keyStatusCmd `cmd:"" default:"1" help:"Say where the key comes from."`
	Set    keySetCmd    `cmd:"" help:"Store the key, read from a hidden prompt or stdin."`
	Delete keyDeleteCmd `cmd:"" help:"Remove the key from the keychain."`
}

type keySetCmd struct {
	// Caught here, since the parser's own error would print it.
	Misplaced []string `arg:"" optional:"" hidden:"" name:"none"`
}

func (k keySetCmd) Run(e *env) error {
	if len(k.Misplaced) > 0 {
		return usage("the key is never an argument, which other programs and the shell's history can see").
			WithHint("Run `assync chat key set` alone, or pipe the key to it.")
	}
	if e.settings.Local {
		return usage("a local model is sent no key").WithHint("Add --local=false to store the key of a hosted endpoint.")
	}
	e.settings.NoModel = false // or else the key would be dropped, and a blank one stored
	defer e.HideTyping()()
	key, err := e.readKey()
	if err != nil {
		return err
	}
	if err := e.useKey(key); err != nil {
		return err
	}
	if err := e.entry().Set(e.ctx, e.settings.Endpoint.Key); err != nil {
		return err
	}
	return e.Printf(e.ctx, "Stored the key for %s in the keychain.\n", e.address())
}

func (e *env) readKey() (string, error) {
	if console.IsTerminal(e.In) {
		return e.askForKey(console.Streams{In: e.In, Out: e.Err}, "it goes in the keychain")
	}
	data, err := cli.Await(e.ctx, func() ([]byte, error) {
		return io.ReadAll(io.LimitReader(textfile.NewReader(e.In), maxKey+1))
	})
	if e.ctx.Err() != nil {
		return "", context.Cause(e.ctx)
	}
	if err != nil || len(data) > maxKey {
		return "", usage("stdin does not hold a key of at most %d bytes", maxKey).WithHint("Pipe the key alone.")
	}
	return string(data), nil
}

type keyStatusCmd struct{}

func (keyStatusCmd) Run(e *env) error {
	switch {
	case e.settings.Local:
		return e.Printf(e.ctx, "The model at %s is local, and is sent no key.\n", e.address())
	case e.envKey != "":
		return e.Printf(e.ctx, "The key for %s comes from OPENAI_API_KEY; the keychain is not asked.\n", e.address())
	}
	e.settings.NoModel = false // or else the keychain would not be asked
	if err := e.requireKey(); err != nil {
		return err
	}
	return e.Printf(e.ctx, "The key for %s is in the keychain.\n", e.address())
}

type keyDeleteCmd struct{}

func (keyDeleteCmd) Run(e *env) error {
	deleted, err := e.entry().Delete(e.ctx)
	switch {
	case err != nil:
		return err
	case deleted:
		return e.Printf(e.ctx, "Deleted the key for %s from the keychain.\n", e.address())
	}
	return e.Printf(e.ctx, "The keychain has no key for %s.\n", e.address())
}
