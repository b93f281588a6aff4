package postgres

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"assync/internal/ledger/store"
)

// tx is a [store.Tx], where its methods are described. A write is queued, and
// travels with the next read or with the commit.
type tx struct {
	ctx     context.Context
	store   *Store
	machine string

	// conn is nil until the first batch, which starts with the opening statements.
	conn    *pgxpool.Conn
	opening []statement
	// begun is set once the server has answered them.
	begun  bool
	queued []statement
	// failed is the first failure, after which the server would run nothing more.
	failed error

	// projects is nil until they are read, and again once they are changed.
	projects []store.Project

	pending pending

	// mirror is fetched when lookups reaches mirrorAt.
	mirror            *mirror
	lookups, mirrorAt int
	lastSent          time.Time
}

func (s *Store) newTx(ctx context.Context, machine string) *tx {
	return &tx{ctx: ctx, store: s, machine: machine, pending: newPending()}
}

func (t *tx) end() {
	if t.conn != nil {
		t.store.release(t.conn)
		t.conn = nil
	}
}

func (t *tx) queue(statements ...statement) { t.queued = append(t.queued, statements...) }

// read runs some queries, which see all that the transaction has written.
func (t *tx) read(queries ...statement) error {
	if err := t.flush(); err != nil {
		return err
	}
	return t.send(queries...)
}

// send runs what is queued and then these statements, in one round trip.
func (t *tx) send(statements ...statement) error {
	return t.sendWithin(t.store.batchTimeout, statements)
}

func (t *tx) sendWithin(timeout time.Duration, statements []statement) error {
	statements, t.queued = append(t.queued, statements...), nil
	switch {
	case t.failed != nil:
	case t.conn != nil:
		t.failed = t.store.explain(t.ctx, t.roundTrip(t.ctx, timeout, statements))
	default:
		t.failed = t.store.explain(t.ctx, t.open(timeout, slices.Concat(t.opening, statements)))
	}
	return t.failed
}

// open sends the first batch. Until the server has answered its opening, nothing
// has been read or changed, so it is safe to try again on another connection.
func (t *tx) open(timeout time.Duration, statements []statement) (err error) {
	start := time.Now()
	for pause := time.Millisecond; ; pause = min(2*pause, time.Second/4) {
		if t.conn, err = t.store.acquire(t.ctx); err == nil {
			err = t.roundTrip(t.ctx, timeout, statements)
		}
		if err == nil || t.begun {
			return err
		}
		if t.conn != nil && t.conn.Conn().IsClosed() {
			// Whatever broke this connection has most likely broken the idle ones too.
			t.store.pool.Reset()
		}
		t.end()
		if t.ctx.Err() != nil || time.Since(start) >= retryFor(err) {
			return err
		}
		time.Sleep(pause)
	}
}

func (t *tx) roundTrip(ctx context.Context, timeout time.Duration, statements []statement) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	t.lastSent = time.Now()
	var batch pgx.Batch
	for _, s := range statements {
		if queued := batch.Queue(s.sql, s.args...); s.scan != nil {
			queued.Query(s.scan)
		}
	}
	return t.conn.SendBatch(ctx, &batch).Close()
}

// script runs SQL that cannot be part of a batch, after the transaction's first one.
func (t *tx) script(sql string, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(t.ctx, timeout)
	defer cancel()
	_, err := t.conn.Exec(ctx, sql)
	return t.store.explain(t.ctx, err)
}

func (t *tx) commit() error {
	if err := t.flushTotals(); err != nil {
		return err
	}
	if t.failed != nil {
		return t.failed
	}
	if err := t.ctx.Err(); err != nil {
		return err
	}
	// To give up now would only leave the outcome unknown.
	ctx := context.WithoutCancel(t.ctx)
	err := t.roundTrip(ctx, t.store.batchTimeout, append(t.queued, command("COMMIT")))
	if err != nil && mayHaveCommitted(err) {
		return t.store.unknownOutcome(err)
	}
	return t.store.explain(ctx, err)
}
