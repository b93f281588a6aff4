package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"assync/internal/testkit"
)

func TestGettingStarted(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.InitRepo()
	start := section(t, "docs/ledger.md", "Start")
	shown := all("(?s)\n\n```\n(.*?)```", start)[0]
	if printed := user.Must("sh", "-ec", blocks("sh", start)[0]); !strings.HasSuffix(printed, strings.TrimSpace(shown)) {
		t.Errorf("the first steps print:\n%s", printed)
	}
}

func TestTheLedgerPageRunsFromTopToBottom(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.InitRepo()
	script := strings.Join(blocks("sh", read(t, "docs/ledger.md")), "")
	contains(t, user.Must("sh", "-ec", script), "Send receipts", "Stripe", "-Werror", "Wrote backup.jsonl")
}

func TestThePagesShowWhatIsPrinted(t *testing.T) {
	t.Parallel()
	for _, page := range []string{"docs/questions.md", "docs/ledger.md", "docs/troubleshooting.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			user := testkit.NewUser(t)
			user.Setenv("TZ=UTC", "ASSYNC_MCP_COMMAND=assync --demo mcp")
			examples := strings.Split("\n"+strings.Join(blocks("console", read(t, page)), ""), "\n$ ")[1:]
			if len(examples) == 0 {
				t.Fatal("the page has no examples")
			}
			for _, example := range examples {
				command, shown, _ := strings.Cut(example, "\n")
				// An example may show a failure, so its output alone decides.
				printed, _ := user.Command("sh", "-c", command).CombinedOutput()
				if strings.TrimSpace(string(printed)) != strings.TrimSpace(shown) {
					t.Errorf("%s prints:\n%s", command, printed)
				}
			}
		})
	}
}

// The README asks a public backlog. This one has the facts that its answers give.
func TestTheReadmeShowsWhatIsPrintedWithNoSetUp(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.InitRepo()
	user.Setenv("TZ=UTC")
	const task = "---\nid: BACK-%d\ntitle: %s\nstatus: Done\nassignee: [claude]\ncreated_date: 2025-07-01\nupdated_date: %s\n---\n"
	user.Write("backlog/tasks/back-116.md", fmt.Sprintf(task, 116, "Add dark mode toggle to web UI", "2025-07-12"))
	for number := range 71 {
		user.Write(fmt.Sprintf("backlog/tasks/back-%d.md", number+1), fmt.Sprintf(task, number+1, "Other work", "2026-07-12"))
	}
	page := read(t, "README.md")
	for _, example := range strings.Split("\n"+blocks("console", page)[0], "\n$ ")[1:] {
		command, shown, _ := strings.Cut(example, "\n")
		if printed := user.Must("sh", "-c", command); printed != strings.TrimSpace(shown) {
			t.Errorf("%s prints:\n%s", command, printed)
		}
	}
	for _, target := range all(`(?m)^make (\w+)`, page) {
		user.Must("make", "--dry-run", "-C", testkit.Root(), target)
	}
}
