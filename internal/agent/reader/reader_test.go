package reader_test

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"assync/internal/agent/adapter"
	"assync/internal/agent/config"
	"assync/internal/agent/reader"
	"assync/internal/agentrun"
	"assync/internal/query"
	"assync/internal/testkit"
	"assync/internal/toolfilter/mcpproc"
)

const backlog = `{"id":"SHOP-1","title":"Add a dark mode toggle","status":"closed","issue_type":"feature","assignee":"kim-lee","labels":["web","high-priority","display"]}
{"id":"SHOP-2","title":"Fix the cart's count of items","status":"open","issue_type":"bug","assignee":"codex","labels":["codex","state"]}
{"id":"SHOP-3","title":"Export orders as CSV","status":"open","issue_type":"task"}
{"id":"SHOP-4","title":"Export orders as JSON","status":"open","issue_type":"task","dependencies":[{"depends_on_id":"SHOP-3","type":"parent-child"}]}
{"id":"shop-xyz","title":"Support a due date","status":"open","issue_type":"task"}
`

// newReader reads questions against the real server, on a Wednesday in July 2026.
func newReader(tb testing.TB) func(question string) reader.Reading {
	tb.Helper()
	user := testkit.NewUser(tb)
	user.InitRepo()
	user.Write(".beads/issues.jsonl", backlog)
	user.Must("assync", "--project-id", "project_shop", "init")
	server := []string{"env", "ASSYNC_HOME=" + filepath.Join(user.Home, "assync"), filepath.Join(testkit.Bin(tb), "assync"), "mcp"}
	settings, err := config.Load(config.Flags{NoModel: true, ProjectID: "project_shop", BaseURL: "http://127.0.0.1:1/v1"})
	if err != nil {
		tb.Fatal(err)
	}
	settings.Server = mcpproc.Command{Args: server}
	agent := agentrun.New(settings)
	tb.Cleanup(agent.Close)
	return func(question string) (reading reader.Reading) {
		if err := agent.Browse(context.Background(), func(ctx context.Context, server *adapter.Server) error {
			reading = reader.Read(ctx, server, question, time.Date(2026, 7, 15, 9, 0, 0, 0, time.Local))
			return server.Err()
		}); err != nil {
			panic(err) // A fuzz target may not call the methods of its testing.F.
		}
		return reading
	}
}

func draftOf(reading reader.Reading) string {
	var lines []string
	for _, q := range reading.Draft {
		lines = append(lines, q.String())
	}
	return strings.Join(lines, "; ")
}

func TestDrafts(t *testing.T) {
	t.Parallel()
	read := newReader(t)
	for question, want := range map[string]string{
		"Where does this project stand?":                 "status",
		"What is blocked on me?":                         "status mine",
		"What changed in June?":                          "history on:2026-06",
		"who's got shop-2":                               "show SHOP-2 assignee",
		"When was shop-xyz filed?":                       "show shop-xyz created",
		"Wann wurde SHOP-1 abgeschlossen?":               "show SHOP-1 closed",
		"What does SHOP-2 depend on?":                    "show SHOP-2 dependencies",
		"What depends on SHOP-2, directly or not?":       "list blocked-by:SHOP-2",
		"Does SHOP-2 block SHOP-3?":                      "is SHOP-2 blocking:SHOP-3",
		"SHOP-1 shipped already, right?":                 "is SHOP-1 state:completed",
		"Can I start on SHOP-3?":                         "is SHOP-3 ready:true",
		"Who worked on the dark mode togle?":             "show SHOP-1 assignee",
		"did due date support ever land?":                "is shop-xyz state:completed",
		"Why did we add dark mode?":                      "quote SHOP-1",
		"What is Kim working on?":                        "list assignee:kim-lee state:active",
		"open bugs that aren't codex's":                  "list state:open label:bug -assignee:codex",
		"tickets tagged codex or state":                  "list missions label:codex,state",
		"high priority tasks that are not done":          "list missions priority:high state:open",
		"open tasks with no priority":                    "list missions state:open priority:none",
		"How many bugs were craeted in Q1?":              "count label:bug created:2026-01-01..2026-03-31",
		"features finished between 3 May and 2 Jun 2025": "list label:feature state:completed closed:2025-05-03..2025-06-02",
		"how many were closed before March 2026":         "count state:closed closed:..2026-02-28",
		"Who has the most open bugs?":                    "count state:open label:bug by:assignee",
		"How many bugs and features are open?":           "count label:bug,feature state:open",
		"What did we close last May?":                    "list state:closed closed:2026-05",
		"How many tasks closed by May 2026?":             "count missions state:closed closed:..2026-05-31",
		"Unassign codex from SHOP-2":                     "change SHOP-2",
		"Move SHOP-2 from codex to kim":                  "change SHOP-2",
		"What is blocked in project_elsewhere?":          "list project:project_elsewhere state:blocked",
		"When was mission_0000 completed?":               "show mission_0000 closed",
		"How many tasks are open in SHOP-3?":             "count missions state:open parent:SHOP-3",
		"bugs vs features":                               "count label:bug; count label:feature",
		"how many open and how many closed":              "count state:open; count state:closed",
		"the last three tasks we finished":               "list missions state:completed sort:last-closed limit:3",
		"what's been open the longest":                   "list state:open sort:oldest limit:1",
		"Any open bugs?":                                 "is missions state:open label:bug",
		"Are all the bugs fixed?":                        "list label:bug state:open",
		"assign SHOP-3 to codex":                         "change SHOP-3 assignee:codex",
	} {
		if reading := read(question); draftOf(reading) != want {
			t.Errorf("%q gives %q, want %q; left over: %v", question, draftOf(reading), want, reading.Left)
		}
	}
}

// Each of these would get a wrong answer if the word beside it were ignored.
func TestAWordThatIsNotAccountedForMeansNoDraft(t *testing.T) {
	t.Parallel()
	read := newReader(t)
	for question, word := range map[string]string{
		"How many customers have open bugs?":                "customers",
		"open tasks about dark mode":                        "dark",
		"How many hours went into SHOP-1?":                  "hours",
		"Is the export of orders done?":                     "export",
		"status of the Salesforce export":                   "salesforce",
		"tasks created by codex in May":                     "created by",
		"split the bugs by priority for me":                 "for me",
		"bugs with priority > 2":                            ">",
		"bugs or open tasks":                                "bugs",
		"Isn't SHOP-1 done?":                                "not",
		"Which task did we finish first?":                   "first",
		"tasks not created in May":                          "not",
		"Which bugs are open, and who has them?":            "who",
		"Which mission does the pending handoff belong to?": "mission",
		"open display tasks":                                "display",
		"tasks created in 2025 and closed in 2026":          "2025",
		"tasks that are not done or cancelled":              "not",
		"bugs not closed in July":                           "not",
		"open tasks besides codex and kim":                  "besides",
		"How many tasks were started in July?":              "started",
		"Was SHOP-1 ever blocked?":                          "blocked",
		"Should we fix SHOP-2?":                             "fix",
		"How many labels are there?":                        "labels",
		"Is the dark mode picker done?":                     "picker",
		"Summarise the open work":                           "summarise",
	} {
		if reading := read(question); len(reading.Draft) > 0 || !slices.Contains(reading.Left, word) {
			t.Errorf("%q gives %q, and leaves %q; want no draft, for %q", question, draftOf(reading), reading.Left, word)
		}
	}
}

func FuzzRead(f *testing.F) {
	read := newReader(f)
	for _, seed := range []string{"not not", "31 February 2026 to", "of 3 of", "SHOP-1 SHOP-2 why?", "no", "since", "İ-ǅ 1st é", "vs"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, question string) {
		for _, q := range read(strings.ToValidUTF8(question, "")).Draft {
			if _, err := query.Parse(q.String(), time.Now()); err != nil {
				t.Errorf("%q gives the draft %s: %v", question, q, err)
			}
		}
	})
}
