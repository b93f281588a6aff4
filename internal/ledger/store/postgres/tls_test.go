package postgres

import (
	"context"
	"net"
	"testing"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
	"assync/internal/testkit/pgtest"
)

func TestAServerOnAnotherMachineIsVerifiedByDefault(t *testing.T) {
	t.Setenv("PGSSLMODE", "")
	t.Setenv("PGSSLROOTCERT", "")
	plain := pgtest.Shared(t)
	encrypted, certificate := pgtest.OwnWithTLS(t)
	// Only a client that has logged in learns that the database holds no ledger.
	const connects, refuses = ledger.Missing, fault.ConfigInvalid
	for _, c := range []struct {
		name             string
		server           *pgtest.Server
		host, parameters string
		want             fault.Code
	}{
		{"no TLS", plain, pgtest.DistantHost, "", refuses},
		{"no TLS, on this machine", plain, "localhost", "", connects},
		{"no TLS, and another failure", plain, "localhost", "?options=-cno_such_setting%3D1", ledger.Unavailable},
		{"no TLS, by choice", plain, pgtest.DistantHost, "?sslmode=disable", connects},
		{"no TLS, at an address of another machine", plain, "localhost", "?hostaddr=192.0.2.1", refuses},
		{"prefer, by choice", plain, pgtest.DistantHost, "?sslmode=prefer", connects},
		{"an unknown certificate", encrypted, pgtest.DistantHost, "", refuses},
		{"an unknown certificate, by choice", encrypted, pgtest.DistantHost, "?sslmode=require", connects},
		{"a known certificate", encrypted, pgtest.DistantHost, "?sslrootcert=" + certificate, connects},
		{"the certificate of another host", encrypted, "other.invalid", "?sslrootcert=" + certificate, refuses},
	} {
		loopback, port, _ := net.SplitHostPort(c.server.Address)
		config, err := parse(pgtest.URL("admin", net.JoinHostPort(c.host, port), "postgres") + c.parameters)
		if err != nil {
			t.Fatal(err)
		}
		// Every name leads to the test's own server.
		config.ConnConfig.LookupFunc = func(context.Context, string) ([]string, error) { return []string{loopback}, nil }
		s, err := newStore(config, t.TempDir(), false)
		if err != nil {
			t.Fatal(err)
		}
		err = s.View(t.Context(), func(tx store.Tx) error {
			tx.Projects()
			return nil
		})
		s.Close()
		if !fault.Is(err, c.want) {
			t.Errorf("%s: have %v, want %s", c.name, err, c.want)
		}
	}
}
