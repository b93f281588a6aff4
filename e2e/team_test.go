package e2e_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
	"assync/internal/testkit/pgtest"
)

func TestTheTeamPage(t *testing.T) {
	t.Parallel()
	server := pgtest.Own(t, "fsync=off")
	page := strings.NewReplacer("db.example.com:5432", server.Address, "YOUR-PASSWORD", pgtest.Password).Replace(section(t, "docs/sharing.md", "Share through PostgreSQL"))
	sql, sh := blocks("sql", page), blocks("sh", page)
	if len(sql) != 2 || len(sh) != 7 {
		t.Fatalf("the page has %d SQL and %d shell blocks, and the test knows 2 and 7", len(sql), len(sh))
	}
	administer := func(database, script string) {
		for line := range strings.Lines(script) {
			pgtest.Exec(t, server.URL(database), line)
		}
	}
	script := func(r fake.Request) fake.Reply {
		who := all(`What is (\S+) working on`, r.LastMessage())[0]
		return fake.Say("list assignee:" + who)
	}
	first, second := newScene(t, script), newScene(t, script)
	run := func(s *scene, block string) outcome {
		s.Setenv("ASSYNC_MCP_COMMAND=")
		return s.start(s.Command("bash", "-eo", "pipefail", "-c", sh[0]+block))()
	}
	first.InitRepo()
	second.Must("git", "clone", "--quiet", first.Dir, ".")

	administer("postgres", sql[0])
	run(first, sh[1]).prints("active")
	run(second, sh[2]).prints("project_shop", "Send order emails", "Add a checkout page")
	asked := run(first, sh[3])
	asked.prints("Send order emails")
	lacks(t, asked.Stdout, "checkout")

	administer("ledger", sql[1])
	run(second, sh[4]).prints("Add a checkout page", "Send order emails")

	first.Must("assync", "project", "register", t.TempDir(), "--id", "project_old")
	first.Must("assync", "--project-id", "project_old", "mission", "create", "From before")
	run(first, sh[5]).prints("2 added")
	run(second, sh[6]).prints("5 added")
	contains(t, second.Must("assync", "--project-id", "project_old", "mission", "list"), "From before")

	for _, s := range []*scene{first, second} {
		lacks(t, s.requests(1)[0].Text(), pgtest.Password)
	}
	backup, err := os.ReadFile(filepath.Join(second.Dir, "team.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	lacks(t, string(backup), pgtest.Password)
}

func TestTheDatabasePasswordReachesNoModelAndNoError(t *testing.T) {
	url := pgtest.Shared(t).URL("postgres")
	each(t, map[string][]string{
		"in the URL":    {"ASSYNC_DATABASE_URL=" + url},
		"in a variable": {"ASSYNC_DATABASE_URL=" + strings.Replace(url, ":"+pgtest.Password, "", 1), "PGPASSWORD=" + pgtest.Password},
	}, func(t *testing.T, variables []string) {
		s := newScene(t, says(answer))
		s.Setenv(variables...)
		s.pipe("login with "+pgtest.Password+" failed", question+" It uses "+pgtest.Password, "-").answers(answer)
		contains(t, s.requests(1)[0].Body, "login with [key] failed", "It uses [key]")
		lacks(t, s.requests(1)[0].Body, pgtest.Password)
		contains(t, s.Run("assync", "status", pgtest.Password).Stderr, "[key]")
	})
}

func TestAURLThatIsWithheldDoesNotLeadToTheLocalFile(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer))
	s.Must("assync", "project", "register", ".", "--id", "project_local")
	s.Setenv("ASSYNC_MCP_COMMAND=", "ASSYNC_DATABASE_URL="+strings.Replace(pgtest.Shared(t).URL("postgres"), pgtest.Password, testkit.Key, 1))
	s.ask(question).fails(2, "CONFIG_INVALID", "ASSYNC_DATABASE_URL holds the API key")
}

// The model answers nobody until all have asked. TEAM_AGENTS sets the size of the
// first crowd, and with it that of the server: 100 is PostgreSQL's default.
func TestACrowdOfAgentsLeavesRoomForAWriter(t *testing.T) {
	type crowd struct{ agents, maxConnections, maxPoolerClients int }
	size := testkit.Sized("TEAM_AGENTS", 6, 6)
	each(t, map[string]crowd{"a server": {size, size, 0}, "a pooler": {10, 100, 15}}, func(t *testing.T, c crowd) {
		server := pgtest.Own(t, "fsync=off", fmt.Sprint("max_connections=", c.maxConnections))
		pgtest.Exec(t, server.URL("postgres"), "CREATE ROLE team LOGIN PASSWORD '"+pgtest.Password+"'; GRANT CREATE ON DATABASE postgres TO team")
		link := pgtest.NewLink(t, server.Address, 0)
		link.MaxClients.Store(int64(c.maxPoolerClients))
		thinking, reply := context.WithCancel(t.Context())
		s := newScene(t, func(fake.Request) fake.Reply {
			<-thinking.Done()
			return fake.Say("list state:planned")
		})
		s.Setenv("ASSYNC_MCP_COMMAND=", "ASSYNC_DATABASE_URL="+pgtest.URL("team", link.Address, "postgres")+"?sslmode=disable")
		s.Must("assync", "project", "register", ".")
		var agents []func() testkit.Outcome
		for range c.agents {
			agents = append(agents, s.Start(s.Command("assync-agent", "Which pieces of work lie ahead?")))
		}
		s.Must("assync", "mission", "create", "Written in the rush")
		eventually(t, "all wait for the model", func() bool { return len(s.model.Requests()) == c.agents })
		eventually(t, "none of them holds a connection", func() bool { return link.Clients.Load() == 0 })
		reply()
		for _, wait := range agents {
			outcome{wait(), t}.prints("Written in the rush")
		}
	})
}

// BenchmarkDistantQuestion times one question on SQLite, and on a server 20 ms
// away, turn and turn about. The model takes long enough for the connection to be
// closed. The round trips in a row are what 100 ms more of latency adds, in units of 100 ms.
func BenchmarkDistantQuestion(b *testing.B) {
	const near, step, thinking = 20 * time.Millisecond, 100 * time.Millisecond, time.Second
	server, _ := pgtest.OwnWithTLS(b)
	database := server.Database(b)
	user := testkit.NewUser(b)
	user.InitRepo()
	sample := user.Write("sample.jsonl", user.Must("assync", "--demo", "export"))
	for _, url := range []string{"", server.URL(database)} {
		user.Setenv("ASSYNC_DATABASE_URL=" + url)
		user.Must("assync", "import", sample)
	}
	away := func(latency time.Duration, sslmode string) string {
		return pgtest.URL("admin", pgtest.NewLink(b, server.Address, latency).Address, database) + "?sslmode=" + sslmode
	}
	const plain, roundabout = "Which missions are blocked?", "Why is the packaging for Windows held up?"
	for _, c := range []struct{ name, sslmode, question, reply string }{
		{"draft/plain", "disable", plain, "ok"},
		{"query/plain", "disable", roundabout, "list state:blocked"},
		{"draft/tls", "require", plain, "ok"},
		{"query/tls", "require", roundabout, "list state:blocked"},
	} {
		b.Run(c.name, func(b *testing.B) {
			model := fake.Start(b, func(fake.Request) fake.Reply {
				time.Sleep(thinking)
				return fake.Say(c.reply)
			})
			user.Setenv("OPENAI_API_KEY="+testkit.Key, "OPENAI_BASE_URL="+model.URL)
			urls := []string{"", away(near, c.sslmode), away(near+step, c.sslmode)}
			times := make([][]time.Duration, len(urls))
			for b.Loop() {
				for i, url := range urls {
					user.Setenv("ASSYNC_DATABASE_URL=" + url)
					start := time.Now()
					user.Must("assync-agent", c.question)
					times[i] = append(times[i], time.Since(start)-thinking)
				}
			}
			median := func(i int) time.Duration { return slices.Sorted(slices.Values(times[i]))[len(times[i])/2] }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(median(0).Milliseconds()), "sqlite-ms")
			b.ReportMetric(float64((median(1) - median(0)).Milliseconds()), "extra-ms")
			b.ReportMetric(float64(median(2)-median(1))/float64(step), "round-trips")
		})
	}
}
