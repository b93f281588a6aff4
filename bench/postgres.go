package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"

	"assync/evals/backlog"
)

// postgres is a server on which the benchmark makes databases of its own, and drops only those.
type postgres struct {
	ctx     context.Context
	url     string
	created []string
}

// inPostgres returns the same place with its ledger in a new database.
func (l *lab) inPostgres(server *postgres, p place) (place, error) {
	store, err := server.emptyStore()
	if err != nil {
		return p, err
	}
	// With the same file, each ledger's sync would also merge the other's export.
	p.env, p.shared = []string{store}, filepath.Join(p.home, "shared-postgres.jsonl")
	if _, err = l.output(p, l.binary("assync"), "import", p.source()); err == nil {
		_, err = l.output(p, l.binary("assync"), "project", "register", ".", "--id", backlog.Project)
	}
	return p, err
}

// emptyStore creates a database, and returns the variable that names it.
func (s *postgres) emptyStore() (string, error) {
	address, err := url.Parse(s.url)
	if err != nil || address.Scheme == "" {
		return "", errors.New("-postgres takes a URL, such as postgres://user@127.0.0.1:5432/postgres")
	}
	name := fmt.Sprintf("assync_bench_%d_%d", os.Getpid(), len(s.created))
	if err := s.exec(s.ctx, "CREATE DATABASE "+name); err != nil {
		return "", err
	}
	s.created, address.Path = append(s.created, name), "/"+name
	return "ASSYNC_DATABASE_URL=" + address.String(), nil
}

// dropAll also runs after Ctrl-C.
func (s *postgres) dropAll() error {
	var failures []error
	for _, name := range s.created {
		failures = append(failures, s.exec(context.WithoutCancel(s.ctx), "DROP DATABASE "+name))
	}
	return errors.Join(failures...)
}

func (s *postgres) exec(ctx context.Context, statement string) error {
	conn, err := pgx.Connect(ctx, s.url)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}
