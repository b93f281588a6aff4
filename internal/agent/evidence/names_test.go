package evidence_test

import (
	"testing"

	"pgregory.net/rapid"

	"assync/internal/agent/evidence"
)

func TestSameNameAgreesWithFold(t *testing.T) {
	if !evidence.SameName("mission_id", "Mission ID") || evidence.SameName("mission_id", "mission_ids") {
		t.Error("only separators and letter case may differ")
	}
	name := rapid.StringOfN(rapid.SampledFrom([]rune("aAéÉ_- ")), 0, 4, -1)
	rapid.Check(t, func(t *rapid.T) {
		a, b := name.Draw(t, "a"), name.Draw(t, "b")
		if got, want := evidence.SameName(a, b), evidence.Fold(a) == evidence.Fold(b); got != want {
			t.Fatalf("SameName(%q, %q) is %v", a, b, got)
		}
	})
}
