package ledger_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"assync/internal/ledger"
	"assync/internal/query"
)

// A field that is missing from the descriptions would escape audit, search and redaction.
func TestEveryFieldIsDescribed(t *testing.T) {
	notFields := []string{"kind", "id", "project_id", "comments", "created_at", "updated_at", "closed_at", "revisions"}
	for member := range reflect.TypeFor[ledger.Record]().Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		at := slices.IndexFunc(ledger.Fields(), func(f ledger.Field) bool { return f.Name == name })
		if at < 0 {
			if !slices.Contains(notFields, name) {
				t.Errorf("%s has no description", name)
			}
			continue
		}
		var r ledger.Record
		ledger.Fields()[at].Set(&r, ledger.Value{"1"})
		if changes := ledger.Diff(&ledger.Record{}, &r); len(changes) != 1 || reflect.ValueOf(r).FieldByIndex(member.Index).IsZero() {
			t.Errorf("the description of %s sets %v", name, changes)
		}
	}
}

// Copies of a ledger on other machines, and of other releases, must agree on these.
func TestDerivedValuesNeverChange(t *testing.T) {
	for _, ref := range []string{"BACK-634", "back-634"} {
		if id := ledger.RefID(ledger.Mission, "project_a", ref); id != "mission_6c10501192e7d555" {
			t.Errorf("%s gives %s", ref, id)
		}
	}
	if ledger.DerivedID("comment", "ab", "c") == ledger.DerivedID("comment", "a", "bc") {
		t.Error("parts run together")
	}
}

func TestPriorityInJSON(t *testing.T) {
	for text, want := range map[string]ledger.Priority{`0`: query.Critical, `"High"`: query.High, `"P3"`: query.Low} {
		var have ledger.Priority
		if err := json.Unmarshal([]byte(text), &have); err != nil || have != want {
			t.Errorf("%s gives %d: %v", text, have, err)
		}
	}
	if err := json.Unmarshal([]byte("5"), new(ledger.Priority)); err == nil {
		t.Error("5 was accepted")
	}
}
