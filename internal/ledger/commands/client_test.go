//nolint:staticcheck // Roots are deprecated, but clients still send them.
package commands_test

import (
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

func TestTheServerFollowsTheClientToAWorktree(t *testing.T) {
	for _, protocol := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			user := sampleUser(t)
			worktree := filepath.Join(user.Home, "pay here")
			user.Must("git", "worktree", "add", "-b", "feat/pay", worktree)
			client := mcp.NewClient(&mcp.Implementation{Name: "codex-mcp-client"}, nil)
			addRoot := func(folder string) {
				client.AddRoots(&mcp.Root{URI: (&url.URL{Scheme: "file", Path: folder}).String()})
			}
			session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: user.Command("assync", "mcp")},
				&mcp.ClientSessionOptions{ProtocolVersion: protocol})
			must(t, err)
			defer session.Close()
			handOff := func(to string) string {
				receipt, err := try(t.Context(), session, "assync_execution_handoff_create", `{"mission_id":"mission_7f3a91c2","to":"`+to+`"}`)
				must(t, err)
				return gjson.Get(user.Must("assync", "handoff", "show", "--json", gjson.Get(receipt, "id").Str), "[from,branch]").Raw
			}

			addRoot(t.TempDir()) // A root that has nothing to do with the project is passed over.
			if got := handOff("first"); got != `["codex","main"]` {
				t.Errorf("before the move, the handoff has %s", got)
			}
			addRoot(worktree)
			if got := handOff("second"); got != `["codex","feat/pay"]` {
				t.Errorf("after the move, the handoff has %s", got)
			}
		})
	}
}

func TestAMissingLedgerIsNamed(t *testing.T) {
	needFile(t)
	t.Parallel()
	user := sampleUser(t)
	user.Setenv("ASSYNC_HOME=", "XDG_DATA_HOME="+user.Home+"/elsewhere") // as when a client hides the variable
	_, err := try(t.Context(), connect(t, user), "assync_status_show", "{}")
	if want := filepath.Join("elsewhere", "assync", "ledger.db"); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want it to name %s", err, want)
	}
}
