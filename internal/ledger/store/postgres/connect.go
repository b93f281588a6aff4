package postgres

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"assync/internal/shared/fault"
)

const (
	// connectTimeout holds unless the user sets connect_timeout.
	connectTimeout = 4 * time.Second
	// maxConnections lets all the calls of one question run at once.
	maxConnections = 12
	// idleLife is short, because a whole team shares the server's few connections.
	idleLife = time.Minute
)

// parse reads a URL along with the PG* variables and the files that they name.
// Its errors never quote the part of the URL that may hold a password.
func parse(url string) (*pgxpool.Config, error) {
	invalid := func(format string, args ...any) error {
		return fault.New(fault.ConfigInvalid, "ASSYNC_DATABASE_URL "+format, args...).
			WithHint("Its form is postgres://USER@HOST:5432/DATABASE. Put the password in ~/.pgpass, or percent-encode it (@ is %%40, / is %%2F).")
	}
	if !strings.HasPrefix(url, "postgres://") && !strings.HasPrefix(url, "postgresql://") {
		return nil, invalid("does not start with postgres://")
	}
	config, err := pgxpool.ParseConfig(url)
	if err == nil && !hasStrayPassword(config.ConnConfig) {
		return config, nil
	}
	if _, err := pgxpool.ParseConfig(withoutPassword(url)); err != nil {
		return nil, invalid("or a PG variable is wrong: %v", err)
	}
	return nil, invalid("has a password or a port that cannot be read")
}

// hasStrayPassword reports whether an @ or a / in the password has moved the rest
// of it to where messages would show it. Only an abstract socket's name starts with @.
func hasStrayPassword(conn *pgx.ConnConfig) bool {
	return strings.LastIndex(conn.Host, "@") > 0 || strings.Contains(conn.Database, "@")
}

// withoutPassword cuts from a URL all that may be a password. That includes the
// port, which is where the password stands if the host was forgotten.
func withoutPassword(url string) string {
	url, _, _ = strings.Cut(url, "password=")
	url = regexp.MustCompile(`(?s)://.*@`).ReplaceAllString(url, "://")
	url = regexp.MustCompile(`(://[^:\[/?]*):[^?]*`).ReplaceAllString(url, "$1")
	return strings.TrimRight(strings.TrimSuffix(url, "ssl"), "?&")
}

// configure fits a pool to short-lived processes, distant servers and PgBouncer.
func configure(config *pgxpool.Config) {
	conn := config.ConnConfig
	verifyByDefault(conn)
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTimeout)
	// This mode prepares nothing, so it needs no extra round trip and no session of its own.
	conn.DefaultQueryExecMode = pgx.QueryExecModeExec
	conn.RuntimeParams["client_encoding"] = "UTF8"
	conn.RuntimeParams["application_name"] = cmp.Or(conn.RuntimeParams["application_name"], "assync")
	if !strings.Contains(config.ConnString(), "pool_max_conns=") {
		config.MaxConns = maxConnections
	}
	config.MaxConnIdleTime = idleLife
	// A transaction's first round trip finds a dead connection as well as a ping would.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }
}

// describe names a database in messages.
func describe(conn *pgx.ConnConfig) string {
	return fmt.Sprintf("the database %q at %s", cmp.Or(conn.Database, conn.User), net.JoinHostPort(conn.Host, strconv.Itoa(int(conn.Port))))
}

// acquire takes a connection from the pool. If a released one is still rolling
// back, it waits for that: one round trip, where a new connection takes several.
func (s *Store) acquire(ctx context.Context) (*pgxpool.Conn, error) {
	if ended := s.lastEnd.Load(); ended != nil && s.pool.Stat().IdleConns() == 0 {
		<-*ended
	}
	return s.pool.Acquire(ctx)
}

// release ends a connection's transaction, if it has one, without keeping the caller waiting.
func (s *Store) release(conn *pgxpool.Conn) {
	const idle = 'I'
	if conn.Conn().IsClosed() || conn.Conn().PgConn().TxStatus() == idle {
		conn.Release()
		return
	}
	ended := make(chan struct{})
	s.lastEnd.Store(&ended)
	go func() {
		defer close(ended)
		defer conn.Release()
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		defer cancel()
		_, _ = conn.Exec(ctx, "ROLLBACK") // If this fails, the pool drops the connection.
	}()
}
