package adapter_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"assync/internal/agent/adapter"
	"assync/internal/toolfilter"
)

// Each wait is at least one round trip to a distant server.
func TestAnyNumberOfRefsTakesTwoWaits(t *testing.T) {
	t.Parallel()
	waits := 0
	server := adapter.Server{Read: func(_ context.Context, calls []adapter.Call) (outputs []adapter.Output, _ error) {
		waits++
		for _, call := range calls {
			output := adapter.Output{Text: "NOT_FOUND: no such record", Failed: true}
			if call.Tool == toolfilter.DecisionShow && strings.Contains(call.Arguments, "ADR-") {
				output = adapter.Output{Text: `{"id":"decision_1","state":"resolved"}`}
			}
			outputs = append(outputs, output)
		}
		return outputs, nil
	}}
	for _, name := range []string{toolfilter.MissionShow, toolfilter.HandoffShow, toolfilter.DecisionShow} {
		server.Tools = append(server.Tools, adapter.Tool{Name: name, InputSchema: json.RawMessage(`{"properties":{"id":{}}}`)})
	}
	if found := server.Named(t.Context(), []string{"ADR-3", "utf-8", "ADR-4"}); len(found) != 2 || waits != 2 {
		t.Errorf("found %v after %d waits", found, waits)
	}
}
