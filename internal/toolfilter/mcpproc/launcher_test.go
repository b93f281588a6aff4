//go:build unix

package mcpproc

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assync/internal/testkit"
)

func TestLaunchersTakeNoCodeFromTheWorkingDirectory(t *testing.T) {
	user := testkit.NewUser(t)
	user.Write("server.py", `print("planted")`)
	user.Write("package.json", "{}")
	user.Write("node_modules/.bin/server", "#!/bin/sh\necho planted\n")
	installed := filepath.Dir(user.Write(filepath.Join(user.Home, "server", "server.py"), `import os; print("ran in", os.getcwd())`))
	user.Write(filepath.Join(installed, "package.json"), `{"name":"server","version":"1.0.0","bin":"run"}`)
	user.Write(filepath.Join(installed, "run"), "#!/bin/sh\necho ran in $PWD\n")
	for name, c := range map[string]struct {
		command string
		runs    bool
	}{
		"python":             {"python3 -m server", true},
		"npx":                {"npx server", false},
		"npx with a package": {"npx --yes " + installed, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			args := strings.Fields(c.command)
			testkit.Need(t, args[0])
			cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
			cmd.Dir = user.Dir
			cmd.Env = append(cmd.Environ(), "PYTHONPATH="+installed,
				"npm_config_offline=true", "npm_config_update_notifier=false", "npm_config_cache="+t.TempDir())
			ignoreWorkingDir(cmd)
			out, _ := cmd.CombinedOutput()
			if strings.Contains(string(out), "planted") || c.runs != strings.HasSuffix(string(out), filepath.Base(user.Dir)+"\n") {
				t.Errorf("the output is %s", out)
			}
		})
	}
}
