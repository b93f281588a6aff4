package pgtest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Bouncer starts PgBouncer in transaction mode before a server, and returns its
// address. It has two sessions to lend, so that its clients have to share them.
func (s *Server) Bouncer(tb testing.TB, maxClients int) string {
	tb.Helper()
	program := Program(tb, "pgbouncer")
	dir, err := scratch()
	check(tb, err)
	address, err := freeAddress()
	check(tb, err)
	_, serverPort, _ := net.SplitHostPort(s.Address)
	_, port, _ := net.SplitHostPort(address)
	check(tb, os.WriteFile(filepath.Join(dir, "users"), fmt.Appendf(nil, "%q %q\n", admin, Password), 0o644))
	check(tb, os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), fmt.Appendf(nil, `[databases]
* = host=127.0.0.1 port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 2
max_client_conn = %d
`, serverPort, port, maxClients), 0o644))
	bouncer, err := supervise(dir, []string{program, "pgbouncer.ini"})
	check(tb, err)
	tb.Cleanup(func() {
		bouncer.kill()
		os.RemoveAll(dir)
	})
	check(tb, bouncer.await(URL(admin, address, "postgres")))
	return address
}

// DistantHost is a name for which the certificate of [OwnWithTLS] is valid too.
// No name server knows it, so a test has to lead it to loopback itself.
const DistantHost = "db.invalid"

// OwnWithTLS is [Own] for a server that offers TLS. It also returns the file of its certificate.
func OwnWithTLS(tb testing.TB) (server *Server, certificate string) {
	tb.Helper()
	openssl := Program(tb, "openssl")
	dir, err := scratch()
	check(tb, err)
	tb.Cleanup(func() { os.RemoveAll(dir) })
	out, err := unprivileged(dir, openssl, "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes",
		"-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1,DNS:"+DistantHost, "-keyout", "key", "-out", "certificate").CombinedOutput()
	if err != nil {
		tb.Fatalf("openssl: %v\n%s", err, out)
	}
	certificate = filepath.Join(dir, "certificate")
	return Own(tb, "ssl=on", "ssl_cert_file="+certificate, "ssl_key_file="+filepath.Join(dir, "key")), certificate
}

// Wrap returns a folder with an assync that runs the real one on the shared
// server. Each ASSYNC_HOME has a database of its own there, as it would a file,
// so that one script can tell its story on either store.
func Wrap(tb testing.TB, assync string) string {
	tb.Helper()
	server, dir := Shared(tb), tb.TempDir()
	cksum, err := exec.LookPath("cksum")
	check(tb, err)
	check(tb, os.WriteFile(filepath.Join(dir, "assync"), fmt.Appendf(nil, `#!/bin/sh
sum=$(printf %%s "$ASSYNC_HOME" | '%[1]s')
database=home_${sum%%%% *}
[ -e '%[2]s'/$database ] || { '%[3]s' --strategy=file_copy --maintenance-db='%[4]spostgres' $database </dev/null 2>/dev/null && : >'%[2]s'/$database; }
ASSYNC_DATABASE_URL='%[4]s'$database exec '%[5]s' "$@"
`, cksum, dir, Program(tb, "createdb"), server.URL(""), assync), 0o700))
	return dir
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
