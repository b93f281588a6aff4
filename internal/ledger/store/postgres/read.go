package postgres

import (
	"cmp"
	"context"
	"time"

	"assync/internal/ledger/store"
	"assync/internal/ledger/store/stmt"
)

// roundWait is how long readers wait for one that is busy with other work, or
// that is itself waiting for one of them.
const roundWait = 10 * time.Millisecond

// View runs fn once, on one snapshot of the ledger. Readers that wait for the
// connection together share one transaction and its round trips, so the calls of
// a question take no longer on one connection than they would on one each.
func (s *Store) View(ctx context.Context, fn func(store.Tx) error) error {
	machine, err := s.machine.read()
	if err != nil {
		return err
	}
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	reader := s.newTx(ctx, machine, false)
	reader.steps, reader.answers = make(chan []stmt.Statement), make(chan error)
	select {
	case s.waiting <- reader:
	case s.turn <- struct{}{}:
		go s.serve(reader)
	case <-ctx.Done():
		return ctx.Err()
	}
	err = fn(reader.Tx())
	return cmp.Or(reader.Tx().Err(), err)
}

func (t *tx) isReader() bool { return t.steps != nil }

// ask has the shared transaction run a reader's statements.
func (t *tx) ask(statements []stmt.Statement) error {
	select {
	case t.steps <- statements:
		return <-t.answers
	case <-t.ctx.Done():
		return t.ctx.Err()
	}
}

// serve runs one transaction for a reader that has the turn, and for all that
// wait by the time it is connected. Its snapshot is taken after the last of them
// came, so each sees every write that had ended before it began.
func (s *Store) serve(first *tx) {
	shared := s.newTx(first.ctx, first.machine, false)
	defer shared.end()
	shared.failed = shared.connect()
	readers := []*tx{first}
	for more := first.ctx.Err() == nil; more; {
		select {
		case reader := <-s.waiting:
			// A machine has no name until its first write, which a later reader may follow.
			readers, shared.machine = append(readers, reader), cmp.Or(shared.machine, reader.machine)
		default:
			more = false
		}
	}
	shared.ctx = whileAnyReads(readers)
	shared.opening = []stmt.Statement{
		stmt.Command(beginReading), querySettings(), shared.checkFormat(), shared.selectProjects(), shared.selectSettings(),
	}
	for len(readers) > 0 {
		readers = shared.round(readers)
	}
}

// round sends the next step of each reader in one batch, and returns the readers that have not left.
func (t *tx) round(readers []*tx) (staying []*tx) {
	late, cancel := context.WithTimeout(context.Background(), roundWait)
	defer cancel()
	var batch []stmt.Statement
	var asking []*tx
	for _, reader := range readers {
		select {
		case next := <-reader.steps:
			batch, asking = append(batch, next...), append(asking, reader)
		case <-late.Done():
		case <-reader.ctx.Done():
			continue
		}
		staying = append(staying, reader)
	}
	if len(asking) > 0 {
		err := t.send(batch...)
		for _, reader := range asking {
			reader.projects, reader.settings = t.projects, t.settings
			reader.answers <- err
		}
	}
	return staying
}

// whileAnyReads returns a context that no one reader can end for the others.
func whileAnyReads(readers []*tx) context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer cancel()
		for _, reader := range readers {
			<-reader.ctx.Done()
		}
	}()
	return ctx
}
