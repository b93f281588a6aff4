package chat

import (
	"context"
	"fmt"
	"strings"

	"assync/internal/chat/console"
	"assync/internal/chat/keychain"
	"assync/internal/shared/fault"
)

// keychainEntry names the place of the endpoint's key.
func (e *env) keychainEntry() keychain.Entry { return keychain.For(e.settings.Endpoint.URL) }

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
	if !e.settings.NeedsKey() || e.envKey != "" {
		return e.envKey, nil
	}
	err = e.useKeychain(func(ctx context.Context, k keychain.Keychain) (err error) {
		key, err = k.Get(ctx, e.keychainEntry())
		return err
	})
	return key, err
}

func (e *env) storeKey() error {
	return e.useKeychain(func(ctx context.Context, k keychain.Keychain) error {
		return k.Set(ctx, e.keychainEntry(), e.settings.Endpoint.Key)
	})
}

// requireKey finds the key without asking the user, or fails.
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

// useKey gives the endpoint a key, and fails if it needs one and that is blank.
func (e *env) useKey(key string) error {
	err := e.settings.SetKey(key)
	if fault.Is(err, fault.KeyRequired) {
		return fault.New(fault.KeyRequired, "there is no API key for %s", e.keychainEntry()).
			WithHint("Set OPENAI_API_KEY, or run `assync chat key set`. --no-model and --local need no key.")
	}
	return err
}

func (e *env) askForKey(remark string) (string, error) {
	key, err := e.terminal.AskSecret(e.ctx, "API key for "+e.settings.Endpoint.URL.Host+" (hidden"+remark+"): ")
	return strings.TrimSpace(key), err
}
