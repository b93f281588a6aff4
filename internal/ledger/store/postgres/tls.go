package postgres

import (
	"cmp"
	"crypto/tls"
	"errors"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// verifyByDefault makes sslmode=verify-full the default for a server on another
// machine. The usual default, prefer, checks no certificate and falls back to
// plain text, so anyone on the network could read the ledger or ask for the password.
func verifyByDefault(conn *pgx.ConnConfig) {
	if strings.Contains(conn.ConnString(), "sslmode=prefer") || os.Getenv("PGSSLMODE") == "prefer" {
		return
	}
	// pgx keeps no sslmode. It spells prefer as two attempts at each address: one
	// with TLS, and then one without.
	attempts := append([]*pgconn.FallbackConfig{{Host: conn.Host, Port: conn.Port, TLSConfig: conn.TLSConfig}}, conn.Fallbacks...)
	for i := 0; i+1 < len(attempts); i++ {
		attempt := attempts[i]
		plain := pgconn.FallbackConfig{Host: attempt.Host, Port: attempt.Port}
		if attempt.TLSConfig != nil && *attempts[i+1] == plain && !isLoopback(cmp.Or(conn.RuntimeParams["hostaddr"], attempt.Host)) {
			attempt.TLSConfig.InsecureSkipVerify, attempt.TLSConfig.ServerName = false, attempt.Host
			attempts = slices.Delete(attempts, i+1, i+2)
		}
	}
	conn.Fallbacks = attempts[1:]
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// isUnverified reports whether a server was reached, but offers no TLS or has a
// certificate that does not pass the check.
func isUnverified(err error) bool {
	if _, badCertificate := errors.AsType[*tls.CertificateVerificationError](err); badCertificate {
		return true
	}
	// pgx has no type for this error. It is the cause only if it ended the last
	// attempt, and no attempt without TLS got an answer from the server.
	return sqlState(err) == "" && strings.HasSuffix(err.Error(), "server refused TLS connection")
}
