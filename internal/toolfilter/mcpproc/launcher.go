package mcpproc

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ignoreWorkingDir stops a launcher from taking the server's code from the
// working directory, where a cloned repository could have put its own. The
// server must still run there, because that is how it knows the project.
func ignoreWorkingDir(cmd *exec.Cmd) {
	program := strings.ToLower(filepath.Base(cmd.Path))
	program = strings.TrimSuffix(strings.TrimSuffix(program, ".exe"), ".cmd")
	isPython := strings.HasPrefix(program, "python") || program == "py"
	switch {
	case isPython && (slices.Contains(cmd.Args, "-m") || slices.Contains(cmd.Args, "-c")):
		// A script is left alone: this would also hide the modules beside it.
		cmd.Env = append(cmd.Env, "PYTHONSAFEPATH=1")
	case program == "npx":
		// The prefix is where npx looks for packages and for a project's .npmrc. It
		// also hides global packages, so npx must not fetch a namesake of one unless
		// the user's own --yes, which comes later, says so.
		cmd.Args = slices.Insert(cmd.Args, 1, "--prefix="+filepath.Dir(cmd.Path), "--yes=false")
	}
}
