package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"assync/internal/ledger"
)

const (
	manyRecords = 100_000
	usualFiles  = 200
	manyFiles   = 50_000
)

// lab is the folder, the binaries and the model that all measurements share.
type lab struct {
	ctx   context.Context
	root  string // the checkout
	dir   string
	bin   string
	model *model
}

// place is a user's home and ledger, and the repository that they stand in.
type place struct {
	home, repo, head string
}

func (l *lab) binary(name string) string { return filepath.Join(l.bin, name) }

// command gives a program none of the caller's settings or keys.
func (l *lab) command(p place, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(l.ctx, program, args...)
	cmd.Dir = p.repo
	cmd.Env = []string{
		"HOME=" + p.home,
		"ASSYNC_HOME=" + filepath.Join(p.home, "assync"),
		"PATH=" + l.bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"TERM=xterm-256color",
		"OPENAI_API_KEY=sk-opens-nothing",
		"OPENAI_BASE_URL=" + l.model.server.URL + "/v1",
		"HTTP_PROXY=" + l.model.server.URL, "HTTPS_PROXY=" + l.model.server.URL, "NO_PROXY=127.0.0.1",
	}
	return cmd
}

func (l *lab) output(p place, program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := l.command(p, program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %q: %w\n%s", program, args, err, &stderr)
	}
	return out, nil
}

// newPlace makes a repository of so many files, and a ledger bound to it that
// holds the sample's records and so many more.
func (l *lab) newPlace(name string, files, records int) (place, error) {
	p := place{home: filepath.Join(l.dir, name, "home"), repo: filepath.Join(l.dir, name, "repo")}
	if err := writeTree(p.repo, files); err != nil {
		return p, err
	}
	assync := l.binary("assync")
	lines, err := l.output(p, assync, "--demo", "export")
	if err != nil {
		return p, err
	}
	_, linesErr := l.write(filepath.Join(name, "home", "ledger.jsonl"), string(appendRecords(lines, records)))
	_, configErr := l.write(filepath.Join(name, "home", "assync", "agent.yaml"), "model: gpt-5.4-mini\n") // as after a first run
	if err := errors.Join(linesErr, configErr); err != nil {
		return p, err
	}
	var out []byte
	for _, args := range [][]string{
		{"git", "init", "--quiet", "--initial-branch=main"},
		{"git", "add", "."},
		{"git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "--quiet", "--message=Start"},
		{assync, "project", "register", ".", "--id", "project_assync"},
		{assync, "import", p.export()},
		{"git", "rev-parse", "HEAD"},
	} {
		if out, err = l.output(p, args[0], args[1:]...); err != nil {
			return p, err
		}
	}
	p.head = strings.TrimSpace(string(out))
	return p, nil
}

// export is the file that the place's ledger was loaded from.
func (p place) export() string { return filepath.Join(p.home, "ledger.jsonl") }

func writeTree(dir string, files int) error {
	// Git reads again any file that is no older than its index, which few are in real work.
	yesterday := time.Now().AddDate(0, 0, -1)
	for i := range files {
		path := filepath.Join(dir, fmt.Sprintf("part%d/file%d.txt", i/25, i))
		content := fmt.Appendln(nil, "Text", i%100)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600), os.Chtimes(path, yesterday, yesterday)); err != nil {
			return err
		}
	}
	return nil
}

// appendRecords adds missions, handoffs and decisions, in all their states.
func appendRecords(lines []byte, records int) []byte {
	fields := map[ledger.Kind]string{
		ledger.Mission:  `"title":"Piece of work %d","goal":"` + strings.Repeat("Some words. ", 10) + `"`,
		ledger.Handoff:  `"mission_id":"mission_00000000","from":"author","to":"reviewer","remaining":["Step %d"]`,
		ledger.Decision: `"mission_id":"mission_00000000","question":"Choice %d?","options":["Yes","No"]`,
	}
	for i := range records {
		kind := []ledger.Kind{ledger.Mission, ledger.Handoff, ledger.Decision}[i%3]
		state := kind.States()[i/3%len(kind.States())]
		lines = fmt.Appendf(lines, `{"kind":%q,"id":"%[1]s_%08x","state":%q,%s}`+"\n", kind, i, state, fmt.Sprintf(fields[kind], i))
	}
	return lines
}

// write saves a file in the lab's folder, and returns its path.
func (l *lab) write(name, content string) (string, error) {
	path := filepath.Join(l.dir, name)
	return path, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
}
