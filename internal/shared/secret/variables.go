package secret

import (
	"os"
	"slices"
	"strings"
)

// IsVariable reports whether an environment variable holds the model's key or
// headers, which no child process may inherit. Windows ignores a name's case.
func IsVariable(name string) bool {
	switch strings.ToUpper(name) {
	case "OPENAI_API_KEY", "OPENAI_CUSTOM_HEADERS", "ASSYNC_AGENT_HEADERS":
		return true
	}
	return false
}

// Known returns these keys, and the passwords of the database that the environment names.
func Known(keys ...string) Keys {
	return slices.Concat(DatabaseKeys(os.Getenv("ASSYNC_DATABASE_URL")), Keys{os.Getenv("PGPASSWORD"), os.Getenv("PGSSLPASSWORD")}, keys)
}
