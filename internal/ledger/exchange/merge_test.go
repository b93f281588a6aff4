package exchange_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/shared/fault"
)

// However three people edit and swap files, a file that was imported once changes
// nothing the second time, and two rounds of swapping leave them with one title.
func TestLedgersConverge(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		sides := []side{newSide(t, project+mission), newSide(t, project+mission), newSide(t, project+mission)}
		anyone := func() side { return sides[rapid.IntRange(0, 2).Draw(r, "side")] }
		swap := func(to side, file string) {
			_, err := to.load(file, exchange.Neither)
			if fault.Is(err, ledger.Conflict) {
				_, err = to.load(file, rapid.SampledFrom([]exchange.Side{exchange.Ours, exchange.Theirs}).Draw(r, "prefer"))
			}
			once := to.export(true)
			if _, again := to.load(file, exchange.Neither); err != nil || again != nil || to.export(true) != once {
				r.Fatalf("the import gave %v, then %v, of\n%s", err, again, file)
			}
		}
		files := []string{mission}
		r.Repeat(map[string]func(*rapid.T){
			"edit":   func(r *rapid.T) { anyone().retitle(rapid.SampledFrom([]string{"First", "B", "C"}).Draw(r, "title")) },
			"export": func(*rapid.T) { files = append(files, anyone().export(false)) },
			"import": func(r *rapid.T) { swap(anyone(), files[rapid.IntRange(0, len(files)-1).Draw(r, "file")]) },
		})
		for _, other := range sides[1:] {
			swap(sides[0], other.export(false))
		}
		title := func(s side) string { return strings.Split(strings.Split(s.export(false), `"title":`)[1], ",")[0] }
		for _, other := range sides[1:] {
			if _, err := other.load(sides[0].export(false), exchange.Neither); err != nil || title(other) != title(sides[0]) {
				r.Fatalf("%v: have %swant %s", err, other.export(false), sides[0].export(false))
			}
		}
	})
}

func TestRequestExpiresWhenAnImportChangesItsRecord(t *testing.T) {
	const request = `{"kind":"authorization","id":"authorization_1","action":"cancel","target_id":"mission_1","requested_by":"codex"}`
	a, b := newSide(t, project+mission+request), newSide(t, project+mission)
	b.retitle("Other work")
	a.expect(b.export(false), exchange.Neither, 1, `"state":"expired"`)

	// An answer in the same file stands.
	a, b = newSide(t, project+mission+request), newSide(t, project+mission+request)
	if _, err := b.Grant(t.Context(), "authorization_1", ""); err != nil {
		t.Fatal(err)
	}
	a.expect(b.export(false), exchange.Neither, 2, `"state":"granted"`)
}

func TestChangeInABackupIsLogged(t *testing.T) {
	s := newSide(t, project+mission)
	s.expect(strings.Replace(s.export(true), `"title":"First"`, `"title":"By hand"`, 1), exchange.Neither, 1, "By hand")
	if backup := s.export(true); !strings.Contains(backup, `"before":"First","after":"By hand"`) {
		t.Errorf("no event tells of the change:\n%s", backup)
	}
}
