package postgres_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
	"assync/internal/testkit/pgtest"
)

func TestARunningServerOutlivesARestart(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Own(t))
	user := member(t, tm.url)
	running := connect(t, user)
	create := func() error {
		_, err := running.call(t.Context(), "mission_create", `{"title":"`+rand.Text()+`"}`)
		return err
	}
	must(t, create())
	// Its connections are now dead, which the next call must not notice.
	tm.server.Kill()
	must(t, tm.server.Start())
	must(t, create())

	tm.server.Kill()
	if err := create(); err == nil || !strings.Contains(err.Error(), "LEDGER_UNAVAILABLE") {
		t.Errorf("with the database down, a write gave %v", err)
	}
	fails(t, user.Run("assync", "project", "register", "."), ledger.Unavailable, tm.server.Address, "Nothing was changed")
	if paths.Exists(filepath.Join(user.Home, "assync", "ledger.db")) {
		t.Error("it fell back to the file")
	}
	must(t, tm.server.Start())
	must(t, create())
	has(t, user.Must("assync", "mission", "list", "--json"), `"total": 3`)
}

func TestASilentServerIsGivenUpOn(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	link := pgtest.NewLink(t, tm.server.Address, 0)
	connected := service(t, tm.through(link.Address), "connected")
	link.Silent.Store(true)
	user := member(t, tm.through(link.Address))
	wait := user.Start(user.Command("assync", "status"))
	if _, err := connected.Status(t.Context(), "", ops.StatusOptions{}); !fault.Is(err, ledger.Unavailable) {
		t.Errorf("on an open connection, status gave %v", err)
	}
	fails(t, wait(), ledger.Unavailable, "did not answer")
	link.Silent.Store(false)
	createMission(t, connected, "After")
}

func TestAWriteWhoseAnswerIsLostSaysSo(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	link := pgtest.NewLink(t, tm.server.Address, 0)
	link.CutAtCommit.Store(true)
	user := member(t, tm.through(link.Address))
	fails(t, user.Run("assync", "mission", "create", "Work"), ledger.OutcomeUnknown, "may or may not")
	// It was saved, and was not sent again.
	has(t, user.Must("assync", "mission", "list", "--json"), `"total": 1`)
}

func TestAWriteCutShortSavesNothing(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	err := service(t, tm.url, "writer").Write(t.Context(), func(w *ops.Write) error {
		w.PutProject(ledger.Project{ID: "project_b", Name: "b"})
		w.Projects()
		must(t, w.Err())
		pgtest.Exec(t, tm.url, `SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
			WHERE datname = current_database() AND application_name = 'assync'`)
		_, err := w.Get("mission_a") // That it finds nothing must not hide the cause.
		return err
	})
	if projects := pgtest.Exec(t, tm.url, "SELECT count(*) FROM assync.projects"); !fault.Is(err, ledger.Unavailable) || projects != "1" {
		t.Errorf("there are %s projects, and the error is %v", projects, err)
	}
}

func TestALongWriteDelaysOtherWritersAndNoReader(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	user := member(t, tm.url)
	waiting := func() string {
		return pgtest.Exec(t, tm.url, `SELECT query_start FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'`)
	}
	create := user.Command("assync", "mission", "create", "Waits")
	must(t, service(t, tm.url, "importer").Store.Update(t.Context(), func(store.Tx) error {
		must(t, create.Start())
		eventually(t, "the writer waits", func() bool { return waiting() != "" })
		first := waiting()
		user.Must("assync", "status")
		eventually(t, "the writer has asked again", func() bool { now := waiting(); return now != "" && now != first })
		return nil
	}))
	must(t, create.Wait())
}

// Loopback loses no packets, so this asks the server what it would do about a writer that vanished.
func TestAWriterTellsTheServerWhenToGiveUpOnIt(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	pgtest.Exec(t, tm.url, `CREATE TABLE seen (limits text);
		CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			INSERT INTO public.seen SELECT string_agg(setting, ' ' ORDER BY name COLLATE "C") FROM pg_settings WHERE name IN
				('idle_in_transaction_session_timeout', 'tcp_keepalives_count', 'tcp_keepalives_idle', 'tcp_keepalives_interval');
			RETURN NULL;
		END $$;
		CREATE TRIGGER note AFTER INSERT ON assync.events EXECUTE FUNCTION note()`)
	createMission(t, service(t, tm.url, "writer"), "Work")
	if got := pgtest.Exec(t, tm.url, "SELECT limits FROM seen"); got != "20000 2 5 5" {
		t.Errorf("the limits are %q", got)
	}
}

func TestGitNeverRunsUnderTheLock(t *testing.T) {
	t.Parallel()
	tm := emptyDatabase(t, pgtest.Shared(t))
	user := member(t, tm.url)
	user.InitRepo()
	git, err := exec.LookPath("git")
	must(t, err)
	// This git first notes how many hold the writers' lock, and whether it was given the URL.
	const holders = "SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database " +
		"WHERE datname = current_database() AND relation = to_regclass('assync.ledger') AND mode = 'ExclusiveLock'"
	log, bin := filepath.Join(user.Home, "log"), t.TempDir()
	must(t, os.WriteFile(filepath.Join(bin, "git"), fmt.Appendf(nil, "#!/bin/sh\necho \"$(%q %q -Atc %q)$ASSYNC_DATABASE_URL\" >>%q\nexec %q \"$@\"\n",
		pgtest.Program(t, "psql"), tm.url, holders, log, git), 0o700))
	user.Setenv("PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"))
	user.Must("assync", "project", "register", ".", "--id", projectID)
	id := strings.Fields(user.Must("assync", "mission", "create", "Work"))[0]
	user.Must("assync", "mission", "claim")
	user.Must("assync", "handoff", "create", id, "--to", "codex", "--done", "Half")
	user.Must("assync", "import", user.Write("more.jsonl", `{"kind":"mission","ref":"r1","title":"More"}`+"\n"))
	user.Must("assync", "sync")
	if notes := user.Must("sort", "-u", log); notes != "0" {
		t.Errorf("git noted %q", notes)
	}
}

func TestNoSavedWordIsLeftOutOfTheIndex(t *testing.T) {
	t.Parallel()
	s := service(t, newTeam(t, pgtest.Shared(t)).url, "writer")
	id := createMission(t, s, "Logs")
	const perComment, comments = 8000, 10
	for first := 0; first < perComment*comments; first += perComment {
		var words []string
		for i := range perComment {
			words = append(words, fmt.Sprintf("w%05d", first+i))
		}
		_, err := s.Comment(t.Context(), ops.NewComment{ID: id, Text: strings.Join(words, " ")})
		if fault.Is(err, ledger.Invalid) && first >= 60_000 {
			return
		}
		must(t, err)
		page, err := s.List(t.Context(), ops.Query{Kind: ledger.Mission, Text: words[perComment-1], Limit: 1})
		must(t, err)
		if len(page.Items) != 1 {
			t.Fatalf("%s was saved, but is not found", words[perComment-1])
		}
	}
	t.Error("no comment was refused")
}
