package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"assync/internal/shared/fault"
)

// Checkout is the top folder of the checkout that holds the working directory.
func Checkout(ctx context.Context) (string, error) {
	root, err := output(command(ctx, "", inherited(), "go", "list", "-m", "-f", "{{.Dir}}", "assync"))
	if err != nil {
		return "", fault.New(fault.Usage, "cannot find the Assync checkout: %w", err).WithHint("Run `go run ./evals` in it.")
	}
	return strings.TrimSpace(root), nil
}

// Build puts the checkout's agent, its server and the tap in the folder bin.
//
// The go command's work folder is in bin too, since an interrupted build leaves it
// behind. The context does not kill the build, which would leave its linkers
// running; Ctrl-C reaches them all.
func Build(ctx context.Context, checkout, bin string, flags ...string) error {
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return err
	}
	args := slices.Concat([]string{"build", "-buildvcs=false", "-o", bin + string(filepath.Separator)}, flags,
		[]string{"./cmd/assync-agent", "./cmd/assync", "./evals/tap"})
	_, err := output(command(context.WithoutCancel(ctx), checkout, append(inherited(), "CGO_ENABLED=0", "GOTMPDIR="+bin), "go", args...))
	return err
}

// inherited is the user's environment, for its proxy and its toolchain, less
// the key and all that could point at their own ledger, server or repository.
func inherited() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		variable = strings.ToUpper(variable)
		return slices.ContainsFunc([]string{"ASSYNC_", "GIT_", "OPENAI_"}, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
}

func command(ctx context.Context, dir string, env []string, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env = dir, env
	return cmd
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w: %s", filepath.Base(cmd.Path), cmd.Args[1], err, strings.TrimSpace(stderr.String()))
	}
	return string(stdout), nil
}
