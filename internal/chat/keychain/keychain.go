// Package keychain keeps one API key for each endpoint in the system's keychain.
package keychain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

// A keychain may open a dialog, and replies only once that is answered.
const (
	waitAttended   = 2 * time.Minute
	waitUnattended = 4 * time.Second
	waitInSilence  = 2 * time.Second
)

// Entry is the place of one key.
type Entry struct {
	Name string
	// InTerminal says that a person may be there to answer a dialog, even with no desktop.
	InTerminal bool
	// Notify tells that person what we are waiting for.
	Notify func(text string)
}

// Get returns the key, or "" if none is stored.
func (e Entry) Get(ctx context.Context) (string, error) {
	return ask(ctx, e, "", func() (string, error) { return keyring.Get(service, e.Name) })
}

// Set stores the key in place of any other.
func (e Entry) Set(ctx context.Context, key string) error {
	_, err := ask(ctx, e, "stored", func() (bool, error) { return true, keyring.Set(service, e.Name, key) })
	return err
}

// Delete removes the key, and reports whether there was one.
func (e Entry) Delete(ctx context.Context) (bool, error) {
	return ask(ctx, e, "deleted", func() (bool, error) { return true, keyring.Delete(service, e.Name) })
}

// ask waits for one request. The library cannot take a request back, so if we
// give up on one that makes a change, the error says that it may still be made.
func ask[T any](ctx context.Context, e Entry, change string, request func() (T, error)) (value T, err error) {
	limit := waitUnattended
	hasDesktop := runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != ""
	if e.InTerminal || hasDesktop {
		limit = waitAttended
		notice := time.AfterFunc(waitInSilence, func() { e.Notify("Waiting for the keychain. Answer its dialog, or press Ctrl-C.") })
		defer notice.Stop()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, unavailable(fmt.Errorf("no reply within %v; it may be locked", limit)))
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
	case ctx.Err() == nil:
		return none, unavailable(err)
	case change == "":
		return none, context.Cause(ctx)
	}
	cause := fault.From(context.Cause(ctx))
	return none, fault.New(cause.Code, "%s; the key may still be %s if the dialog is answered", cause.Message, change).
		WithHint("Check with `assync chat key status`, or set OPENAI_API_KEY.")
}

func unavailable(cause error) error {
	return fault.New(fault.KeychainUnavailable, "the keychain is unavailable (%w)", cause).
		WithHint("Unlock the keychain and try again, or set OPENAI_API_KEY.")
}

// prepareEnvironment takes the API key out of this process's environment, since
// the programs that the library starts inherit all of it.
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
	wouldLaunch := os.Getenv(bus) == "" || os.Getenv(bus) == "autolaunch:"
	if runtime.GOOS == "linux" && wouldLaunch {
		dir := cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprint("/run/user/", os.Getuid()))
		err = errors.Join(err, os.Setenv(bus, "unix:path="+dir+"/bus"))
	}
	return err
}
