package postgres

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"assync/internal/shared/fault"
)

const (
	// connectTimeout holds unless the user sets connect_timeout.
	connectTimeout = 4 * time.Second
	// patience is how long a transaction keeps the next from opening the second connection.
	patience       = time.Second
	maxConnections = 2
	// idleLife outlasts the pauses within a command, but not the wait for a model.
	idleLife = 250 * time.Millisecond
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
	if err == nil && strings.HasPrefix(config.ConnConfig.Host, "/") && strings.Contains(url, "hostaddr=") {
		// With an address and no host, pgx would use the local socket.
		config, err = pgxpool.ParseConfig(url + "&host=" + config.ConnConfig.RuntimeParams["hostaddr"])
	}
	if err == nil && !hasStrayPassword(config.ConnConfig) {
		verifyByDefault(config.ConnConfig)
		return config, adoptParameters(config.ConnConfig)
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
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTimeout)
	// This mode prepares nothing, so it needs no extra round trip and no session of its own.
	conn.DefaultQueryExecMode = pgx.QueryExecModeExec
	conn.RuntimeParams["client_encoding"] = "UTF8"
	conn.RuntimeParams["application_name"] = cmp.Or(conn.RuntimeParams["application_name"], "assync")
	if !strings.Contains(config.ConnString(), "pool_max_conns=") {
		config.MaxConns = maxConnections
	}
	// A transaction's first round trip finds a dead connection as well as a ping would.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }
}

// describe names a database in messages.
func describe(conn *pgx.ConnConfig) string {
	return fmt.Sprintf("the database %q at %s", cmp.Or(conn.Database, conn.User), net.JoinHostPort(conn.Host, strconv.Itoa(int(conn.Port))))
}

// connect gets a connection for a transaction that has the turn.
func (t *tx) connect() error {
	t.endTurn = sync.OnceFunc(func() { <-t.store.turn })
	err := t.retry(func() error { return nil })
	time.AfterFunc(patience, t.endTurn)
	return err
}

// retry runs attempt on a connection. Until the server has answered the opening,
// nothing has been read or changed, so it is safe to try again on another.
func (t *tx) retry(attempt func() error) error {
	start := time.Now()
	for pause := time.Millisecond; ; pause = min(2*pause, time.Second/4) {
		var err error
		if t.conn == nil {
			t.store.idle.Stop() // If it ran out meanwhile, the new connection would serve only once.
			t.conn, err = t.store.pool.Acquire(t.ctx)
		}
		if err == nil {
			err = attempt()
		}
		if err == nil || t.begun {
			return t.store.explain(t.ctx, err)
		}
		t.release()
		if t.ctx.Err() != nil || time.Since(start) >= retryFor(err) {
			return t.store.explain(t.ctx, err)
		}
		time.Sleep(pause)
	}
}

// end gives up the connection and then the turn, without keeping the caller waiting.
func (t *tx) end() {
	if t.endTurn != nil {
		go func() {
			_ = t.ahead.Wait() // The caller has failed already, or has had this error.
			t.release()
			t.endTurn()
		}()
	}
}

// release rolls back what is not committed, and returns the connection to the pool.
func (t *tx) release() {
	defer t.store.idle.Reset(idleLife)
	if t.conn == nil {
		return
	}
	const idle = 'I'
	if conn := t.conn.Conn(); !conn.IsClosed() && conn.PgConn().TxStatus() != idle {
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		defer cancel()
		_, _ = t.conn.Exec(ctx, "ROLLBACK") // If this fails, the pool drops the connection.
	}
	t.conn.Release()
	t.conn = nil
}
