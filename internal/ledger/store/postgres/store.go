// Package postgres keeps the ledger in the schema "assync" of a PostgreSQL
// database, which a team shares.
//
// Writers take turns on one table lock, as they do on SQLite, so each sees all
// earlier writes. Readers never wait for that lock. Statements are sent in batches,
// because the server may be far away. No session state outlasts a transaction, so
// the store also works behind PgBouncer in transaction mode.
//
// A whole team shares a server's few connections. So a process makes do with one,
// opens a second only beside a slow transaction, and closes them when it is idle.
package postgres

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"assync/internal/ledger/store"
	"assync/internal/ledger/store/stmt"
	"assync/internal/shared/secret"
)

const (
	// A writer waits for its turn for up to lockWait. It asks anew after each
	// lockAttempt, and so can tell a long queue from a server that has gone silent.
	lockWait    = time.Minute
	lockAttempt = 3 * time.Second
	// abandonedAfter is when the server takes the lock from a writer that has gone silent.
	abandonedAfter = 20 * time.Second
	// longTimeout is for the few statements that read the whole ledger.
	longTimeout = 10 * time.Minute
	// closeTimeout bounds the wait for a rollback, or for the connections to close.
	closeTimeout = time.Second

	beginReading = "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"
	// Each of a writer's statements must see what the writers before it have committed.
	beginWriting = "BEGIN ISOLATION LEVEL READ COMMITTED"
)

// Store is a [store.Store] on a server.
type Store struct {
	pool     *pgxpool.Pool
	readOnly bool
	machine  machineFile
	// name and secrets are for messages.
	name    string
	secrets secret.Keys
	// batchTimeout is how long the server may take to answer one batch.
	batchTimeout time.Duration

	// turn is held by the transaction that has the connection, or is making it.
	turn chan struct{}
	// waiting hands a reader to the one that has the turn.
	waiting chan *tx
	// writing keeps writers that wait for the lock from taking both connections.
	writing sync.Mutex
	// idle closes the connections when it runs out.
	idle *time.Timer
}

// New returns the ledger at a URL, as the machine with this home folder sees it.
// If readOnly is set, the server runs every transaction so.
func New(url, home string, readOnly bool) (*Store, error) {
	config, err := parse(url)
	if err != nil {
		return nil, err
	}
	return newStore(config, home, readOnly)
}

func newStore(config *pgxpool.Config, home string, readOnly bool) (*Store, error) {
	configure(config)
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		return nil, fmt.Errorf("preparing to connect: %w", err)
	}
	conn := config.ConnConfig
	return &Store{
		pool: pool, readOnly: readOnly, machine: machineFile(filepath.Join(home, "machine")),
		name: describe(conn), secrets: secret.Known(conn.Password),
		batchTimeout: conn.ConnectTimeout + lockAttempt + time.Second,
		turn:         make(chan struct{}, 1), waiting: make(chan *tx), idle: time.AfterFunc(idleLife, pool.Reset),
	}, nil
}

// Close ends the connections. It does not wait long for a server that is silent.
func (s *Store) Close() error {
	closed := make(chan struct{})
	go func() {
		s.pool.Close()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(closeTimeout):
	}
	return nil
}

// Update runs fn as the only writer. It has the lock before fn starts, so fn
// runs at most once. If the reply to its commit is lost, the error says so.
func (s *Store) Update(ctx context.Context, fn func(store.Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	lock := stmt.Command("LOCK TABLE assync.ledger IN EXCLUSIVE MODE")
	opening := []stmt.Statement{stmt.Command(beginWriting), writerSettings(), lock}
	identify := s.machine.ensure
	if s.readOnly {
		// The server itself then refuses the first change.
		opening, identify = []stmt.Statement{stmt.Command(beginReading)}, s.machine.read
	}
	machine, err := identify()
	if err != nil {
		return err
	}
	t := s.newTx(ctx, machine, true)
	defer t.end()
	if err := t.open(append(opening, querySettings(), t.checkFormat())...); err != nil {
		return err
	}
	if err := fn(t.Tx()); err != nil {
		return cmp.Or(t.Tx().Err(), err)
	}
	return t.commit()
}

// writerSettings bound the time that a writer waits and that it keeps others
// waiting. A writer that vanishes in the middle of a batch does not count as idle,
// so TCP has to notice that one: by two probes, or by data that is not acknowledged.
// The settings also make a commit reach the disk, whatever the server's default.
func writerSettings() stmt.Statement {
	return stmt.Command(`SELECT set_config('lock_timeout', $1, true), set_config('idle_in_transaction_session_timeout', $2, true),
		set_config('tcp_user_timeout', $2, true), set_config('tcp_keepalives_count', '2', true),
		set_config('tcp_keepalives_idle', $3, true), set_config('tcp_keepalives_interval', $3, true),
		set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)`,
		fmt.Sprint(lockAttempt.Milliseconds()), fmt.Sprint(abandonedAfter.Milliseconds()), fmt.Sprint(int(abandonedAfter.Seconds()/4)))
}

// querySettings name the schema, and keep each query on the index that it was written for,
// even when an import has outrun the statistics. None runs long enough to repay compiling it.
func querySettings() stmt.Statement {
	return stmt.Command(`SELECT set_config('search_path', 'assync', true), set_config('enable_seqscan', 'off', true),
		set_config('jit', 'off', true), set_config('max_parallel_workers_per_gather', '0', true)`)
}
