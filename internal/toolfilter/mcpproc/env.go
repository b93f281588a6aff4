package mcpproc

import (
	"slices"
	"strings"

	"assync/internal/shared/secret"
)

// ordinary names the variables that programs need to start and find their files.
const ordinary = "HOME PATH USER LOGNAME SHELL TERM LANG LC_ALL LC_CTYPE TZ TMPDIR SSL_CERT_DIR SSL_CERT_FILE " +
	"XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME " +
	"APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE"

// Shorter values are placeholders, such as "none", that other variables hold by chance.
const minSecretLength = 8

// environment picks what the server inherits from parent, and makes it read-only.
// The system is a value of runtime.GOOS.
func (c Command) environment(parent []string, system string) []string {
	wanted := append(strings.Fields(ordinary), c.PassEnv...)
	if system == "windows" {
		for i, name := range wanted {
			wanted[i] = strings.ToUpper(name)
		}
	}
	var env []string
	for _, variable := range parent {
		name, value, _ := strings.Cut(variable, "=")
		if system == "windows" {
			name = strings.ToUpper(name)
		}
		isWanted := findsLedger(name) || slices.Contains(wanted, name)
		if isWanted && !c.holdsKey(value) && !secret.IsVariable(name) {
			env = append(env, variable)
		}
	}
	return append(env, "ASSYNC_READ_ONLY=1") // The last value of a name wins.
}

func (c Command) holdsKey(value string) bool {
	return len(c.Secret) >= minSecretLength && strings.Contains(value, c.Secret)
}

// findsLedger reports whether a variable may say where the ledger is. PostgreSQL's
// names, such as PGHOST, have no underscore, which keeps out PGP_PASSPHRASE and its like.
func findsLedger(name string) bool {
	isPostgres := strings.HasPrefix(name, "PG") && !strings.Contains(name, "_")
	return isPostgres || name == "PGCONNECT_TIMEOUT" || strings.HasPrefix(name, "ASSYNC_")
}
