package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	fake "assync/internal/testkit/fakemodel"
)

// newShop is a scene with our own server, in the repository of project_shop.
func newShop(t *testing.T, script fake.Script) *scene {
	t.Helper()
	s := newScene(t, script)
	s.Setenv("ASSYNC_MCP_COMMAND=", "TZ=UTC")
	s.InitRepo()
	s.Must("assync", "project", "register", ".", "--id", "project_shop")
	return s
}

// plan creates a mission, and returns its id.
func (s *scene) plan(title string, flags ...string) string {
	s.t.Helper()
	return gjson.Get(s.Must("assync", append([]string{"mission", "create", "--json", title}, flags...)...), "id").Str
}

// load imports records into project_shop. Each is the fields of a JSON object, apart from its id.
func (s *scene) load(records ...string) {
	s.t.Helper()
	var lines strings.Builder
	for i, fields := range records {
		fmt.Fprintf(&lines, `{"id":"%s_%08x","project_id":"project_shop",%s}`+"\n", gjson.Get("{"+fields+"}", "kind").Str, i+1, fields)
	}
	s.Must("assync", "import", s.Write(filepath.Join(s.Home, "records.jsonl"), lines.String()))
}

// bury adds more missions than a list shows at first.
func (s *scene) bury() {
	s.t.Helper()
	s.load(slices.Repeat([]string{`"kind":"mission","state":"planned","title":"Routine chore"`}, 30)...)
}

func (s *scene) lastLedger() string {
	requests := s.model.Requests()
	return requests[len(requests)-1].Ledger()
}

func TestTheFirstRequestHoldsTheRecordThatIsAskedAbout(t *testing.T) {
	t.Parallel()
	s := newShop(t, says("Fine."))
	id := s.plan("Reorder the kanban columns", "--ref", "SHOP-63", "--goal", "Cards follow the mouse")
	s.bury()
	const title, goal = "Reorder the kanban columns", "Goal Cards follow the mouse"

	s.ask("How is the weather?").answers("Fine.")
	lacks(t, s.lastLedger(), title)
	for question, want := range map[string]string{
		"What is " + id[:len(id)-2] + " about?": goal,
		"What happened with shop-63?":           goal,
		"Where is the kanban work?":             title,
		"Is the kanbna done?":                   title,
		"Does anything use the mouse?":          "↳ Cards follow the mouse",
	} {
		s.ask(question).answers("Fine.")
		if got := s.lastLedger(); !strings.Contains(got, "SHOP-63") || !strings.Contains(got, want) {
			t.Errorf("%s was given no %q in:\n%s", question, want, got)
		}
	}
}

func TestAShortIDNeedsNoPrefix(t *testing.T) {
	t.Parallel()
	s := newScene(t, says("Fine."))
	s.ask("--server", demoServer, "What is 7f3a about?").answers("Fine.")
	contains(t, s.lastLedger(), "Goal No id, commit or state is printed")
}

func TestAFollowUpKeepsItsSubject(t *testing.T) {
	t.Parallel()
	s := newShop(t, replies("show SHOP-63 priority"))
	s.plan("Reorder the kanban columns", "--ref", "SHOP-63", "--assignee", "gemini")
	s.bury()
	contains(t, s.chat("Is the kanban done?\nand who has it?\n").Stdout, "Reorder the kanban columns")
	requests := s.requests(2)
	contains(t, requests[0].LastMessage(), "Draft: ")
	contains(t, requests[1].Ledger(), "Assigned to gemini")
	lacks(t, requests[1].LastMessage(), "Draft: ")
}

func TestARefIsThatOfTheProjectAskedAbout(t *testing.T) {
	t.Parallel()
	s := newShop(t, replies("show gh#12"))
	s.Must("assync", "project", "register", t.TempDir(), "--id", "project_blog")
	s.plan("Sell hats", "--ref", "gh#12")
	s.plan("Write a post", "--ref", "gh#12", "--project-id", "project_blog")
	const shops, blogs = "gh#12  planned  Sell hats\n  Ready to start.", "gh#12  planned  Write a post\n  Ready to start."

	s.ask("What is gh#12?").answers(shops)
	s.ask("--project-id", "project_blog", "What is gh#12?").answers(blogs)
	report := gjson.Parse(s.ask("--json", "--project-id", "project_shop", "What is gh#12 in project_blog?").Stdout)
	if report.Get("answer").Str != blogs || report.Get("project_id").Str != "project_blog" {
		t.Errorf("got %s", report.Raw)
	}
}

func TestRecordsOfOtherProjectsSayWhoseTheyAre(t *testing.T) {
	t.Parallel()
	s := newShop(t, replies("ok", "status all ready", "list project:blog"))
	s.Must("assync", "project", "register", t.TempDir(), "--id", "project_blog")
	id := s.plan("Write a post", "--project-id", "project_blog")

	s.ask("What is " + id + "?").answers(id + "  planned  Write a post\n  Project  project_blog\n  Ready to start.")
	s.ask("What can start anywhere?").prints("project_blog\n  Ready to start:\n    "+id, "project_shop\n  Nothing is ready to start.")
	s.ask("What of the blog?").answers("In project_blog, there is 1 mission.\n  " + id + "  planned  Write a post")
}

func TestCodeWorksOutDates(t *testing.T) {
	t.Parallel()
	s := newShop(t, replies("count updated:7d\ncount state:done closed:\"February 2024\""))
	s.plan("Sell hats")
	s.ask(unread).prints("There is 1 mission last changed since 20", "There are no completed missions closed in February 2024.")

	_, rest, _ := strings.Cut(s.requests(1)[0].LastMessage(), "Today is ")
	today, err := time.Parse("Monday 2006-01-02.\nQuestion: "+unread, rest)
	if err != nil || time.Since(today).Abs() > 48*time.Hour {
		t.Errorf("today is %q: %v", rest, err)
	}
}

func TestLinksAndPartsOfListsReadPlainly(t *testing.T) {
	t.Parallel()
	s := newShop(t, replies("is SHOP-2 ready:true", "show SHOP-1 subtasks dependents", "list blocking:SHOP-4", "status ready", "list"))
	s.plan("Sell hats", "--ref", "SHOP-1")
	s.plan("Sell more hats", "--ref", "SHOP-2", "--after", "SHOP-1")
	s.plan("Knit hats", "--ref", "SHOP-3", "--parent", "SHOP-1")
	s.plan("Retire", "--ref", "SHOP-4", "--after", "SHOP-2")
	s.bury()
	s.ask("Can I start on SHOP-2?").answers("No: SHOP-2 is not ready. It waits for:\n  SHOP-1  planned  Sell hats")
	s.ask(unread).answers("SHOP-1  planned  Sell hats\n  Children:\n    SHOP-3  planned  Knit hats\n  Dependents:\n    SHOP-2  planned  Sell more hats")
	s.ask(unread).prints("There are 2 missions needed by SHOP-4 (planned: Retire).\n", "SHOP-1  planned", "SHOP-2  planned")
	s.ask(unread).prints("\n  and 27 more\n")
	s.ask(unread).prints("There are 34 missions. The first 10:\n")
}

func TestAPartOfAHistorySaysSo(t *testing.T) {
	t.Parallel()
	s := newShop(t, replies("history SHOP-1 limit:2"))
	s.plan("Sell hats", "--ref", "SHOP-1")
	s.Must("assync", "comment", "SHOP-1", "A remark")
	lacks(t, s.ask("What happened?").Stdout, "The latest")
	s.Must("assync", "comment", "SHOP-1", "One remark too many")
	s.ask("What happened?").prints("The latest 2 of the changes:", "One remark too many")
}

func TestAnAnswerHoldsWhatTheSharedFileHasGained(t *testing.T) {
	t.Parallel()
	s := newShop(t, replies("count"))
	s.plan("Sell hats")
	s.Must("assync", "sync")
	s.ask("How many?").answers("There is 1 mission.")

	// Someone with a ledger of their own adds to the file.
	otherHome := t.TempDir()
	for _, args := range [][]string{{"sync"}, {"mission", "create", "Sell caps"}, {"sync"}} {
		other := s.Command("assync", args...)
		other.Env = append(other.Env, "ASSYNC_HOME="+otherHome)
		if got := s.Start(other)(); got.Status != 0 {
			t.Fatalf("got %+v", got)
		}
	}
	s.ask("How many?").answers("There are 2 missions.")
}

func TestAnAnswerSaysWhenTheLedgerIsBehind(t *testing.T) {
	t.Parallel()
	s := newShop(t, replies("count", "count project:shop"))
	s.plan("Sell hats")
	s.Must("assync", "sync")
	shared := s.Must("git", "ls-files", "--others", "*ledger.jsonl")
	s.Write(shared, s.Must("cat", shared)+"\n{\"kind\":\"mission\",\"cut\n")
	s.ask("How many?").prints("There is 1 mission.\n\nUnsynced: ")
	s.ask("--no-model", "count state:open").prints("There is 1 open mission.\n\nUnsynced: ")
	s.ask("--brief").prints("\n\nUnsynced: ")
	s.Must("assync", "project", "register", t.TempDir(), "--id", "project_blog")
	s.ask("--project-id", "project_blog", "How many has the shop?").prints("there is 1 mission.\n\nUnsynced in project_shop: ")
}

func TestALedgerThatCannotBeReadIsAFailure(t *testing.T) {
	t.Parallel()
	s := newShop(t, replies("unknown"))
	files, _ := filepath.Glob(filepath.Join(s.Home, "assync", "*.db*"))
	for _, file := range files {
		if err := os.WriteFile(file, []byte(strings.Repeat("This is no database. ", 100)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s.ask("How many?").fails(3, "MCP_SERVER_FAILED", "cannot read its ledger")
	s.requests(0)
}
