package tracker

import (
	"fmt"
	"strings"
	"testing"

	"assync/internal/ledger"
)

func BenchmarkReadBeads(b *testing.B) {
	const issues = 10_000
	var file strings.Builder
	for i := range issues {
		fmt.Fprintf(&file, `{"id":"bd-%d","title":"Issue %[1]d","description":%q,"status":"open","priority":2,"issue_type":"bug",`+
			`"created_at":"2026-07-01T09:00:00Z","dependencies":[{"depends_on_id":"bd-%d","type":"blocks"}]}`+"\n",
			i, strings.Repeat("Some words. ", 50), (i+1)%issues)
	}
	b.SetBytes(int64(file.Len()))
	for b.Loop() {
		equal(b, "missions", readFile(b, file.String()).States[ledger.Mission][ledger.Planned], issues)
	}
}
