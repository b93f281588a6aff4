// Package keychain keeps one API key for each endpoint in the system's keychain.
package keychain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/zalando/go-keyring"

	"assync/internal/agent/config"
	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
)

const service = "assync"

// patience bounds a keychain that waits for an unlock dialog which nobody sees.
const patience = 4 * time.Second

// Entry names an endpoint's place in the keychain.
type Entry string

// For leaves out the query, which may hold a gateway's token.
func For(endpoint *url.URL) Entry {
	return Entry(endpoint.Scheme + "://" + endpoint.Host + endpoint.Path)
}

// Get returns the key, or "" if none is stored.
func (e Entry) Get(ctx context.Context) (string, error) {
	return ask(ctx, func() (string, error) { return keyring.Get(service, string(e)) })
}

// Set stores the key in place of any other.
func (e Entry) Set(ctx context.Context, key string) error {
	_, err := ask(ctx, func() (bool, error) { return true, keyring.Set(service, string(e), key) })
	return err
}

// Delete removes the key, and reports whether there was one.
func (e Entry) Delete(ctx context.Context) (bool, error) {
	return ask(ctx, func() (bool, error) { return true, keyring.Delete(service, string(e)) })
}

func ask[T any](parent context.Context, request func() (T, error)) (value T, err error) {
	ctx, cancel := context.WithTimeoutCause(parent, patience, fmt.Errorf("no reply within %v; it may be locked", patience))
	defer cancel()
	if err = prepareEnvironment(); err == nil {
		value, err = cli.Await(ctx, request)
	}
	var none T
	switch {
	case err == nil:
		return value, nil
	case errors.Is(err, keyring.ErrNotFound):
		return none, nil
	case parent.Err() != nil:
		return none, context.Cause(parent)
	}
	return none, fault.New(fault.KeychainUnavailable, "the keychain is unavailable (%v)", err).
		WithHint("Unlock the keychain and try again, or set OPENAI_API_KEY.")
}

// prepareEnvironment is the only hold that we have on the programs which the
// library starts, since they inherit the environment of this process.
func prepareEnvironment() (err error) {
	key := config.EnvKey()
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if holdsKey := key != "" && strings.TrimSpace(value) == key; holdsKey || secret.IsVariable(name) {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	// With no address, the library launches a bus, which outlives us and has no keys.
	const bus = "DBUS_SESSION_BUS_ADDRESS"
	if address := os.Getenv(bus); runtime.GOOS == "linux" && (address == "" || address == "autolaunch:") {
		dir := cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprint("/run/user/", os.Getuid()))
		err = errors.Join(err, os.Setenv(bus, "unix:path="+dir+"/bus"))
	}
	return err
}
