package e2e_test

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	facts "assync/internal/agent/answer"
	"assync/internal/agent/config"
	"assync/internal/oneshot"
	"assync/internal/query"
	"assync/internal/shared/fault"
	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

// read joins the files of the checkout that match the patterns.
func read(t *testing.T, patterns ...string) string {
	t.Helper()
	var text strings.Builder
	for _, pattern := range patterns {
		files, _ := filepath.Glob(filepath.Join(testkit.Root(), pattern))
		if len(files) == 0 {
			t.Fatalf("no file matches %s", pattern)
		}
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			text.Write(data)
		}
	}
	return text.String()
}

// all returns the first group of each match.
func all(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func sameSet(t *testing.T, what string, documented, actual []string) {
	t.Helper()
	slices.Sort(documented)
	slices.Sort(actual)
	if documented, actual = slices.Compact(documented), slices.Compact(actual); len(actual) == 0 || !slices.Equal(documented, actual) {
		t.Errorf("%s differ:\ndocs %q\ncode %q", what, documented, actual)
	}
}

func TestTroubleshootingHasEachCode(t *testing.T) {
	var codes []string
	for _, code := range all(`Code = "(\w+)"`, read(t, "internal/shared/fault/codes.go")) {
		codes = append(codes, "`"+code+"` | "+strconv.Itoa(fault.Code(code).Status()))
	}
	sameSet(t, "codes", all("(?m)^\\| (`\\w+` \\| \\d+)", read(t, "docs/troubleshooting.md")), codes)
}

func TestTheReferenceHasEachSetting(t *testing.T) {
	page := read(t, "docs/agent.md")
	var flags []string
	for _, flag := range kong.Must(&oneshot.Options{}).Model.Flags {
		flags = append(flags, flag.Name)
	}
	sameSet(t, "flags", all("`--([a-z-]+)", page), flags)
	sameSet(t, "file keys", all("(?m)^\\|[^|\n]*\\|[^|\n]*\\| `(\\w+)` \\|", page), config.FileKeys())

	const variable = `((?:OPENAI|ASSYNC)_[A-Z_]+)`
	code := read(t, "internal/agent/config/config.go", "internal/agent/config/endpoint.go", "internal/agent/config/server.go", "internal/shared/paths/paths.go")
	sameSet(t, "variables", all("`"+variable+"`", page), all(`"`+variable+`"`, code))

	for _, object := range []reflect.Type{reflect.TypeFor[oneshot.Report](), reflect.TypeFor[facts.Fact](), reflect.TypeFor[oneshot.ToolCall](), reflect.TypeFor[oneshot.Timings]()} {
		for field := range object.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			contains(t, page, "`"+name+"`")
		}
	}
}

func TestTheQuestionsPageHasEachFilter(t *testing.T) {
	documented := all("`([a-z-]+):`", strings.Join(all(`(?m)^\| ([^|]+) \|`, section(t, "docs/questions.md", "Filters")), " "))
	sameSet(t, "filters", documented, all(`(?m)^([a-z-]+):`, strings.Join(query.Filters(), "\n")))
}

func TestTheGuaranteeNamesRealTests(t *testing.T) {
	tests := read(t, "e2e/*_test.go", "internal/*/*_test.go", "internal/*/*/*_test.go")
	for _, name := range all("`(Test\\w+)`", read(t, "docs/read-only.md")) {
		if !strings.Contains(tests, "func "+name+"(") {
			t.Errorf("there is no %s", name)
		}
	}
}

// section is the part of a page from one heading to the next of its level or above.
func section(t *testing.T, page, heading string) string {
	t.Helper()
	_, text, found := strings.Cut(read(t, page), "\n## "+heading+"\n")
	if !found {
		t.Fatalf("%s has no section %q", page, heading)
	}
	text, _, _ = strings.Cut(text, "\n## ")
	return text
}

// blocks returns the code blocks of one language.
func blocks(language, text string) []string { return all("(?s)```"+language+"\n(.*?)```", text) }

func TestRecipes(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "bash", "jq")
	const pending = "There is 1 pending decision.\n"
	wants := []struct {
		status, requests int
		output           string
	}{
		{0, 1, pending},
		{0, 0, "gh pr comment --body-file -\n    There is 1 blocked mission.\n      mission_a05be318"},
		{1, 0, "decision_b8f2704e"},
		{0, 1, "project_assync: " + pending},
		{0, 1, pending},
		{0, 1, "Check answers against the ledger\nmission_a05be318\n"},
		{0, 2, "220\n"},
	}
	scripts := blocks("sh", section(t, "docs/agent.md", "Recipes"))
	if len(scripts) != len(wants) {
		t.Fatalf("the page has %d recipes, and the test knows %d", len(scripts), len(wants))
	}
	s := newScene(t, func(r fake.Request) fake.Reply {
		if strings.Contains(r.Input[0].Content.String(), "JSON Schema") {
			return fake.Say(`{"ids":["mission_a05be318"]}`)
		}
		return fake.Say("list decisions state:pending")
	})
	s.InitRepo()
	s.Write("ledger.jsonl", s.Must("assync", "--demo", "export"))
	s.Write("questions.txt", "Which missions are active?\nWhich handoffs are pending?\n")
	s.Write(filepath.Join(s.Home, "bin", "pass"), "#!/bin/sh\necho "+testkit.Key)
	s.Write(filepath.Join(s.Home, "bin", "gh"), "#!/bin/sh\necho gh \"$@\"; cat")
	s.Setenv("ASSYNC_MCP_COMMAND=")
	requests := 0
	for i, script := range scripts {
		if strings.Contains(script, "pass show") {
			script = "unset OPENAI_API_KEY; cd /\n" + script
		}
		got := s.start(s.Command("bash", "-eo", "pipefail", "-c", "PATH="+quote(filepath.Join(s.Home, "bin"))+":$PATH\n"+script))()
		if got.Status != wants[i].status || !strings.Contains(got.Stdout, wants[i].output) {
			t.Errorf("%s gave %+v, want %+v", script, got.Outcome, wants[i])
		}
		requests += wants[i].requests
		s.requests(requests)
	}
}

// The release archives hold only these pages, so a link to any other file would break there.
func TestLinksResolveInTheReleaseArchives(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(testkit.Root(), "docs", "*.md"))
	shipped := all(`(?m)^      - ([\w.]+)$`, read(t, ".goreleaser.yaml"))
	for _, name := range shipped {
		if strings.HasSuffix(name, ".md") {
			pages = append(pages, filepath.Join(testkit.Root(), name))
		}
	}
	for _, page := range pages {
		page, _ = filepath.Rel(testkit.Root(), page)
		for _, link := range all(`\]\(([^):]+)\)`, read(t, page)) {
			file, anchor, _ := strings.Cut(link, "#")
			target := filepath.Join(filepath.Dir(page), cmp.Or(file, filepath.Base(page)))
			top, _, _ := strings.Cut(filepath.ToSlash(target), "/")
			if text := read(t, target); !slices.Contains(shipped, top) || anchor != "" && !slices.Contains(anchors(text), anchor) {
				t.Errorf("%s links to %s", page, link)
			}
		}
	}
}

func anchors(page string) []string {
	var found []string
	for _, heading := range all(`(?m)^#+ (.*)$`, page) {
		plain := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), "")
		found = append(found, strings.ReplaceAll(plain, " ", "-"))
	}
	return found
}
