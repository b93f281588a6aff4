package mcpproc

import (
	"slices"
	"strings"

	"assync/internal/shared/secret"
)

// ordinary names the variables that programs need to start and find their files.
const ordinary = "HOME PATH USER LOGNAME SHELL TERM LANG LC_ALL LC_CTYPE TZ TMPDIR " +
	"XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME " +
	"APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE"

// Shorter values are placeholders, such as "none", that other variables hold by chance.
const minSecretLength = 8

// environment picks what the server inherits from parent, and makes it read-only.
// The system is a value of runtime.GOOS.
func (c Command) environment(parent []string, system string) []string {
	wanted := append(strings.Fields(ordinary), c.PassEnv...)
	ignoreCase := system == "windows"
	for i := 0; ignoreCase && i < len(wanted); i++ {
		wanted[i] = strings.ToUpper(wanted[i])
	}
	var env []string
	for _, variable := range parent {
		name, value, _ := strings.Cut(variable, "=")
		if ignoreCase {
			name = strings.ToUpper(name)
		}
		holdsKey := secret.IsVariable(name) || len(c.Secret) >= minSecretLength && strings.Contains(value, c.Secret)
		if !holdsKey && (strings.HasPrefix(name, "ASSYNC_") || slices.Contains(wanted, name)) {
			env = append(env, variable)
		}
	}
	return append(env, "ASSYNC_READ_ONLY=1") // the last value of a name wins
}
