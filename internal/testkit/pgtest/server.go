// Package pgtest runs real PostgreSQL servers for tests, on loopback and in
// temporary folders. It never touches a server that it did not start.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"assync/internal/testkit"
)

// Password is that of every role in a test.
const Password = "Zq7-test-Lw2Xv9"

// admin is the superuser.
const admin = "admin"

// Chosen reports whether this run of the suite is the one on PostgreSQL.
func Chosen() bool { return os.Getenv("ASSYNC_TEST_STORE") == "postgres" }

// Program finds one of PostgreSQL's programs, or PgBouncer. If there is none it
// skips the test, except in CI.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	// Debian keeps them off the PATH. The newest version comes first.
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + name)
	slices.Reverse(found)
	for _, candidate := range append(found, name, "/usr/sbin/"+name) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		tb.Fatalf("%s is not installed", name)
	}
	tb.Skipf("%s is not installed, so this test of the PostgreSQL store is skipped", name)
	return ""
}

// Server is a cluster of its own.
type Server struct {
	// Address is its host and port.
	Address string
	// Dir holds its data folder and its log.
	Dir string

	postgres string
	settings []string
	process  *process
}

// shared is the server of the tests that only need a database. It ends with the test binary.
var shared struct {
	once   sync.Once
	server *Server
	err    error
}

// Shared returns a server that other tests use too, and that is quick rather than durable.
func Shared(tb testing.TB) *Server {
	tb.Helper()
	initdb := Program(tb, "initdb")
	shared.once.Do(func() { shared.server, shared.err = startShared(initdb) })
	check(tb, shared.err)
	return shared.server
}

// pristine is the folder, beside the shared server's data, that all servers copy. That is ten times as quick as initdb.
const pristine = "pristine"

func startShared(initdb string) (*Server, error) {
	dir, err := scratch()
	if err != nil {
		return nil, err
	}
	passwordFile := filepath.Join(dir, "password")
	if err := os.WriteFile(passwordFile, []byte(Password), 0o644); err != nil {
		return nil, err
	}
	// A locale that ignores punctuation shows any query whose order depends on the locale.
	cmd := unprivileged(dir, initdb, "--pgdata="+pristine, "--username="+admin, "--pwfile="+passwordFile, "--auth=scram-sha-256",
		"--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-u-ka-shifted", "--no-sync")
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, errors.Join(fmt.Errorf("initdb: %w\n%s", err, out), os.RemoveAll(dir))
	}
	s := &Server{Dir: dir, postgres: filepath.Join(filepath.Dir(initdb), "postgres"), settings: []string{"fsync=off", "full_page_writes=off"}}
	return s, s.startFrom(filepath.Join(dir, pristine))
}

// Own starts a server for one test, which may kill it. Each setting is NAME=VALUE.
// A kill spares the system's cache, so only a full run waits for the disk.
func Own(tb testing.TB, settings ...string) *Server {
	tb.Helper()
	first := Shared(tb)
	dir, err := scratch()
	check(tb, err)
	s := &Server{Dir: dir, postgres: first.postgres, settings: append([]string{fmt.Sprint("fsync=", testkit.Full())}, settings...)}
	tb.Cleanup(s.remove)
	check(tb, s.startFrom(filepath.Join(first.Dir, pristine)))
	return s
}

func (s *Server) startFrom(data string) (err error) {
	if out, err := unprivileged(s.Dir, "cp", "-Rp", data, "data").CombinedOutput(); err != nil {
		return fmt.Errorf("cp: %w\n%s", err, out)
	}
	if s.Address, err = freeAddress(); err != nil {
		return err
	}
	return s.Start()
}

// Start starts the server, again after a kill, and waits until it takes queries.
func (s *Server) Start() (err error) {
	host, port, _ := net.SplitHostPort(s.Address)
	args := []string{s.postgres, "-D", "data", "-h", host, "-p", port, "-k", "", "-c", "max_connections=300"}
	for _, setting := range s.settings {
		args = append(args, "-c", setting)
	}
	if s.process, err = supervise(s.Dir, args); err != nil {
		return err
	}
	return s.process.await(s.URL("postgres"))
}

// Kill ends the server as a crash would: at once, and with no checkpoint.
func (s *Server) Kill() { s.process.kill() }

func (s *Server) remove() {
	if s.process != nil {
		s.process.stop()
	}
	os.RemoveAll(s.Dir)
}

// URL leads to a database as the superuser.
func (s *Server) URL(database string) string { return URL(admin, s.Address, database) }

// URL leads to a database as any role.
func URL(role, address, database string) string {
	return fmt.Sprintf("postgres://%s:%s@%s/%s", role, Password, address, database)
}

// Database makes an empty database that ends with the server, and returns its name.
func (s *Server) Database(tb testing.TB) string {
	tb.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	// Copying the template's files costs a third of logging its pages.
	Exec(tb, s.URL("postgres"), "CREATE DATABASE "+name+" STRATEGY FILE_COPY")
	return name
}

// Exec runs some SQL, and returns the first column of its last row.
func Exec(tb testing.TB, url, sql string) string {
	tb.Helper()
	value, err := run(url, sql)
	if err != nil {
		tb.Fatalf("%s: %v", sql, err)
	}
	return value
}

func run(url, sql string) (value string, err error) {
	ctx := context.Background()
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	results, err := conn.Exec(ctx, sql).ReadAll()
	for _, result := range results {
		for _, row := range result.Rows {
			value = string(row[0])
		}
	}
	return value, err
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return listener.Addr().String(), nil
}

// nobody runs the servers of a test that runs as root, which they refuse to do.
const nobody = 65534

func scratch() (string, error) {
	dir, err := os.MkdirTemp("", "assync-pg-")
	if err == nil && os.Geteuid() == 0 {
		err = os.Chown(dir, nobody, nobody)
	}
	return dir, err
}

func unprivileged(dir string, args ...string) *exec.Cmd {
	if os.Geteuid() == 0 {
		args = append([]string{"setpriv", fmt.Sprint("--reuid=", nobody), fmt.Sprint("--regid=", nobody), "--clear-groups"}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	return cmd
}

// process is a server under a shell that waits for a line of input. The input
// ends with the test binary, however that ends, so no server outlives it.
type process struct {
	cmd   *exec.Cmd
	input io.WriteCloser
}

// On a line, the shell kills the server and its children, and leaves the folder.
const supervisor = `"$@" >>log 2>&1 </dev/null & server=$!
if read -r _; then
	kill -STOP $server; children=$(pgrep -P $server); kill -KILL $server $children; wait
else
	kill -QUIT $server; wait; rm -rf "$PWD"
fi`

func supervise(dir string, args []string) (*process, error) {
	cmd := unprivileged(dir, append([]string{"sh", "-c", supervisor, "sh"}, args...)...)
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &process{cmd, input}, cmd.Start()
}

func (p *process) await(url string) error {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		_, err := run(url, "SELECT 1")
		if err == nil {
			return nil
		}
		if time.Now().After(deadline) {
			log, _ := os.ReadFile(filepath.Join(p.cmd.Dir, "log"))
			return fmt.Errorf("the server did not start: %w\n%s", err, log)
		}
	}
}

func (p *process) kill() {
	fmt.Fprintln(p.input)
	p.stop()
}

func (p *process) stop() {
	p.input.Close()
	_ = p.cmd.Wait() // Its status is that of the signal.
}
