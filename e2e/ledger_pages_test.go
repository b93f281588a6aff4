package e2e_test

import (
	"strings"
	"testing"

	"assync/internal/testkit"
)

func TestTheLedgerPageRunsFromTopToBottom(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.InitRepo()
	script := strings.Join(all("(?s)```sh\n(.*?)```", read(t, "docs/ledger.md")), "")
	contains(t, user.Must("sh", "-ec", script), "Send receipts", "Stripe", "Wrote backup.jsonl")
}

func TestTheListsPageShowsWhatIsPrinted(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Setenv("TZ=UTC")
	// The first example is a status, whose folder and commit are the reader's own.
	for _, example := range all("(?s)```console\n\\$ (.*?)```", read(t, "docs/lists.md"))[1:] {
		command, shown, _ := strings.Cut(example, "\n")
		if printed := user.Must("sh", "-c", command); strings.TrimSpace(printed) != strings.TrimSpace(shown) {
			t.Errorf("%s prints:\n%s", command, printed)
		}
	}
}
