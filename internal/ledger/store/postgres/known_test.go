package postgres_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlite"
	"assync/internal/testkit/pgtest"
)

// Both stores get the same writes, and only the server is told what to expect.
func TestWhatATransactionRemembersFollowsItsWrites(t *testing.T) {
	t.Parallel()
	server, file := service(t, newTeam(t, pgtest.Shared(t)).url, "server").Store, onFile(t)
	ids, refs, events := []string{"mission_a", "mission_b", "mission_c"}, []string{"A-1", "a-2", "A\x003"}, []string{"event_a", "event_b", "event_c"}
	some := func(rt *rapid.T, of []string) []string {
		return rapid.SliceOfDistinct(rapid.SampledFrom(of), rapid.ID).Draw(rt, "some")
	}
	step := func(rt *rapid.T, remote, local store.Tx) {
		n := rapid.IntRange(0, 2).Draw(rt, "which")
		id, state := ids[n], rapid.SampledFrom([]ledger.State{ledger.Planned, ledger.Active}).Draw(rt, "state")
		record := ledger.Record{Kind: ledger.Mission, ID: id, ProjectID: projectID, State: state, DependsOn: some(rt, ids)}
		if rapid.Bool().Draw(rt, "has a ref") {
			record.Ref = refs[n]
		}
		event := ledger.Event{ID: rapid.SampledFrom(events).Draw(rt, "event"), ProjectID: projectID, RecordID: id, At: ledger.Now()}
		linking := store.Filter{ProjectID: projectID, Classes: store.ClassesOf(ledger.Mission, state), Order: store.All, Facets: []store.Facet{store.LinksTo(id)}}
		calls := []func(tx store.Tx) (any, error){
			func(tx store.Tx) (any, error) { return nil, tx.Put(store.NewEntry(&record, false)) },
			func(tx store.Tx) (any, error) { return tx.Log(event) },
			func(tx store.Tx) (any, error) { return tx.Find(id) },
			func(tx store.Tx) (any, error) { return tx.FindRef(projectID, ledger.Mission, refs[n]) },
			func(tx store.Tx) (any, error) { return tx.Rows(id) },
			func(tx store.Tx) (any, error) { found, err := tx.History(id, -1); return fmt.Sprint(found), err },
			func(tx store.Tx) (any, error) {
				found, err := tx.List(store.Query{Filter: linking, Limit: 9})
				must(t, err)
				return len(found[0].Rows), nil
			},
		}
		call := rapid.IntRange(0, len(calls)).Draw(rt, "call")
		if call == len(calls) {
			must(t, remote.Expect(store.Lookups{Records: some(rt, ids), Refs: some(rt, refs), Histories: ids, Linking: ids, Events: some(rt, events)}))
			return
		}
		got, err := calls[call](remote)
		if want, wantErr := calls[call](local); err != nil || wantErr != nil || !reflect.DeepEqual(got, want) {
			rt.Fatalf("call %d gave %+v, %v on the server, and %+v, %v on SQLite", call, got, err, want, wantErr)
		}
	}
	undo := errors.New("each run starts empty")
	rapid.Check(t, func(rt *rapid.T) {
		err := server.Update(t.Context(), func(remote store.Tx) error {
			return file.Update(t.Context(), func(local store.Tx) error {
				for range 40 {
					step(rt, remote, local)
				}
				return undo
			})
		})
		if !errors.Is(err, undo) {
			rt.Fatal(err)
		}
	})
}

func onFile(t *testing.T) store.Store {
	t.Helper()
	s := ops.Service{Store: sqlite.New(filepath.Join(t.TempDir(), "ledger.db"), false), Actor: ledger.Actor{Name: "founder", Via: ledger.CLI}}
	t.Cleanup(func() { s.Store.Close() })
	_, err := s.Register(t.Context(), ops.Registration{Path: t.TempDir(), ID: projectID})
	must(t, err)
	return s.Store
}
