package postgres

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"assync/internal/ledger/store"
)

// tx is a [store.Tx], where its methods are described. A write is queued, and
// travels with the next read or with the commit.
type tx struct {
	ctx     context.Context
	store   *Store
	machine string

	// steps and answers are set for a reader, whose statements a shared transaction runs.
	steps   chan step
	answers chan error
	// endTurn is set once the transaction has had the turn.
	endTurn func()
	conn    *pgxpool.Conn
	// opening starts the first batch, and is nil after it.
	opening []statement
	// begun is set once the server has answered the opening.
	begun  bool
	queued []statement
	// ahead is the batch that the server works on while the caller prepares the next.
	ahead errgroup.Group
	// failed is the first failure, after which the server would run nothing more.
	failed error

	// projects is nil until they are read, and again once they are changed.
	projects []store.Project
	// settings come with a reader's opening, by project and key. A long one is nil.
	settings map[[2]string]*string

	pending pending
	known   known
}

func (s *Store) newTx(ctx context.Context, machine string) *tx {
	return &tx{ctx: ctx, store: s, machine: machine, pending: pending{records: map[string]record{}}, known: newKnown()}
}

func (t *tx) queue(statements ...statement) { t.queued = append(t.queued, statements...) }

// read runs some queries, which see all that the transaction has written.
func (t *tx) read(queries ...statement) error {
	t.flush()
	return t.send(queries...)
}

// send runs what is queued and then these statements, in one round trip.
func (t *tx) send(statements ...statement) error {
	return t.sendWithin(t.store.batchTimeout, statements)
}

func (t *tx) sendWithin(timeout time.Duration, statements []statement) error {
	statements, t.queued = append(t.queued, statements...), nil
	switch {
	case t.settle() != nil:
	case t.isReader():
		t.failed = t.ask(timeout, statements)
	case t.opening != nil:
		statements, t.opening = slices.Concat(t.opening, statements), nil
		t.failed = t.retry(func() error { return t.roundTrip(t.ctx, timeout, statements) })
	default:
		t.failed = t.store.explain(t.ctx, t.roundTrip(t.ctx, timeout, statements))
	}
	return t.failed
}

// sendAhead sends a writer's pending work, and does not wait for the answer.
func (t *tx) sendAhead() error {
	t.flush()
	if t.settle() != nil || t.isReader() {
		return t.send()
	}
	statements := t.queued
	t.queued = nil
	t.ahead.Go(func() error { return t.store.explain(t.ctx, t.roundTrip(t.ctx, t.store.batchTimeout, statements)) })
	return nil
}

// settle waits for the batch that was sent ahead, and returns the transaction's failure.
func (t *tx) settle() error {
	t.failed = cmp.Or(t.failed, t.ahead.Wait())
	return t.failed
}

// open waits for the turn, and sends the opening of a transaction that is not shared.
func (t *tx) open(opening ...statement) error {
	select {
	case t.store.turn <- struct{}{}:
		t.opening, t.failed = opening, t.connect()
		return t.send()
	case <-t.ctx.Done():
		return t.ctx.Err()
	}
}

func (t *tx) roundTrip(ctx context.Context, timeout time.Duration, statements []statement) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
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
	if err := cmp.Or(t.settle(), t.ctx.Err()); err != nil {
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
