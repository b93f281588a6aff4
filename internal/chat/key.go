package chat

import (
	"cmp"
	"context"

	"assync/internal/chat/console"
	"assync/internal/chat/keychain"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
)

// entry is the place of the endpoint's key in the keychain.
func (e *env) entry() keychain.Entry {
	return keychain.Entry{Name: e.address(), InTerminal: console.IsTerminal(e.In) || console.IsTerminal(e.Err), Notify: e.Note}
}

// address is the model's base URL. It leaves out the query, which may hold a gateway's token.
func (e *env) address() string {
	url := e.settings.Endpoint.URL
	return url.Scheme + "://" + url.Host + url.Path
}

// requireKey finds the key without asking the user, or fails. It asks the keychain only when it must.
func (e *env) requireKey() error {
	if !e.settings.NeedsKey() || e.envKey != "" {
		return e.useKey(e.envKey)
	}
	key, err := e.entry().Get(e.ctx)
	switch {
	case fault.Is(err, fault.KeychainUnavailable):
		return fault.New(fault.KeyRequired, "OPENAI_API_KEY is not set, and %w", err).WithHint("%s", fault.From(err).Hint)
	case err != nil:
		return err
	}
	return e.useKey(key)
}

// offerKey asks for a key if there is none, or if the stored one may be replaced.
func (e *env) offerKey(replace bool) error {
	if !e.settings.NeedsKey() || e.envKey != "" {
		return e.useKey(e.envKey)
	}
	stored, err := e.entry().Get(e.ctx)
	remark, unavailable := "it goes in the keychain", fault.Is(err, fault.KeychainUnavailable)
	switch {
	case unavailable:
		e.Note("warning: " + fault.From(err).Message + ". Set OPENAI_API_KEY, or give a key for this run.")
		remark = "it is not saved"
	case err != nil:
		return err
	case stored != "" && !replace:
		return e.useKey(stored)
	case stored != "":
		remark = "Enter keeps the stored one"
	}
	typed, err := e.askForKey(e.Streams, remark)
	if err != nil {
		return err
	}
	if err := e.useKey(cmp.Or(typed, stored)); err != nil || typed == "" || unavailable {
		return err
	}
	if err := e.entry().Set(e.ctx, e.settings.Endpoint.Key); err != nil {
		e.Note("warning: " + fault.From(err).Message + ". The key serves for this run; set OPENAI_API_KEY for later ones.")
	}
	return context.Cause(e.ctx)
}

func (e *env) askForKey(terminal console.Streams, remark string) (string, error) {
	return terminal.Ask(e.ctx, "API key for "+e.settings.Endpoint.URL.Host+" (hidden; "+remark+"): ", true)
}

// useKey gives the endpoint a key, and fails if it needs one and that is blank.
func (e *env) useKey(key string) error {
	err := e.settings.SetKey(key)
	e.Keys = secret.Known(e.settings.Endpoint.Key, e.envKey)
	if fault.Is(err, fault.KeyRequired) {
		return fault.New(fault.KeyRequired, "there is no API key for %s", e.address()).
			WithHint("Set OPENAI_API_KEY, or run `assync chat key set`. --no-model and --local need no key.")
	}
	return err
}
