package commands_test

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assync/internal/ledger"
	"assync/internal/testkit"
)

// writeLines makes a file of missions, handoffs and decisions in all their states.
func writeLines(b *testing.B, records int) string {
	b.Helper()
	file, err := os.Create(filepath.Join(b.TempDir(), "lines.jsonl"))
	must(b, err)
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, `{"kind":"project","id":"project_bench"}`)
	for i := range records {
		kind := ledger.Kinds()[i%3]
		fields := map[ledger.Kind]string{
			ledger.Mission:  `"title":"Piece of work %d","goal":"` + strings.Repeat("Some words. ", 10) + `"`,
			ledger.Handoff:  `"mission_id":"mission_0","from":"author","to":"reviewer","remaining":["Step %d"]`,
			ledger.Decision: `"mission_id":"mission_0","question":"Choice %d?","options":["Yes","No"]`,
		}[kind]
		fmt.Fprintf(out, `{"kind":%q,"id":"%[1]s_%d","state":%q,%s}`+"\n", kind, i, kind.States()[i/3%len(kind.States())], fmt.Sprintf(fields, i))
	}
	must(b, out.Flush())
	must(b, file.Close())
	return file.Name()
}

func filledUser(b *testing.B, records int) *testkit.User {
	b.Helper()
	user := testkit.NewUser(b)
	user.InitRepo()
	user.Must("assync", "project", "register", ".", "--id", "project_bench")
	user.Must("assync", "import", writeLines(b, records))
	return user
}

// BenchmarkOperations times each read, and a write, as a tool call on a running
// server and as a whole command.
func BenchmarkOperations(b *testing.B) {
	operations := []struct{ tool, arguments, command string }{
		{"status_show", `{}`, "status"},
		{"mission_list", `{}`, "mission list"},
		{"mission_show", `{"id":"mission_0"}`, "mission show mission_0"},
		{"execution_handoff_list", `{}`, "handoff list"},
		{"execution_handoff_show", `{"id":"handoff_1"}`, "handoff show handoff_1"},
		{"decision_list", `{}`, "decision list"},
		{"decision_show", `{"id":"decision_2"}`, "decision show decision_2"},
		{"mission_list", `{"text":"work 33"}`, "mission list --text 33"},
		{"mission_create", `{"title":"More #"}`, "mission create More"},
	}
	for _, records := range []int{100, 100_000} {
		user := filledUser(b, records)
		b.Run(fmt.Sprint(records, "/server-start"), func(b *testing.B) {
			for b.Loop() {
				session := connect(b, user)
				_, err := try(b.Context(), session, "assync_project_list", "{}")
				must(b, err)
				must(b, session.Close())
			}
		})
		session := connect(b, user)
		for _, op := range operations {
			b.Run(fmt.Sprint(records, "/mcp/", op.command), func(b *testing.B) {
				for b.Loop() {
					// The same create twice would be taken for a retry.
					_, err := try(b.Context(), session, "assync_"+op.tool, strings.Replace(op.arguments, "#", rand.Text(), 1))
					must(b, err)
				}
			})
			b.Run(fmt.Sprint(records, "/cli/", op.command), func(b *testing.B) {
				for b.Loop() {
					user.Must("assync", strings.Fields(op.command)...)
				}
			})
		}
	}
}

// BenchmarkExchange times import into an empty ledger, and export.
func BenchmarkExchange(b *testing.B) {
	for _, records := range []int{10_000, 100_000} {
		file, user, homes := writeLines(b, records), testkit.NewUser(b), b.TempDir()
		for _, args := range [][]string{{"import", file}, {"export", "--all"}} {
			b.Run(fmt.Sprint(records, "/", args[0]), func(b *testing.B) {
				for b.Loop() {
					if args[0] == "import" {
						user.Setenv("ASSYNC_HOME=" + filepath.Join(homes, rand.Text()))
					}
					must(b, user.Command("assync", args...).Run())
				}
			})
		}
	}
}
