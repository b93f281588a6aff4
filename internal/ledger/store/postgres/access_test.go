package postgres_test

import (
	"crypto/rand"
	"path/filepath"
	"strings"
	"testing"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
	"assync/internal/testkit"
	"assync/internal/testkit/pgtest"
)

// role makes a role with some grants, where THEM stands for its name, and returns its URL.
func (tm team) role(t *testing.T, grants string) string {
	t.Helper()
	name := "role_" + strings.ToLower(rand.Text())
	pgtest.Exec(t, tm.url, "CREATE ROLE "+name+" LOGIN PASSWORD '"+pgtest.Password+"';"+strings.ReplaceAll(grants, "THEM", name))
	return pgtest.URL(name, tm.server.Address, tm.database)
}

func TestRacersCreateOneSchemaAndNothingOutsideIt(t *testing.T) {
	t.Parallel()
	tm := emptyDatabase(t, pgtest.Shared(t))
	fails(t, member(t, tm.url).Run("assync", "status"), ledger.Missing, tm.database)
	var racers []func() testkit.Outcome
	for range 8 {
		user := member(t, tm.url)
		racers = append(racers, user.Start(user.Command("assync", "project", "register", ".", "--id", projectID)))
	}
	for _, wait := range racers {
		if got := wait(); got.Status != 0 {
			t.Error(got.Stderr)
		}
	}
	got := pgtest.Exec(t, tm.url, `SELECT concat_ws(' ', (SELECT count(*) FROM assync.ledger), (SELECT count(*) FROM assync.folders),
		(SELECT count(*) FROM pg_class WHERE relnamespace = 'public'::regnamespace))`)
	if got != "1 8 0" {
		t.Errorf("the formats, folders and public tables number %s", got)
	}
}

func TestARoleThatOwnsOnlyTheSchemaCanCreateTheLedger(t *testing.T) {
	t.Parallel()
	tm := emptyDatabase(t, pgtest.Shared(t))
	register := []string{"project", "register", ".", "--id", projectID}
	fails(t, member(t, tm.role(t, "")).Run("assync", register...), ledger.ReadOnly, "permission denied")
	member(t, tm.role(t, "CREATE SCHEMA assync AUTHORIZATION THEM")).Must("assync", register...)
}

func TestANewerSchemaIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	user := member(t, tm.url)
	running := connect(t, user)
	_, err := running.call(t.Context(), "status_show", `{}`)
	must(t, err)
	pgtest.Exec(t, tm.url, "UPDATE assync.ledger SET format = 99; ALTER TABLE assync.projects RENAME body TO other")
	for _, args := range [][]string{{"status"}, {"mission", "create", "Work"}, {"project", "register", ".", "--id", "project_b"}} {
		fails(t, user.Run("assync", args...), ledger.TooNew, "format 99")
	}
	if _, err := running.call(t.Context(), "mission_create", `{"title":"Work"}`); err == nil || !strings.Contains(err.Error(), "format 99") {
		t.Errorf("a running server gave %v", err)
	}
	if got := pgtest.Exec(t, tm.url, "SELECT format || ' ' || (SELECT count(*) FROM assync.events) FROM assync.ledger"); got != "99 1" {
		t.Errorf("the format and the number of events are %s", got)
	}
}

func TestReadOnlyCreatesNothing(t *testing.T) {
	t.Parallel()
	tm := emptyDatabase(t, pgtest.Shared(t))
	user := member(t, tm.url)
	user.Setenv("ASSYNC_READ_ONLY=1")
	fails(t, user.Run("assync", "project", "register", ".", "--id", projectID), ledger.ReadOnly)
	if pgtest.Exec(t, tm.url, "SELECT to_regnamespace('assync') IS NULL") != "t" || paths.Exists(filepath.Join(user.Home, "assync")) {
		t.Error("a schema or a home was made")
	}
}

func TestTheServerItselfRefusesAReadersWrite(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	id := createMission(t, service(t, tm.url, "writer"), "Ship the zeppelin")
	selectOnly := tm.role(t, "GRANT USAGE ON SCHEMA assync TO THEM; GRANT SELECT ON ALL TABLES IN SCHEMA assync TO THEM")
	for _, c := range []struct{ url, readOnly string }{{tm.url, "1"}, {selectOnly, "1"}, {selectOnly, ""}} {
		user := member(t, c.url)
		user.Setenv("ASSYNC_READ_ONLY=" + c.readOnly)
		for _, args := range [][]string{{"status"}, {"mission", "show", id}, {"mission", "list", "--about", "zeppelin"}, {"export", "--all"}, {"audit"}} {
			has(t, user.Must("assync", args...), id)
		}
		fails(t, user.Run("assync", "mission", "claim", id), ledger.ReadOnly)
	}
	has(t, member(t, tm.url).Must("cat", filepath.Join(tm.server.Dir, "log")), "in a read-only transaction", "permission denied for table ledger")
	if events := pgtest.Exec(t, tm.url, "SELECT count(*) FROM assync.events"); events != "2" {
		t.Errorf("there are %s events", events)
	}
}

func TestANewCloneIsRecognisedWithNoWrite(t *testing.T) {
	t.Parallel()
	tm := emptyDatabase(t, pgtest.Shared(t))
	first := member(t, tm.url)
	first.InitRepo()
	first.Must("assync", "project", "register", ".", "--id", projectID)
	reader := member(t, tm.role(t, "GRANT USAGE ON SCHEMA assync TO THEM; GRANT SELECT ON ALL TABLES IN SCHEMA assync TO THEM"))
	reader.Must("git", "clone", "--quiet", first.Dir, ".")
	reader.Must("git", "switch", "--quiet", "--create", "sidetrack")
	for _, named := range []string{projectID, ""} {
		reader.Setenv("ASSYNC_PROJECT_ID=" + named)
		has(t, reader.Must("assync", "status"), projectID, "sidetrack")
		has(t, reader.Must("assync-agent", "--brief"), projectID, "sidetrack")
	}
	reader.Setenv("ASSYNC_DATABASE_URL=" + tm.url)
	has(t, reader.Must("assync", "init"), projectID)
	if got := pgtest.Exec(t, tm.url, "SELECT count(DISTINCT project_id) || ' ' || count(*) FROM assync.folders"); got != "1 2" {
		t.Errorf("after init the projects and folders number %s", got)
	}
}

func TestThePasswordComesFromTheUsualPlaces(t *testing.T) {
	t.Parallel()
	server, certificate := pgtest.OwnWithTLS(t)
	tm := newTeam(t, server)
	bare := strings.Replace(tm.url, ":"+pgtest.Password, "", 1)
	// Each URL names the server, so that a variable which gets lost cannot lead to another.
	for name, variables := range map[string][]string{
		"PGPASSWORD": {"ASSYNC_DATABASE_URL=" + bare, "PGPASSWORD=" + pgtest.Password},
		".pgpass":    {"ASSYNC_DATABASE_URL=" + bare + "?sslmode=require"},
		"other variables": {
			"ASSYNC_DATABASE_URL=postgres://" + server.Address, "PGUSER=admin", "PGDATABASE=" + tm.database,
			"PGPASSWORD=" + pgtest.Password, "PGSSLMODE=verify-full", "PGSSLROOTCERT=" + certificate,
		},
	} {
		user := member(t, "")
		if user.Setenv(variables...); name == ".pgpass" {
			user.Must("chmod", "600", user.Write(filepath.Join(user.Home, ".pgpass"), "*:*:*:admin:"+pgtest.Password+"\n"))
		}
		// The agent has to hand the variables on to its server.
		if got := user.Run("assync-agent", "--brief"); got.Status != 0 || !strings.Contains(got.Stdout, projectID) {
			t.Errorf("%s: %+v", name, got)
		}
	}
	fails(t, member(t, tm.url+"?sslmode=verify-full").Run("assync", "status"), fault.ConfigInvalid, "certificate", "sslrootcert")
	fails(t, member(t, bare).Run("assync", "status"), fault.ConfigInvalid, "refused the login")
}

func TestTheURLTakesTheParametersOfPsql(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Shared(t))
	host, port, _ := strings.Cut(tm.server.Address, ":")
	for _, url := range []string{
		tm.url + "?keepalives=1&keepalives_idle=30&tcp_user_timeout=9000",
		tm.url + "?gssencmode=disable&sslcompression=0&ssl_min_protocol_version=TLSv1.2",
		tm.url + "?fallback_application_name=ci&client_encoding=auto&options=-c%20work_mem%3D8MB",
		tm.through(pgtest.DistantHost+":"+port) + "?hostaddr=" + host,
		tm.through("") + "?port=" + port + "&hostaddr=" + host,
	} {
		user := member(t, url)
		user.Must(pgtest.Program(t, "psql"), url, "--command=SELECT")
		has(t, user.Must("assync", "status"), projectID)
	}
	// psql refuses the first three too. The others ask for a check that would not be made.
	for _, parameter := range []string{"pgbouncer=true", "schema=public", "hostaddr=db", "gssencmode=require", "sslcrl=revoked.pem"} {
		name, _, _ := strings.Cut(parameter, "=")
		fails(t, member(t, tm.url+"?"+parameter).Run("assync", "status"), fault.ConfigInvalid, name)
	}
}

func TestNoErrorShowsAPartOfThePassword(t *testing.T) {
	t.Parallel()
	address := pgtest.Shared(t).Address
	_, port, _ := strings.Cut(address, ":")
	for _, url := range []string{
		"postgres://admin:hunter@ADDRESS/postgres",
		"postgres://admin:hunter@ADDRESS/postgres?sslmode=wrong",
		"postgres://admin@ADDRESS/postgres?password=hunter&connect_timeout=soon",
		"postgres://admin:hunter%zz@ADDRESS/postgres",
		"postgres://admin:@hunter@ADDRESS/postgres",
		"postgres://admin:a@hunter@ADDRESS/postgres",
		"postgres://127.0.0.1:hunter/b@ADDRESS/postgres",
		"postgres://ADDRESS/hunter@ADDRESS/postgres",
		"postgres://ADDRESS?hunter@ADDRESS/postgres",
		"postgres://127.0.0.1:hunter#b@ADDRESS/postgres",
		"postgres://admin:a hunter@ADDRESS/postgres",
		"postgres://127.0.0.1:hunter/postgres",
		"postgres://127.0.0.1:hunter?sslmode=wrong",
		"postgres://admin@ADDRESS/postgres?sslpassword=hunter&connect_timeout=soon",
		"postgres://admin@ADDRESS/postgres?password=a&hunter=b",
		"mysql://admin:hunter@ADDRESS/postgres",
		"host=127.0.0.1 port=" + port + " password=hunter",
	} {
		user := member(t, strings.ReplaceAll(url, "ADDRESS", address))
		got := user.Run("assync", "project", "register", ".", "--json")
		fails(t, got, fault.ConfigInvalid)
		if strings.Contains(got.Stdout+got.Stderr, "hunter") || paths.Exists(filepath.Join(user.Home, "assync", "ledger.db")) {
			t.Errorf("%s shows the password, or fell back to the file: %+v", url, got)
		}
	}
}

func TestRedactionReachesTheTablesFiles(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, pgtest.Own(t, "fsync=off"))
	user := member(t, tm.url)
	id := strings.Fields(user.Must("assync", "mission", "create", "Rotate", "--goal", "Use hunter2", "--label", "hunter2"))[0]
	onDisk := func() bool {
		pgtest.Exec(t, tm.url, "CHECKPOINT")
		return user.Run("grep", "-rq", "hunter2", filepath.Join(tm.server.Dir, "data", "base")).Status == 0
	}
	pgtest.Exec(t, tm.url, "ANALYZE")
	if !onDisk() {
		t.Fatal("the text never reached the files")
	}
	user.Must("assync", "redact", id, "labels")
	has(t, user.Must("assync", "redact", id, "goal"), "write-ahead log, replicas")
	if onDisk() {
		t.Error("the files still hold the text")
	}
}
