package config

import (
	"os"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"assync/internal/shared/secret"
	"assync/internal/toolfilter/mcpproc"
)

// serverCommand splits the command into words as a shell would. A variable that
// holds a credential expands to nothing.
func serverCommand(flag string, f file) (mcpproc.Command, error) {
	const settings = "--server, ASSYNC_MCP_COMMAND or server"
	given := pick(flag, env("ASSYNC_MCP_COMMAND"))
	args, err := shell.Fields(pick(given, f.Server, defaultServer), func(name string) string {
		if secret.IsVariable(name) {
			return ""
		}
		return os.Getenv(name)
	})
	if err != nil {
		return mcpproc.Command{}, invalid(settings, "the server command cannot be split into words, and no shell is run: %v", err)
	}
	if len(args) == 0 || args[0] == "" {
		return mcpproc.Command{}, invalid(settings, "the server command names no program")
	}
	if given == "" && strings.ContainsAny(args[0], `/\`) {
		args[0] = f.resolve(args[0])
	}
	return mcpproc.Command{Args: args, PassEnv: f.ServerEnv, Secret: EnvKey()}, nil
}
