package paths_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/adrg/xdg"

	"assync/internal/shared/paths"
)

func TestConfigFileOnASystemWithItsOwnFolder(t *testing.T) {
	home, configHome := t.TempDir(), xdg.ConfigHome
	t.Cleanup(func() { xdg.ConfigHome = configHome })
	xdg.ConfigHome = filepath.Join(home, "Library", "Application Support")
	for name, value := range map[string]string{"HOME": home, "USERPROFILE": home, "ASSYNC_HOME": "", "XDG_CONFIG_HOME": ""} {
		t.Setenv(name, value)
	}
	native, dotfile := filepath.Join(xdg.ConfigHome, "assync", "agent.yaml"), filepath.Join(home, ".config", "assync", "agent.yaml")
	expect := func(want string) {
		t.Helper()
		if got, err := paths.ConfigFile(); got != want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	expect(native)
	create(t, dotfile)
	expect(dotfile)

	t.Setenv("ASSYNC_HOME", home)
	expect(filepath.Join(home, "agent.yaml"))
	t.Setenv("ASSYNC_HOME", "")
	create(t, native)
	expect(native)
}

func TestATildeInAssyncHomeIsTheHomeFolder(t *testing.T) {
	home := t.TempDir()
	for name, value := range map[string]string{"HOME": home, "USERPROFILE": home, "ASSYNC_HOME": "~/ledger"} {
		t.Setenv(name, value)
	}
	if got, err := paths.DataDir(); got != filepath.Join(home, "ledger") || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func create(t *testing.T, path string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
}
