package postgres_test

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/ledger/store/sqlite"
	"assync/internal/testkit/pgtest"
)

// Both stores get the same calls. SQLite gets each in a new transaction, which remembers nothing.
func TestWhatATransactionRemembersFollowsItsWrites(t *testing.T) {
	t.Parallel()
	server := service(t, newTeam(t, pgtest.Shared(t)).url, "server").Store
	ids, refs, events := []string{"mission_a", "mission_b", "mission_c"}, []string{"A-1", "a-2", "A\x003"}, []string{"event_a", "event_b", "event_c"}
	some := func(rt *rapid.T, of []string) []string {
		return rapid.SliceOfDistinct(rapid.SampledFrom(of), rapid.ID).Draw(rt, "some")
	}
	step := func(rt *rapid.T, remote store.Tx, local store.Store) {
		n := rapid.IntRange(0, 2).Draw(rt, "which")
		id, state := ids[n], rapid.SampledFrom([]ledger.State{ledger.Planned, ledger.Active}).Draw(rt, "state")
		record := ledger.Record{Kind: ledger.Mission, ID: id, ProjectID: projectID, State: state, DependsOn: some(rt, ids)}
		if rapid.Bool().Draw(rt, "has a ref") {
			record.Ref = refs[n]
		}
		event := ledger.Event{ID: rapid.SampledFrom(events).Draw(rt, "event"), ProjectID: projectID, RecordID: id, At: ledger.Now()}
		linking := store.Filter{ProjectID: projectID, Classes: store.ClassesOf(ledger.Mission, state), Order: store.All, Facets: []store.Facet{store.LinksTo(id)}}
		calls := []func(tx store.Tx) any{
			func(tx store.Tx) any { return tx.Put(store.NewEntry(&record, false)) },
			func(tx store.Tx) any { return tx.Log(event) },
			func(tx store.Tx) any { return tx.Find(id) },
			func(tx store.Tx) any { return tx.FindRef(projectID, ledger.Mission, refs[n]) },
			func(tx store.Tx) any { return tx.Rows(id) },
			func(tx store.Tx) any { return fmt.Sprint(tx.History(id, -1)) },
			func(tx store.Tx) any { return len(tx.List(store.Query{Filter: linking, Limit: 9})[0].Rows) },
		}
		call := rapid.IntRange(0, len(calls)).Draw(rt, "call")
		if call == len(calls) {
			remote.Expect(store.Lookups{Records: some(rt, ids), Refs: some(rt, refs), Histories: ids, Linking: ids, Events: some(rt, events)})
			return
		}
		got := calls[call](remote)
		var want any
		wantErr := local.Update(t.Context(), func(tx store.Tx) error {
			want = calls[call](tx)
			return nil
		})
		if err := remote.Err(); err != nil || wantErr != nil || !reflect.DeepEqual(got, want) {
			rt.Fatalf("call %d gave %+v, %v on the server, and %+v, %v on SQLite", call, got, err, want, wantErr)
		}
	}
	undo := errors.New("each run starts empty")
	rapid.Check(t, func(rt *rapid.T) {
		local := sqlite.InMemory(false, nil)
		defer local.Close()
		must(t, local.Update(t.Context(), func(tx store.Tx) error {
			tx.PutProject(ledger.Project{ID: projectID})
			return nil
		}))
		err := server.Update(t.Context(), func(remote store.Tx) error {
			for range 40 {
				step(rt, remote, local)
			}
			return undo
		})
		if !errors.Is(err, undo) {
			rt.Fatal(err)
		}
	})
}
