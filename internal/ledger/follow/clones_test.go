package follow_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/follow"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlite"
	"assync/internal/shared/fault"
	"assync/internal/testkit"
	"assync/internal/testkit/pgtest"
	"assync/internal/testkit/storetest"
)

const projectID = "project_shop"

// TestMain makes the stories few and always the same, unless STRESS is set.
func TestMain(m *testing.M) {
	if os.Getenv("STRESS") == "" {
		_, _ = flag.Set("rapid.checks", fmt.Sprint(testkit.Size(1, 2))), flag.Set("rapid.seed", "1")
	}
	_, _ = flag.Set("rapid.nofailfile", "true"), flag.Set("rapid.shrinktime", "1s")
	m.Run()
}

// Three clones edit the tracker and the ledger, branch, merge, rebase, read and sync in any
// order. A read stores nothing and shows what an import would store. Finished work reopens
// only if someone reopened it, nothing that a person did is lost, and the clones converge.
func TestClonesNeverGoBackwards(t *testing.T) {
	for name, format := range map[string]tracker{"tasks": tasks(), "boxes": boxes()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rapid.Check(t, func(r *rapid.T) {
				s := newStory(t, r, format)
				for range 40 {
					c := rapid.SampledFrom(s.clones).Draw(r, "clone")
					s.step(c, rapid.IntRange(0, items-1).Draw(r, "item"))
					s.checkFinished(c)
				}
				s.converge()
			})
		})
	}
}

const items = 3

// tracker is a format. The title and the state of an item are far enough apart for git to merge them.
type tracker struct {
	source  string
	file    func(item int) string
	text    func(item int) string
	ref     func(item int) string
	states  []string // planned, active and completed
	pattern func(item int) *regexp.Regexp
}

func tasks() tracker {
	return tracker{
		source: "backlog", states: []string{"To Do", "In Progress", "Done"},
		file: func(item int) string { return fmt.Sprintf("backlog/tasks/task-%d.md", item) },
		ref:  func(item int) string { return fmt.Sprint("TASK-", item) },
		text: func(item int) string {
			return fmt.Sprintf("---\nid: TASK-%d\ntitle: Item number %[1]d v0\ncreated_date: 2026-01-01\nlabels: []\nstatus: To Do\n---\n", item)
		},
		pattern: func(int) *regexp.Regexp { return regexp.MustCompile(`status: (.*)`) },
	}
}

func boxes() tracker {
	return tracker{
		source: "specs", states: []string{" ", "-", "x"},
		file: func(int) string { return "specs/mail/tasks.md" },
		ref:  func(item int) string { return fmt.Sprint("mail/T00", item) },
		text: func(item int) string {
			return fmt.Sprintf("## Part %d\n\n- [ ] T00%[1]d Item number %[1]d v0\n\n", item)
		},
		pattern: func(item int) *regexp.Regexp { return regexp.MustCompile(fmt.Sprint(`\[(.)\] T00`, item)) },
	}
}

type clone struct {
	ops.Service
	// finished holds the items that its ledger has stored as completed.
	finished [items]bool
	branches int
}

type story struct {
	*rapid.T
	tracker
	clones []*clone
	// reopened and moved say whether anyone has reopened an item, or changed its state in a ledger.
	reopened, moved [items]bool
	// dropped holds the values that a squash left out. One that was imported from its branch stays.
	dropped  [items][]string
	comments [items][]string
	edits    int
}

func newStory(t *testing.T, r *rapid.T, format tracker) *story {
	t.Helper()
	s := &story{T: r, tracker: format}
	top, err := filepath.EvalSymlinks(t.TempDir())
	s.must(err)
	s.git(&clone{Service: ops.Service{Dir: top}}, "init", "-q", "--bare", "-b", "main", "origin")
	for i, name := range []string{"ana", "ben", "eve"} {
		s.git(&clone{Service: ops.Service{Dir: top}}, "clone", "-q", "origin", name)
		c := &clone{Service: ops.Service{Dir: filepath.Join(top, name), Actor: ledger.Actor{Name: name, Via: ledger.CLI}, ProjectID: projectID, Sources: &follow.Follower{}}}
		// A view copies a file's pages, and any other store's records.
		if c.Store = storetest.Open(t); i > 0 && !pgtest.Chosen() {
			c.Store = sqlite.New(filepath.Join(top, name+".db"), false)
			t.Cleanup(func() { c.Store.Close() })
		}
		if i == 0 {
			s.git(c, "checkout", "-q", "-B", "main")
			for item := range items {
				s.write(c, item, func(text string) string { return text + s.text(item) })
			}
			s.must(os.WriteFile(filepath.Join(c.Dir, ".gitattributes"), []byte("/ledger.jsonl merge=union eol=lf assync="+projectID+"\n"), 0o600))
			s.commit(c)
			s.git(c, "push", "-q", "origin", "main")
		}
		_, err := c.Register(s.Context(), ops.Registration{Path: c.Dir, ID: projectID})
		s.must(err)
		s.importAll(c)
		s.clones = append(s.clones, c)
	}
	return s
}

func (s *story) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *story) try(c *clone, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=tester", "-c", "user.email=tester@example.com"}, args...)...)
	cmd.Dir, cmd.Env = c.Dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true"}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (s *story) git(c *clone, args ...string) string {
	s.Helper()
	out, err := s.try(c, args...)
	if err != nil {
		s.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return out
}

func (s *story) commit(c *clone) {
	s.git(c, "add", "-A")
	s.git(c, "commit", "-q", "--allow-empty", "-m", "work")
}

func (s *story) read(c *clone, item int) string {
	text, _ := os.ReadFile(filepath.Join(c.Dir, s.file(item))) // The first write finds none.
	return string(text)
}

func (s *story) write(c *clone, item int, change func(string) string) {
	file := filepath.Join(c.Dir, s.file(item))
	s.must(os.MkdirAll(filepath.Dir(file), 0o700))
	s.must(os.WriteFile(file, []byte(change(s.read(c, item))), 0o600))
}

// state is the index of an item's state in the working tree.
func (s *story) state(c *clone, item int) int {
	return slices.Index(s.states, s.pattern(item).FindStringSubmatch(s.read(c, item))[1])
}

func (s *story) setState(c *clone, item, state int) {
	s.write(c, item, func(text string) string {
		at := s.pattern(item).FindStringSubmatchIndex(text)
		return text[:at[2]] + s.states[state] + text[at[3]:]
	})
}

// values returns an item's state and title in the working tree, as a ledger spells them.
func (s *story) values(c *clone, item int) []string {
	state := []ledger.State{ledger.Planned, ledger.Active, ledger.Completed}[s.state(c, item)]
	return []string{string(state), title(item).FindString(s.read(c, item))}
}

func title(item int) *regexp.Regexp {
	return regexp.MustCompile(fmt.Sprintf(`Item number %d v\d+`, item))
}

func (s *story) step(c *clone, item int) {
	steps := []string{"advance", "advance", "finish", "retitle", "reopen", "commit", "branch", "switch", "switch", "land", "land", "squash", "rebase", "comment", "move", "import", "import", "sync"}
	step := rapid.SampledFrom(steps).Draw(s.T, "step")
	s.edits++
	s.Logf("%s on %s: %s %d", c.Actor.Name, s.git(c, "log", "-1", "--format=%h%d"), step, item)
	switch step {
	case "advance", "finish":
		s.setState(c, item, min(s.state(c, item)+map[string]int{"advance": 1, "finish": 2}[step], 2))
	case "retitle":
		s.write(c, item, func(text string) string {
			return title(item).ReplaceAllString(text, fmt.Sprintf("Item number %d v%d", item, s.edits))
		})
	case "reopen":
		if s.state(c, item) == 2 {
			s.setState(c, item, 0)
			s.reopened[item] = true
		}
	case "commit":
		s.commit(c)
	case "branch":
		c.branches++
		s.git(c, "checkout", "-q", "-b", fmt.Sprint("branch", c.branches))
	case "switch":
		s.commit(c)
		s.git(c, "checkout", "-q", rapid.SampledFrom(s.branchesOf(c)).Draw(s.T, "branch"))
	case "land":
		s.land(c, s.git(c, "branch", "--show-current"))
	case "squash":
		if branch := s.git(c, "branch", "--show-current"); branch != "main" {
			s.land(c, branch, "--squash")
			s.git(c, "branch", "-q", "-D", branch)
		}
	case "rebase":
		s.commit(c)
		if _, err := s.try(c, "rebase", "-q", "main"); err != nil {
			s.git(c, "rebase", "--abort")
		}
	case "comment":
		s.comments[item] = append(s.comments[item], fmt.Sprint("Remark ", s.edits))
		_, err := c.Comment(s.Context(), ops.NewComment{ID: s.ref(item), Text: fmt.Sprint("Remark ", s.edits)})
		s.must(err)
	case "move":
		s.must(c.Sources.Store(s.Context(), c.Service, func() []string { return nil })) // The write would do so too.
		was := s.records(c)[s.ref(item)].State
		if _, err := c.Transition(s.Context(), ledger.Mission, ops.Transition{ID: s.ref(item), State: "active"}); !fault.Is(err, ledger.IllegalTransition) {
			s.must(err)
			s.moved[item], s.reopened[item] = true, s.reopened[item] || !was.Open()
		}
	case "import":
		s.compareViewWithImport(c)
	case "sync":
		s.sync(c)
	}
}

func (s *story) branchesOf(c *clone) []string {
	return strings.Fields(s.git(c, "branch", "--format=%(refname:short)"))
}

// land merges a branch and origin into main, and pushes it. In a conflict, the further state wins.
func (s *story) land(c *clone, branch string, options ...string) {
	s.commit(c)
	s.git(c, "checkout", "-q", "main")
	s.git(c, "fetch", "-q")
	for _, merged := range [][]string{{"origin/main"}, append([]string{branch}, options...)} {
		if _, err := s.try(c, append([]string{"merge", "-q", "--no-edit"}, merged...)...); err == nil {
			if len(merged) > 1 {
				s.commit(c)
			}
			continue
		}
		var furthest [items]int
		for _, side := range []string{merged[0], "HEAD"} {
			s.git(c, "checkout", "-q", side, "--", s.source)
			for item := range items {
				furthest[item] = max(furthest[item], s.state(c, item))
				if len(merged) > 1 && side != "HEAD" {
					s.dropped[item] = append(s.dropped[item], s.values(c, item)...)
				}
			}
		}
		for item := range items {
			s.setState(c, item, furthest[item])
		}
		s.commit(c)
	}
	s.git(c, "push", "-q", "origin", "main")
}

// sync meets a conflict only where a person has changed a state.
func (s *story) sync(c *clone) {
	_, err := follow.Sync(s.Context(), c.Service, "", exchange.Options{})
	if fault.Is(err, ledger.Conflict) && slices.Contains(s.moved[:], true) && !strings.Contains(err.Error(), "title") {
		for item := range items {
			s.reopened[item] = s.reopened[item] || s.moved[item] // Choosing a side is a person's act too.
		}
		_, err = follow.Sync(s.Context(), c.Service, "", exchange.Options{Prefer: merge.Theirs})
	}
	s.must(err)
}

// importAll does what `assync init` does. It returns false if the shared file is in conflict.
func (s *story) importAll(c *clone) bool {
	if file, err := os.Open(filepath.Join(c.Dir, "ledger.jsonl")); err == nil {
		defer file.Close()
		if _, err = exchange.Import(s.Context(), c.Service, file, exchange.Options{}); fault.Is(err, ledger.Conflict) {
			return false
		}
		s.must(err)
		s.must(follow.Merged(s.Context(), c.Service, file.Name()))
	}
	_, err := follow.Import(s.Context(), c.Service, c.Dir, s.source, exchange.Options{})
	s.must(err)
	return true
}

// records returns the missions by ref, as a read sees them.
func (s *story) records(c *clone) map[string]ledger.Record {
	records := map[string]ledger.Record{}
	var read ops.Reader = func(tx store.Tx, _ ops.Behind) error {
		for page := range tx.RecordPages(projectID, ledger.Mission) {
			for _, r := range page {
				records[r.Ref] = r
			}
		}
		return nil
	}
	if c.Sources == nil {
		s.must(c.Store.View(s.Context(), func(tx store.Tx) error { return read(tx, ops.Behind{}) }))
	} else {
		choose := func(tx store.Tx) (store.Project, error) { return c.Choose(tx, "") }
		s.must(c.Sources.Read(s.Context(), c.Service, choose, read))
	}
	return records
}

func (s *story) stored(c *clone) map[string]ledger.Record {
	return s.records(&clone{Service: ops.Service{Store: c.Store}})
}

func (s *story) export(c *clone) string {
	var out strings.Builder
	s.must(exchange.Export(s.Context(), c.Service, &out, false))
	return out.String()
}

func (s *story) history(c *clone, ref string) (text string) {
	log, err := c.Audit(s.Context(), "", ref, 100)
	s.must(err)
	for _, event := range log.Events {
		text += fmt.Sprintln(event.ID, event.Actor, event.Action, event.Describe())
	}
	return text
}

func (s *story) compareViewWithImport(c *clone) {
	before := s.export(c)
	view := s.records(c)
	if s.export(c) != before {
		s.Fatal("a read changed the ledger")
	}
	if s.importAll(c) {
		if stored := s.stored(c); fmt.Sprint(view) != fmt.Sprint(stored) {
			s.Fatalf("the view has\n%v\nand the import stored\n%v", view, stored)
		}
	}
}

func (s *story) checkFinished(c *clone) {
	stored, view := s.stored(c), s.records(c)
	for item := range items {
		ref := s.ref(item)
		c.finished[item] = c.finished[item] || stored[ref].State == ledger.Completed
		if c.finished[item] && !s.reopened[item] && (stored[ref].State != ledger.Completed || view[ref].State != ledger.Completed) {
			s.Fatalf("%s was finished, and is now %s, and %s in the view:\n%s", ref, stored[ref].State, view[ref].State, s.history(c, ref))
		}
	}
}

func (s *story) converge() {
	for _, c := range s.clones {
		for _, branch := range s.branchesOf(c) {
			s.land(c, branch)
		}
	}
	for range 3 {
		for _, c := range s.clones {
			s.land(c, "main")
			s.sync(c)
			s.land(c, "main")
			s.checkFinished(c)
		}
	}
	first := s.clones[0]
	for _, c := range s.clones {
		if s.export(c) != s.export(first) {
			s.Fatalf("the clones differ:\n%s\n%s", s.export(first), s.export(c))
		}
	}
	for item := range items {
		r := s.stored(first)[s.ref(item)]
		var comments []string
		for _, comment := range r.Comments {
			comments = append(comments, comment.Text)
		}
		if !slices.Equal(comments, s.comments[item]) {
			s.Fatalf("%s has the comments %q, want %q", r.Ref, comments, s.comments[item])
		}
		if s.state(first, item) == 2 && !s.reopened[item] && r.State != ledger.Completed {
			s.Fatalf("%s is done in the tracker, and %s in the ledger:\n%s", r.Ref, r.State, s.history(first, r.Ref))
		}
		allowed := append(s.values(first, item), s.dropped[item]...)
		if !s.moved[item] && (!slices.Contains(allowed, string(r.State)) || !slices.Contains(allowed, r.Title)) {
			s.Fatalf("the tracker has\n%s\nand the ledger\n%s", s.read(first, item), s.history(first, r.Ref))
		}
	}
}
