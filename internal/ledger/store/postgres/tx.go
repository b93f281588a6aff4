package postgres

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"assync/internal/ledger/store"
	"assync/internal/ledger/store/stmt"
	"assync/internal/query/search"
)

// tx is a [store.Conn], where its methods are described.
type tx struct {
	*store.Session
	ctx     context.Context
	store   *Store
	machine string

	// steps and answers are set for a reader, whose statements a shared transaction runs.
	steps   chan []stmt.Statement
	answers chan error
	// endTurn is set once the transaction has had the turn.
	endTurn func()
	conn    *pgxpool.Conn
	// opening starts the first batch, and is nil after it.
	opening []stmt.Statement
	// begun is set once the server has answered the opening.
	begun bool
	// ahead is the batch that the server works on while the caller prepares the next.
	ahead errgroup.Group
	// failed is the first failure, after which the server would run nothing more.
	failed error

	// projects is nil until they are read, and again once they are changed.
	projects []store.Project
	// settings come with a reader's opening, by project and key. A long one is nil.
	settings map[string]*string
	stems    search.Stems
}

func dialect() store.Dialect {
	return store.Dialect{
		In:       "= ANY (%s)",
		List:     "unnest(%s::text[]) value",
		HasFacet: "r.facets ?| %s",
		// PostgreSQL's JSON functions refuse a body that holds \u0000. Only a key has these bare quotation marks.
		Created: `split_part(split_part(body, '"created_at":"', 2), '"', 1)`,
		Among:   "id IN (%s)",
		Touch:   "UPDATE projects SET changed_at = $2 WHERE id = $1 AND changed_at < $2",
	}
}

func (s *Store) newTx(ctx context.Context, machine string, isWriter bool) *tx {
	t := &tx{ctx: ctx, store: s, machine: machine, stems: search.Stems{}}
	t.Session = store.NewSession(t, dialect(), isWriter)
	return t
}

func (t *tx) Run(statements ...stmt.Statement) error {
	hasRows := slices.ContainsFunc(statements, func(s stmt.Statement) bool { return s.Visit != nil })
	if t.settle() != nil || t.isReader() || hasRows {
		return t.send(statements...)
	}
	t.ahead.Go(func() error { return t.store.explain(t.ctx, t.roundTrip(t.ctx, statements)) })
	return nil
}

// send runs statements in one round trip, and waits for the answer.
func (t *tx) send(statements ...stmt.Statement) error {
	switch {
	case t.settle() != nil:
	case t.isReader():
		t.failed = t.ask(statements)
	case t.opening != nil:
		statements, t.opening = slices.Concat(t.opening, statements), nil
		t.failed = t.retry(func() error { return t.roundTrip(t.ctx, statements) })
	default:
		t.failed = t.store.explain(t.ctx, t.roundTrip(t.ctx, statements))
	}
	return t.failed
}

// settle waits for the batch that was sent ahead, and returns the transaction's failure.
func (t *tx) settle() error {
	t.failed = cmp.Or(t.failed, t.ahead.Wait())
	return t.failed
}

// open waits for the turn, and sends the opening of a transaction that is not shared.
func (t *tx) open(opening ...stmt.Statement) error {
	select {
	case t.store.turn <- struct{}{}:
		t.opening, t.failed = opening, t.connect()
		return t.send()
	case <-t.ctx.Done():
		return t.ctx.Err()
	}
}

// script runs SQL that cannot be part of a batch, after the transaction's first one.
func (t *tx) script(sql string, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(t.ctx, timeout)
	defer cancel()
	_, err := t.conn.Exec(ctx, sql)
	return t.store.explain(t.ctx, err)
}

func (t *tx) commit() error {
	t.QueueTotals()
	if err := cmp.Or(t.Tx().Err(), t.settle(), t.ctx.Err()); err != nil {
		return err
	}
	// To give up now would only leave the outcome unknown.
	ctx := context.WithoutCancel(t.ctx)
	err := t.roundTrip(ctx, append(t.Take(), stmt.Command("COMMIT")))
	if err != nil && mayHaveCommitted(err) {
		return t.store.unknownOutcome(err)
	}
	return t.store.explain(ctx, err)
}
