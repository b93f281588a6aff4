package fault_test

import (
	"errors"
	"fmt"
	"testing"

	"assync/internal/shared/fault"
)

func TestAFaultHasOneCode(t *testing.T) {
	inner := fault.New(fault.Usage, "no such file")
	outer := fault.New(fault.ConfigInvalid, "line 9: %w", fmt.Errorf("server: %w", inner))
	if want := "CONFIG_INVALID: line 9: server: no such file"; outer.Error() != want || !errors.Is(outer, inner) {
		t.Errorf("got %q, want %q with its cause", outer, want)
	}
}
