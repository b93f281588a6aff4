package postgres_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/testkit"
	"assync/internal/testkit/pgtest"
)

func TestEachMachineHasItsOwnFolderAndGitState(t *testing.T) {
	t.Parallel()
	tm := emptyDatabase(t, pgtest.Shared(t))
	first, second := member(t, tm.url), member(t, tm.url)
	first.InitRepo()
	first.Must("assync", "project", "register", ".", "--id", projectID)
	first.Must("assync", "mission", "create", "Work")
	has(t, second.Must("assync", "status", "--json"), "no folder")

	second.Must("git", "clone", "--quiet", first.Dir, ".")
	second.Must("git", "switch", "--quiet", "--create", "side")
	second.Setenv("ASSYNC_PROJECT_ID=")
	has(t, second.Must("assync", "project", "register", "."), projectID)
	for branch, user := range map[string]*testkit.User{"main": first, "side": second} {
		has(t, user.Must("assync", "status"), user.Dir, branch)
	}
}

func TestAMarkedHeadLapsesWhenAnotherMachineWrites(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	here, there := service(t, tm.url, "here"), service(t, tm.url, "there")
	// local is what a machine keeps for itself.
	local := func(s ops.Service) (kept string) {
		must(t, s.Store.View(t.Context(), func(tx store.Tx) error {
			kept = tx.Projects()[0].ChangedHead + "," + tx.Setting(projectID, "file")
			return nil
		}))
		return kept
	}
	_, err := here.Register(t.Context(), ops.Registration{Path: t.TempDir(), ID: projectID})
	must(t, err)
	must(t, here.Store.Update(t.Context(), func(tx store.Tx) error {
		tx.MarkHead(projectID, "abc")
		tx.SetSetting(projectID, "file", "mine")
		return nil
	}))
	before := local(here) + " " + local(there)
	createMission(t, there, "Later")
	if got := before + " " + local(here); got != "abc,mine , ,mine" {
		t.Errorf("the machines kept %q", got)
	}
}

func backlogSize() int { return testkit.Size(220, 1100) }

// backlog has more records than one page holds, links that point both ways, and
// text that a server might mangle. Every third mission is done, from this one on.
func backlog(firstDone int) string {
	var lines strings.Builder
	for i := range backlogSize() {
		state, links := "planned", ""
		if i%3 == firstDone {
			state = "completed"
		}
		if i%(backlogSize()/22) == 5 {
			links = fmt.Sprintf(`"depends_on":["r%d","r%d"],"parent_id":"r0",`, i-3, i+3)
		}
		fmt.Fprintf(&lines, `{"kind":"mission","ref":"r%d","state":%q,%s"title":"a\\b \"{x}\" 'é' 日本","labels":["x\\y","{\"a\"}","NULL"]}`+"\n", i, state, links)
	}
	return lines.String()
}

func TestMovingInAndOutKeepsEverything(t *testing.T) {
	t.Parallel()
	tm := emptyDatabase(t, pgtest.Shared(t))
	user := testkit.NewUser(t)
	user.InitRepo()
	user.Must("assync", "import", user.Write("start.jsonl", user.Must("assync", "--demo", "export")+"\n"))
	user.Must("assync", "import", user.Write("backlog.jsonl", backlog(0)))
	user.Must("assync", "comment", "mission_a05be318", "Still waiting")
	user.Must("assync", "redact", "mission_a05be318", "note")
	backup := user.Must("assync", "export", "--all")

	for _, place := range [][]string{{"ASSYNC_DATABASE_URL=" + tm.url}, {"ASSYNC_DATABASE_URL=", "ASSYNC_HOME=" + t.TempDir()}} {
		user.Setenv(place...)
		user.Must("assync", "import", user.Write("backup.jsonl", backup+"\n"))
		if again := user.Must("assync", "export", "--all"); again != backup {
			t.Fatalf("with %s the backup differs: it has %d bytes, and had %d", place, len(again), len(backup))
		}
		has(t, user.Must("assync", "mission", "list", "--label", `x\y`, "--label", "NULL", "--json"), fmt.Sprint(`"total": `, backlogSize()))
	}
}

func TestBulkWorkTakesFewRoundTripsAndAgreesWithSQLite(t *testing.T) {
	t.Parallel()
	tm := emptyDatabase(t, pgtest.Shared(t))
	link := pgtest.NewLink(t, tm.server.Address, 0)
	onFile, onServer := member(t, ""), member(t, tm.through(link.Address))
	// The dates and the order of a list depend on the moment of the import.
	refs := func(user *testkit.User, filter string) []string {
		list := user.Must("assync", "mission", "list", filter, "--limit=2000", "--json")
		return slices.Sorted(slices.Values(regexp.MustCompile(`"(ref|total)": .*`).FindAllString(list, -1)))
	}
	for _, user := range []*testkit.User{onFile, onServer} {
		user.Must("assync", "project", "register", ".", "--id", projectID)
		// Records may name their project or leave it out.
		named := strings.ReplaceAll(backlog(0), `{"kind":"mission",`, `{"kind":"mission","project_id":"`+projectID+`",`)
		for _, lines := range []string{named, backlog(2), backlog(2)} {
			user.Must("assync", "import", user.Write("backlog.jsonl", lines))
		}
		user.Must("assync", "export", "--all")
	}
	if trips := link.RoundTrips.Load(); trips > 200 {
		t.Errorf("three imports and an export of %d records took %d round trips", backlogSize(), trips)
	}
	for _, filter := range []string{"--ready", "--state=completed", "--parent=r0", "--text=日本"} {
		if want, got := refs(onFile, filter), refs(onServer, filter); len(want) < 20 || !slices.Equal(got, want) {
			t.Errorf("%s lists %d on the server, and %d on SQLite", filter, len(got), len(want))
		}
	}
}

func TestAReaderSeesWhatAnotherMachineWrote(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	reader, writer := service(t, tm.url, "reader"), service(t, tm.url, "writer")
	_, err := writer.Register(t.Context(), ops.Registration{Path: t.TempDir(), ID: "project_b"})
	must(t, err)
	_, err = reader.Status(t.Context(), "project_b", ops.StatusOptions{})
	must(t, err)

	createMission(t, writer, "Work")
	status, err := reader.Status(t.Context(), projectID, ops.StatusOptions{})
	must(t, err)
	if status.LastChange.IsZero() || status.Counts.Missions[ledger.Planned] != 1 {
		t.Errorf("the status is out of date: %+v", status)
	}
}

func TestRoundTrips(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	id := createMission(t, service(t, tm.url, "writer"), "Ship the zeppelin")
	ctx := t.Context()
	list := func(q ops.Query) func(ops.Service) error {
		q.Kind, q.Limit = ledger.Mission, 10
		return func(s ops.Service) error {
			page, err := s.List(ctx, q)
			if err == nil && len(page.Items) != 1 {
				err = fmt.Errorf("the list has %d items", len(page.Items))
			}
			return err
		}
	}
	for name, c := range map[string]struct {
		trips int64
		run   func(ops.Service) error
	}{
		"list":   {2, list(ops.Query{Ready: true, Assignee: "none"})},
		"text":   {2, list(ops.Query{Text: "zeppelin"})},
		"about":  {3, list(ops.Query{About: "Where is the zeppeiln?"})},
		"show":   {3, func(s ops.Service) error { _, err := s.Show(ctx, ledger.Mission, id, false); return err }},
		"status": {2, func(s ops.Service) error { _, err := s.Status(ctx, "", ops.StatusOptions{}); return err }},
	} {
		// On a shared link, the close of an earlier case's idle connection would count too.
		link := pgtest.NewLink(t, tm.server.Address, 0)
		// One connection, and a use of it first, so that only the operation is counted.
		s := service(t, tm.through(link.Address)+"?pool_max_conns=1", name)
		settle := func() int64 {
			must(t, s.Store.Update(ctx, func(store.Tx) error { return nil }))
			return link.RoundTrips.Load()
		}
		start := settle()
		must(t, c.run(s))
		// Nobody waits for the end of a read, and settle takes two.
		if trips := settle() - start - 3; trips != c.trips {
			t.Errorf("%s takes %d round trips, want %d", name, trips, c.trips)
		}
	}
}
