package sandbox

import (
	"context"
	"errors"
	"slices"
	"sync"

	"assync/evals/suite"
)

// Pool lends sandboxes, each to one borrower at a time. It lends one again only
// if the last borrower left it unchanged, which saves loading a ledger per trial.
type Pool struct {
	Bin    string // the folder that Build filled
	Parent string // where sandboxes go; the caller removes it

	mu   sync.Mutex
	idle []loan
}

// loan is a sandbox, what it was filled with, and how it looked before any use.
type loan struct {
	ledger, branch string
	box            *Sandbox
	fresh          Snapshot
}

// Lend runs use in a sandbox of the case, and returns what it changed there.
func (p *Pool) Lend(ctx context.Context, c suite.Case, use func(*Sandbox) error) (changed []string, err error) {
	l, err := p.take(ctx, c)
	if err != nil {
		return nil, err
	}
	if err := use(l.box); err != nil {
		return nil, errors.Join(err, l.box.Close())
	}
	after, err := l.box.Snapshot(ctx)
	changed = after.Changes(l.fresh)
	if err != nil || len(changed) > 0 {
		return changed, errors.Join(err, l.box.Close())
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, l)
	return nil, nil
}

// Fixture reads the truth of a case.
func (p *Pool) Fixture(ctx context.Context, c suite.Case) (fixture *suite.Fixture, err error) {
	_, err = p.Lend(ctx, c, func(box *Sandbox) (err error) {
		fixture, err = box.Fixture(ctx)
		return err
	})
	return fixture, err
}

func (p *Pool) take(ctx context.Context, c suite.Case) (loan, error) {
	if l, found := p.takeIdle(c); found {
		return l, nil
	}
	box, err := New(ctx, p.Bin, p.Parent, c)
	if err != nil {
		return loan{}, err
	}
	fresh, err := box.Snapshot(ctx)
	return loan{c.Ledger, c.Branch, box, fresh}, err
}

func (p *Pool) takeIdle(c suite.Case) (loan, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	at := slices.IndexFunc(p.idle, func(l loan) bool { return l.branch == c.Branch && l.ledger == c.Ledger })
	if at < 0 {
		return loan{}, false
	}
	l := p.idle[at]
	p.idle = slices.Delete(p.idle, at, at+1)
	return l, true
}
