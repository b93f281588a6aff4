package suite

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"go.yaml.in/yaml/v3"

	"assync/evals/backlog"
	"assync/internal/shared/fault"
	"assync/internal/shared/textfile"
)

const (
	formatVersion = 1
	maxCaseFile   = 1 << 20
	maxLedgerFile = 64 << 20
	maxGenerated  = 100_000
	backlogSeed   = 1
)

// file is one YAML file of cases.
type file struct {
	Version  int    `yaml:"version"`
	Ledger   string `yaml:"ledger"`
	Generate int    `yaml:"generate"` // so many records of a backlog, in place of a ledger
	Untidy   bool   `yaml:"untidy"`
	Branch   string `yaml:"branch"`
	HeldOut  bool   `yaml:"held_out"`
	Cases    []Case `yaml:"cases"`
}

// Load reads the cases of one file, or of every YAML file in a folder.
func Load(path string) ([]Case, error) {
	paths, err := caseFiles(path)
	if err != nil {
		return nil, Invalid(path, err)
	}
	var cases []Case
	now := time.Now()
	fileOf := map[string]string{}
	for _, path := range paths {
		more, err := loadFile(path, now)
		if err != nil {
			return nil, Invalid(path, err)
		}
		for _, c := range more {
			if other, taken := fileOf[c.Name]; taken {
				return nil, Invalid(path, fmt.Errorf("the name %s is already used in %s", c.Name, other))
			}
			fileOf[c.Name] = path
		}
		cases = append(cases, more...)
	}
	return cases, nil
}

// Invalid is the fault of a mistake in a file of cases.
func Invalid(path string, err error) error {
	return fault.New(fault.Usage, "%s: %w", path, err).WithHint("The format of cases is in docs/evals.md.")
}

func caseFiles(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	var paths []string
	for _, entry := range entries {
		if name := strings.ToLower(entry.Name()); name[0] != '.' && slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(name)) {
			paths = append(paths, filepath.Join(path, entry.Name()))
		}
	}
	if err == nil && len(paths) == 0 {
		err = errors.New("the folder holds no .yaml file")
	}
	return paths, err
}

func loadFile(path string, now time.Time) ([]Case, error) {
	f, err := parseFile(path, now)
	if err != nil {
		return nil, err
	}
	ledger, project, err := f.source(filepath.Dir(path), now)
	if err != nil {
		return nil, err
	}
	for i := range f.Cases {
		c := &f.Cases[i]
		added, err := recordLines(c.Records, project)
		c.File, c.Project, c.Ledger, c.Branch = path, project, ledger.Lines+added, cmp.Or(c.Branch, f.Branch, "main")
		c.Commits, c.HeldOut = ledger.Commits, c.HeldOut || f.HeldOut
		if err = cmp.Or(err, c.validate()); err != nil {
			return nil, fmt.Errorf("case %d (%s): %w", i+1, c.Name, err)
		}
	}
	return f.Cases, nil
}

// source returns the ledger that the file's cases share, and its first project.
func (f file) source(dir string, now time.Time) (ledger backlog.Backlog, project string, err error) {
	if f.Generate > 0 {
		ledger, err = backlog.New(backlog.Shape{Size: f.Generate, Seed: backlogSeed, Untidy: f.Untidy}, now)
		return ledger, backlog.Project, err
	}
	if !filepath.IsAbs(f.Ledger) {
		f.Ledger = filepath.Join(dir, f.Ledger)
	}
	ledger.Lines, project, err = readLedger(f.Ledger)
	return ledger, project, err
}

func parseFile(path string, now time.Time) (f file, err error) {
	data, err := read(path, maxCaseFile)
	if err != nil {
		return f, err
	}
	decoder := yaml.NewDecoder(strings.NewReader(WithDates(string(data), now)))
	decoder.KnownFields(true)
	err = decoder.Decode(&f)
	switch {
	case f.Version > formatVersion:
		return f, fmt.Errorf("it has format %d, which needs a newer Assync", f.Version)
	case err != nil && !errors.Is(err, io.EOF):
		return f, err
	case f.Generate > maxGenerated:
		return f, fmt.Errorf("generate takes at most %d", maxGenerated)
	case f.Generate > 0 && f.Ledger != "":
		return f, errors.New("it takes ledger or generate, not both")
	case len(f.Cases) == 0, f.Ledger == "" && f.Generate <= 0:
		return f, errors.New("it needs a ledger and at least one case")
	case !errors.Is(decoder.Decode(&yaml.Node{}), io.EOF):
		return f, errors.New("it holds a second YAML document; give that a file of its own")
	}
	return f, nil
}

func read(path string, limit int64) ([]byte, error) {
	data, err := textfile.Read(path, limit)
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", filepath.Base(path), limit>>20)
	}
	return data, err
}

// readLedger returns an export and its first project. It drops the folders
// that a backup names, since those are the user's own repositories.
func readLedger(path string) (ledger, project string, err error) {
	data, err := read(path, maxLedgerFile)
	if err != nil {
		return "", "", err
	}
	var lines strings.Builder
	for line := range strings.Lines(string(data)) {
		// As `assync import` reads it, keys in any letter case. Import reports a line that is no JSON.
		var head struct{ Kind, ID string }
		if json.Unmarshal([]byte(line), &head) == nil && strings.EqualFold(strings.TrimSpace(head.Kind), "project") {
			project = cmp.Or(project, head.ID)
			if line, err = withoutPath(line); err != nil {
				return "", "", err
			}
		}
		lines.WriteString(strings.TrimSpace(line) + "\n")
	}
	if project == "" {
		return "", "", fmt.Errorf("%s has no project line; make it with `assync export`", path)
	}
	return lines.String(), project, nil
}

func withoutPath(line string) (rest string, err error) {
	rest = line
	gjson.Parse(line).ForEach(func(key, _ gjson.Result) bool {
		if strings.EqualFold(key.Str, "path") {
			rest, err = sjson.Delete(rest, key.Str)
		}
		return err == nil
	})
	return rest, err
}

func recordLines(records []yaml.Node, project string) (string, error) {
	var lines strings.Builder
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, node := range records {
		record := map[string]any{"project_id": project} // `assync import` knows the shape, and judges it
		if err := node.Decode(&record); err != nil {
			return "", err
		}
		if err := encoder.Encode(record); err != nil {
			return "", err
		}
	}
	return lines.String(), nil
}
