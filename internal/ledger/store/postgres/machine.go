package postgres

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

// machineFile holds the random name under which the database keeps one home's
// folders and settings. A host name would not do: a laptop's changes with its network.
type machineFile string

// read returns the name, which is empty until the machine first writes.
func (f machineFile) read() (string, error) {
	name, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(name)), homeFault(err)
}

// ensure returns the name, and chooses one if there is none.
func (f machineFile) ensure() (string, error) {
	if name, err := f.read(); name != "" || err != nil {
		return name, err
	}
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return "", homeFault(err)
	}
	lock := flock.New(string(f) + ".lock")
	if err := lock.Lock(); err != nil {
		return "", homeFault(err)
	}
	defer lock.Close()
	if name, err := f.read(); name != "" || err != nil {
		return name, err
	}
	name := rand.Text()
	return name, homeFault(os.WriteFile(string(f), []byte(name+"\n"), 0o600))
}

func homeFault(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(ledger.Failed, "keeping this machine's name: %w", err).WithHint("Set ASSYNC_HOME to a folder that you can write.")
}
