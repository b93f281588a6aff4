package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// lab is the folder, the binaries and the scripted model that all measurements share.
type lab struct {
	ctx   context.Context
	root  string // the checkout
	dir   string
	bin   string
	model *model
}

// openLab empties the lab's folder, and builds the binaries as a release does.
func openLab(ctx context.Context) (*lab, error) {
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(pagePath); err != nil {
		return nil, fmt.Errorf("run this from the top of the checkout: %w", err)
	}
	dir := filepath.Join(root, ".cache", "bench")
	l := &lab{ctx: ctx, root: root, dir: dir, bin: filepath.Join(dir, "bin")}
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", l.bin+"/", "./cmd/...", "./bench/stopwatch")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("go build: %w", err)
	}
	// A sync names its file in the nearest repository's .gitattributes, which must not be the checkout's.
	if err := exec.CommandContext(ctx, "git", "init", "--quiet", dir).Run(); err != nil {
		return nil, fmt.Errorf("git init: %w", err)
	}
	l.model = startModel()
	return l, nil
}

func (l *lab) binary(name string) string { return filepath.Join(l.bin, name) }

// command gives a program none of the caller's settings or keys.
func (l *lab) command(ctx context.Context, p place, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = p.repo
	cmd.Env = append([]string{
		"HOME=" + p.home,
		"ASSYNC_HOME=" + p.home,
		"PATH=" + l.bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"TERM=xterm-256color",
		"OPENAI_API_KEY=sk-opens-nothing",
		"OPENAI_BASE_URL=" + l.model.server.URL + "/v1",
		"HTTP_PROXY=" + l.model.server.URL, "HTTPS_PROXY=" + l.model.server.URL, "NO_PROXY=127.0.0.1",
	}, p.env...)
	return cmd
}

func (l *lab) output(p place, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := l.command(l.ctx, p, program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %q: %w\n%s", program, args, err, &stderr)
	}
	return string(out), nil
}

// writeFile also makes the file's folder.
func writeFile(path, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
}
