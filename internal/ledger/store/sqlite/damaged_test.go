package sqlite_test

import (
	"bytes"
	"database/sql"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/sample"
	"assync/internal/ledger/store/sqlite"
)

// damaged returns a ledger file that holds the backup, after some SQL has run on it.
func damaged(t *testing.T, backup []byte, damage string) ops.Service {
	t.Helper()
	path := filepath.Join(t.TempDir(), "ledger.db")
	s := ops.Service{Store: sqlite.New(path, false), ProjectID: sample.ProjectID, Actor: ledger.Actor{Name: "kim", Via: ledger.CLI}}
	t.Cleanup(func() { s.Store.Close() })
	if _, err := exchange.Import(t.Context(), s, bytes.NewReader(backup), exchange.Options{}); err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(damage); err != nil {
		t.Fatal(err)
	}
	return s
}

// A read that fails finds nothing, which must never pass for a result.
func TestAFailedReadFailsItsOperation(t *testing.T) {
	t.Parallel()
	var backup bytes.Buffer
	if err := exchange.Export(t.Context(), ops.Service{Store: sample.Open(t.TempDir(), true)}, &backup, true); err != nil {
		t.Fatal(err)
	}
	const mission = "mission_a05be318"
	ctx, whole := t.Context(), damaged(t, backup.Bytes(), "SELECT 1")
	list := func(filter string) func(ops.Service) (any, error) {
		return func(s ops.Service) (any, error) {
			return s.List(ctx, ops.Query{Kind: ledger.Mission, Filter: filter, Limit: 9})
		}
	}
	operations := map[string]func(ops.Service) (any, error){
		"list": list("state:open"), "scan": list("by:label"), "search": list("text:windows"),
		"status":  func(s ops.Service) (any, error) { return s.Status(ctx, "", ops.StatusOptions{Names: true}) },
		"show":    func(s ops.Service) (any, error) { return s.Show(ctx, ledger.Mission, mission, true) },
		"history": func(s ops.Service) (any, error) { return s.History(ctx, "", "limit:5") },
		"import": func(s ops.Service) (any, error) {
			return exchange.Import(ctx, s, bytes.NewReader(backup.Bytes()), exchange.Options{DryRun: true})
		},
		"export": func(s ops.Service) (any, error) {
			var out strings.Builder
			err := exchange.Export(ctx, s, &out, true)
			if err != nil && (!strings.HasPrefix(backup.String(), out.String()) || out.Len() == backup.Len()) {
				t.Errorf("an export that failed wrote more than the start of a whole one:\n%s", &out)
			}
			return out.String(), err
		},
	}
	for _, damage := range []string{
		"DROP TABLE events", "DROP TABLE facets", "DROP TABLE counts", "DROP TABLE settings", "DROP TABLE search",
		"ALTER TABLE projects RENAME TO gone", "UPDATE records SET body = '{'", "UPDATE records SET summary = '{'",
	} {
		s, failures := damaged(t, backup.Bytes(), damage), 0
		for name, run := range operations {
			want, wantErr := run(whole)
			switch have, err := run(s); {
			case wantErr != nil:
				t.Fatalf("%s: %v", name, wantErr)
			case err != nil && ledger.Fault(err).Code == ledger.Failed:
				failures++
			case err != nil || !reflect.DeepEqual(have, want):
				t.Errorf("after %s, %s gave %+v, %v", damage, name, have, err)
			}
		}
		if failures == 0 {
			t.Errorf("after %s, nothing failed", damage)
		}
	}
}
