//go:build unix

package mcpproc

import (
	"strings"
	"testing"
)

func TestAServersDeathIsReportedThoughAHelperSharesItsPipes(t *testing.T) {
	t.Parallel()
	process, err := Start(Command{Args: []string{"/bin/sh", "-c", "trap '' TERM; sleep 600 & echo oops >&2; exit 3"}})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := process.Receive(); err == nil || !strings.HasSuffix(err.Error(), "(exit status 3); its stderr ends:\n  oops") {
		t.Errorf("got %v", err)
	}
}
