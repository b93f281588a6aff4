// Package paths says where Assync keeps its files and finds its own binaries.
package paths

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
)

// ErrNoHome means that the environment names no folder for Assync's files.
var ErrNoHome = errors.New("neither ASSYNC_HOME nor HOME is set")

// ConfigFile is the path of agent.yaml. The file need not exist.
//
// macOS and Windows have a folder of their own for it, but many people there
// keep their settings in ~/.config. That file counts if it is the only one.
func ConfigFile() (string, error) {
	const name = "agent.yaml"
	dir, err := folder(xdg.ConfigHome, "XDG_CONFIG_HOME")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, name)
	userChoseFolder := assyncHome() != "" || os.Getenv("XDG_CONFIG_HOME") != ""
	if userChoseFolder || Exists(path) {
		return path, nil
	}
	if dotfile := ExpandHome("~/.config/assync/" + name); Exists(dotfile) {
		return dotfile, nil
	}
	return path, nil
}

// DataDir holds the ledger and the chat sessions. The folder need not exist.
func DataDir() (string, error) {
	return folder(xdg.DataHome, "XDG_DATA_HOME")
}

// assyncHome expands ~/ itself, since no shell reads the settings of an MCP client.
func assyncHome() string { return ExpandHome(strings.TrimSpace(os.Getenv("ASSYNC_HOME"))) }

// folder is ASSYNC_HOME, or else Assync's folder under base, which the variable may have set.
func folder(base, variable string) (string, error) {
	if home := assyncHome(); home != "" {
		return filepath.Abs(home)
	}
	// Without a home, xdg falls back to the root of the file system.
	if _, err := os.UserHomeDir(); err != nil && !filepath.IsAbs(os.Getenv(variable)) {
		return "", ErrNoHome
	}
	return filepath.Join(base, "assync"), nil
}

// Exists reports whether there is a file or a folder at path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsFolder reports whether there is a folder at path.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Same reports whether two paths lead to one file or folder. Their spellings
// cannot tell: macOS and Windows keep the letter case that was typed.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// WorkingDir returns the working directory with its symbolic links resolved,
// or "" if the directory is gone.
func WorkingDir() string {
	dir, err := os.Getwd()
	if err != nil {
		return ""
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

// ExpandHome reads a leading ~/ as a shell would.
func ExpandHome(path string) string {
	rest, underHome := strings.CutPrefix(path, "~/")
	if home, err := os.UserHomeDir(); underHome && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

// Binary finds a program on the PATH, else beside the running one. A PATH
// entry that is relative to the working directory never counts.
func Binary(name string) (string, error) {
	if found, err := exec.LookPath(name); err == nil {
		return found, nil
	}
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return "", fmt.Errorf("%s is not on the PATH: %w", name, err)
	}
	found, err := exec.LookPath(filepath.Join(filepath.Dir(self), name))
	if err != nil {
		return "", fmt.Errorf("%s is neither on the PATH nor in %s", name, filepath.Dir(self))
	}
	return found, nil
}
