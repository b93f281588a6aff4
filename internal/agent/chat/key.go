package chat

import (
	"context"
	"fmt"
	"io"
	"strings"

	"assync/internal/agent/chat/console"
	"assync/internal/agent/chat/keychain"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
	"assync/internal/shared/textfile"
)

// maxKey is the most that every system's keychain takes.
const maxKey = 2560

type keyCmd struct {
	Status keyStatusCmd `cmd:"" default:"1" help:"Say where the key comes from."`
	Set    keySetCmd    `cmd:"" help:"Store the key, read from a hidden prompt or stdin."`
	Delete keyDeleteCmd `cmd:"" help:"Remove the key from the keychain."`
}

func (e *env) entry() keychain.Entry { return keychain.For(e.settings.Endpoint.URL) }

// useKeychain runs one request, during which the user is told of a long wait and can end it.
func (e *env) useKeychain(request func(context.Context, keychain.Keychain) error) error {
	ctx, cancel := context.WithCancelCause(e.ctx)
	defer cancel(nil)
	system := keychain.Keychain{
		Attended: keychain.HasDesktop() || console.IsTerminal(e.stdin) || console.IsTerminal(e.stderr),
		Notify:   func(text string) { fmt.Fprintln(e.stderr, text) },
	}
	if e.terminal != nil {
		system.Notify = e.terminal.Note
		defer e.terminal.Interruptible(func() { cancel(fault.New(fault.Interrupted, "you stopped the wait for the keychain")) })()
	}
	return request(ctx, system)
}

// findKey asks the keychain only when it must. It returns "" if there is no key.
func (e *env) findKey() (key string, err error) {
	if e.settings.Local || e.envKey != "" {
		return e.envKey, nil
	}
	err = e.useKeychain(func(ctx context.Context, k keychain.Keychain) (err error) {
		key, err = k.Get(ctx, e.entry())
		return err
	})
	return key, err
}

func (e *env) storeKey() error {
	return e.useKeychain(func(ctx context.Context, k keychain.Keychain) error {
		return k.Set(ctx, e.entry(), e.settings.Endpoint.Key)
	})
}

func (e *env) requireKey() error {
	key, err := e.findKey()
	switch {
	case fault.Is(err, fault.KeychainUnavailable):
		return fault.New(fault.KeyRequired, "OPENAI_API_KEY is not set, and %s", fault.From(err).Message).WithHint("%s", fault.From(err).Hint)
	case err != nil:
		return err
	}
	return e.useKey(key)
}

func (e *env) useKey(key string) error {
	err := e.settings.SetKey(key)
	if fault.Is(err, fault.KeyRequired) {
		return fault.New(fault.KeyRequired, "there is no API key for %s", e.entry()).
			WithHint("Set OPENAI_API_KEY, or run `assync chat key set`. --local needs no key.")
	}
	return err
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
	if console.IsTerminal(e.stdin) {
		if err := e.openTerminal(e.stderr, nil); err != nil {
			return err
		}
	}
	key, err := e.readKey()
	if err != nil {
		return err
	}
	if err := e.useKey(key); err != nil {
		return err
	}
	if err := e.storeKey(); err != nil {
		return err
	}
	e.closeTerminal()
	return e.printf("Stored the key for %s in the keychain.\n", e.entry())
}

func (e *env) readKey() (string, error) {
	if e.terminal != nil {
		return e.askForKey("")
	}
	data, err := cli.Await(e.ctx, func() ([]byte, error) {
		return io.ReadAll(io.LimitReader(textfile.NewReader(e.stdin), maxKey+1))
	})
	if e.ctx.Err() != nil {
		return "", context.Cause(e.ctx)
	}
	if err != nil || len(data) > maxKey {
		return "", usage("stdin does not hold a key of at most %d bytes", maxKey).WithHint("Pipe the key alone.")
	}
	return string(data), nil
}

func (e *env) askForKey(remark string) (string, error) {
	key, err := e.terminal.AskSecret(e.ctx, "API key for "+e.settings.Endpoint.URL.Host+" (hidden"+remark+"): ")
	return strings.TrimSpace(key), err
}

type keyStatusCmd struct{}

func (keyStatusCmd) Run(e *env) error {
	switch {
	case e.settings.Local:
		return e.printf("The model at %s is local, and is sent no key.\n", e.entry())
	case e.envKey != "":
		return e.printf("The key for %s comes from OPENAI_API_KEY; the keychain is not asked.\n", e.entry())
	}
	if err := e.requireKey(); err != nil {
		return err
	}
	return e.printf("The key for %s is in the keychain.\n", e.entry())
}

type keyDeleteCmd struct{}

func (keyDeleteCmd) Run(e *env) error {
	var deleted bool
	err := e.useKeychain(func(ctx context.Context, k keychain.Keychain) (err error) {
		deleted, err = k.Delete(ctx, e.entry())
		return err
	})
	switch {
	case err != nil:
		return err
	case deleted:
		return e.printf("Deleted the key for %s from the keychain.\n", e.entry())
	}
	return e.printf("The keychain has no key for %s.\n", e.entry())
}
