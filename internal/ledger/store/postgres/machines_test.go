package postgres_test

import (
	"fmt"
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
			projects, err := tx.Projects()
			must(t, err)
			setting, err := tx.Setting(projectID, "file")
			kept = projects[0].ChangedHead + "," + setting
			return err
		}))
		return kept
	}
	_, err := here.Register(t.Context(), ops.Registration{Path: t.TempDir(), ID: projectID})
	must(t, err)
	must(t, here.Store.Update(t.Context(), func(tx store.Tx) error {
		must(t, tx.MarkHead(projectID, "abc"))
		return tx.SetSetting(projectID, "file", "mine")
	}))
	before := local(here) + " " + local(there)
	createMission(t, there, "Later")
	if got := before + " " + local(here); got != "abc,mine , ,mine" {
		t.Errorf("the machines kept %q", got)
	}
}

func TestMovingInAndOutKeepsEverything(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.InitRepo()
	// There are more records and events than one page holds, and text that a server might mangle.
	lines := user.Must("assync", "--demo", "export") + "\n"
	for i := range 1100 {
		lines += fmt.Sprintf(`{"kind":"mission","ref":"r%d","title":"a\\b \"{x}\" 'é' 日本 NULL","labels":["x\\y","{\"a\"}","NULL"]}`+"\n", i)
	}
	user.Must("assync", "import", user.Write("start.jsonl", lines))
	user.Must("assync", "comment", "mission_a05be318", "Still waiting")
	user.Must("assync", "redact", "mission_a05be318", "note")
	backup := user.Must("assync", "export", "--all")

	for _, place := range [][]string{
		{"ASSYNC_DATABASE_URL=" + emptyDatabase(t, pgtest.Shared(t)).url},
		{"ASSYNC_DATABASE_URL=", "ASSYNC_HOME=" + t.TempDir()},
	} {
		user.Setenv(place...)
		user.Must("assync", "import", user.Write("backup.jsonl", backup+"\n"))
		if again := user.Must("assync", "export", "--all"); again != backup {
			t.Fatalf("with %s the backup has %d lines that differ from the %d before", place[0][:19], strings.Count(again, "\n"), strings.Count(backup, "\n"))
		}
		has(t, user.Must("assync", "mission", "list", "--label", `x\y`, "--label", "NULL", "--json"), `"total": 1100`)
	}
}

func TestAReaderSeesNewProjectsDespiteItsGuess(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	reader, writer := service(t, tm.url, "reader"), service(t, tm.url, "writer")
	_, err := writer.Register(t.Context(), ops.Registration{Path: t.TempDir(), ID: "project_b"})
	must(t, err)
	_, err = reader.Status(t.Context(), "project_b")
	must(t, err)

	createMission(t, writer, "Work")
	status, err := reader.Status(t.Context(), projectID)
	must(t, err)
	if status.LastChange.IsZero() || status.Counts.Missions[ledger.Planned] != 1 {
		t.Errorf("the status is out of date: %+v", status)
	}
}

func TestRoundTrips(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	link := pgtest.NewLink(t, tm.server.Address, 0)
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
		"list":   {1, list(ops.Query{Ready: true, Assignee: "none"})},
		"text":   {1, list(ops.Query{Text: "zeppelin"})},
		"about":  {2, list(ops.Query{About: "Where is the zepplein?"})},
		"show":   {2, func(s ops.Service) error { _, err := s.Show(ctx, ledger.Mission, id); return err }},
		"status": {2, func(s ops.Service) error { _, err := s.Status(ctx, ""); return err }},
	} {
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
