package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	fake "assync/internal/testkit/fakemodel"
)

// newShop is a scene with our own server, in the repository of project_shop.
func newShop(t *testing.T, script fake.Script) *scene {
	t.Helper()
	s := newScene(t, script)
	s.Setenv("ASSYNC_MCP_COMMAND=")
	s.InitRepo()
	s.Must("assync", "project", "register", ".", "--id", "project_shop")
	return s
}

// plan creates a mission, and returns its id.
func (s *scene) plan(title string, flags ...string) string {
	s.t.Helper()
	return gjson.Get(s.Must("assync", append([]string{"mission", "create", "--json", title}, flags...)...), "id").Str
}

// bury adds more missions than the first request lists, all newer than those before.
func (s *scene) bury() {
	s.t.Helper()
	for i := range 9 {
		s.plan(fmt.Sprint("Routine chore ", i))
	}
}

func (s *scene) lastLedger() string {
	requests := s.model.Requests()
	return requests[len(requests)-1].Ledger()
}

func showOf(id string, fields ...string) string {
	return `{"op":"show","id":"` + id + `","fields":["` + strings.Join(fields, `","`) + `"]}`
}

func TestTheFirstRequestHoldsTheRecordThatIsAskedAbout(t *testing.T) {
	t.Parallel()
	s := newShop(t, says("Fine."))
	id := s.plan("Reorder the kanban columns", "--ref", "SHOP-63", "--goal", "Cards follow the mouse")
	s.bury()
	const title, goal = "Reorder the kanban columns", "Goal: Cards follow the mouse"

	s.ask("How is the weather?").answers("Fine.")
	lacks(t, s.lastLedger(), id)
	for question, want := range map[string]string{
		"What is " + id[:len(id)-2] + " about?": goal,
		"What happened with shop-63?":           goal,
		"Where is the kanban work?":             title,
		"Is the kanbna done?":                   title,
		"Does anything use the mouse?":          "Snippet: Cards follow the mouse",
	} {
		s.ask(question).answers("Fine.")
		if got := s.lastLedger(); !strings.Contains(got, id) || !strings.Contains(got, want) {
			t.Errorf("%s was given no %q in:\n%s", question, want, got)
		}
	}
}

func TestAShortIDNeedsNoPrefix(t *testing.T) {
	t.Parallel()
	s := newScene(t, says("Fine."))
	s.ask("--server", demoServer, "What is 7f3a about?").answers("Fine.")
	contains(t, s.lastLedger(), "Goal: No id, commit or state is printed")
}

func TestAFollowUpKeepsItsSubject(t *testing.T) {
	t.Parallel()
	s := newShop(t, chooses(showOf("SHOP-63", "state"), ""))
	s.plan("Reorder the kanban columns", "--ref", "SHOP-63", "--assignee", "gemini")
	s.bury()
	chat := s.Command("assync", "chat")
	chat.Stdin = strings.NewReader("Is the kanban done?\nand who has it?\n")
	contains(t, s.start(chat)().Stdout, "Reorder the kanban columns")
	contains(t, s.requests(2)[1].Ledger(), "Assignee: gemini")
}

func TestARefIsThatOfTheProjectAskedAbout(t *testing.T) {
	t.Parallel()
	s := newShop(t, chooses(showOf("gh#12", "title"), ""))
	s.Must("assync", "project", "register", t.TempDir(), "--id", "project_blog")
	shops := s.plan("Sell hats", "--ref", "gh#12") + "  planned  gh#12  Sell hats"
	blogs := s.plan("Write a post", "--ref", "gh#12", "--project-id", "project_blog") + "  planned  gh#12  Write a post"

	s.ask("What is gh#12?").answers(shops)
	s.ask("--project-id", "project_blog", "What is gh#12?").answers(blogs)
	report := gjson.Parse(s.ask("--json", "--project-id", "project_shop", "What is gh#12 in project_blog?").Stdout)
	if report.Get("answer").Str != blogs || report.Get("project_id").Str != "project_blog" {
		t.Errorf("got %s", report.Raw)
	}
}

func TestRecordsOfOtherProjectsSayWhoseTheyAre(t *testing.T) {
	t.Parallel()
	var facts atomic.Pointer[string]
	s := newShop(t, func(fake.Request) fake.Reply { return fake.Say(`{"facts":[` + *facts.Load() + `]}`) })
	s.Must("assync", "project", "register", t.TempDir(), "--id", "project_blog")
	id := s.plan("Write a post", "--project-id", "project_blog")

	facts.Store(new(showOf(id, "title")))
	s.ask("What is " + id + "?").answers(id + "  planned  Write a post\n  Project: project_blog")
	facts.Store(new(`{"op":"status","fields":["ready"],"filters":[{"name":"all","value":"true"}]}`))
	s.ask("What can start anywhere?").prints("project_blog (blog)\nReady:\n  "+id, "project_shop (shop)\nReady: none")
}

func TestCodeWorksOutDates(t *testing.T) {
	t.Parallel()
	s := newShop(t, chooses(countOf("mission", "during=7d")+","+countOf("mission", "state=done", "during=February 2024"), ""))
	s.plan("Sell hats")
	got := s.ask("What changed?")
	got.prints("There is 1 mission changed on or after 20", "There are no completed missions closed from 2024-02-01 to 2024-02-29.")

	_, rest, _ := strings.Cut(s.requests(1)[0].LastMessage(), "Today is ")
	today, err := time.Parse("Monday 2006-01-02.\nQuestion: What changed?", rest)
	if err != nil || time.Since(today).Abs() > 48*time.Hour {
		t.Errorf("today is %q: %v", rest, err)
	}
}

func TestLinksAndPartsOfListsReadPlainly(t *testing.T) {
	t.Parallel()
	s := newShop(t, chooses(showOf("SHOP-2")+","+showOf("SHOP-1", "subtasks")+`,{"op":"status","fields":["ready"]}`, ""))
	first := s.plan("Sell hats", "--ref", "SHOP-1")
	s.plan("Sell more hats", "--ref", "SHOP-2", "--after", first)
	s.plan("Knit hats", "--parent", first)
	s.bury()
	got := s.ask("What now?")
	got.prints("Depends on:", "Sell more hats (relation dependent)", "Knit hats (relation child)", "\n  and 6 more\n")
	lacks(t, got.Stdout, "Waits for", "More ready")
}

func TestAPartOfAHistorySaysSo(t *testing.T) {
	t.Parallel()
	s := newShop(t, chooses(showOf("SHOP-1", "history"), ""))
	s.plan("Sell hats", "--ref", "SHOP-1")
	for i := range 9 {
		s.Must("assync", "comment", "SHOP-1", fmt.Sprint("Remark ", i))
	}
	lacks(t, s.ask("What happened?").Stdout, "and more")
	s.Must("assync", "comment", "SHOP-1", "One remark too many")
	s.ask("What happened?").prints("\n    and more\n")
}

func TestAnAnswerHoldsWhatTheSharedFileHasGained(t *testing.T) {
	t.Parallel()
	s := newShop(t, chooses(countOf("mission"), ""))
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

func TestALedgerThatCannotBeReadIsAFailure(t *testing.T) {
	t.Parallel()
	s := newShop(t, chooses(`{"op":"unknown"}`, ""))
	files, _ := filepath.Glob(filepath.Join(s.Home, "assync", "*.db*"))
	for _, file := range files {
		if err := os.WriteFile(file, []byte(strings.Repeat("This is no database. ", 100)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s.ask("How many?").fails(3, "MCP_SERVER_FAILED", "cannot read its ledger")
	s.requests(0)
}
