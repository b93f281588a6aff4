package secret

import "strings"

// IsVariable reports whether an environment variable holds the model's key or
// headers, which no child process may inherit. Windows ignores a name's case.
func IsVariable(name string) bool {
	switch strings.ToUpper(name) {
	case "OPENAI_API_KEY", "OPENAI_CUSTOM_HEADERS", "ASSYNC_AGENT_HEADERS":
		return true
	}
	return false
}
