package mcpproc

import (
	"slices"
	"testing"
)

func TestOnlyWindowsIgnoresTheCaseOfAName(t *testing.T) {
	command := Command{PassEnv: []string{"https_proxy", "ASSYNC_AGENT_HEADERS"}}
	parent := []string{"Path=bin", "HTTPS_PROXY=a", "https_proxy=b", "assync_home=c", "ASSYNC_AGENT_HEADERS=A: b", "Assync_Agent_Headers=A: b", "OTHER=d"}
	for system, want := range map[string][]string{
		"windows": {"Path=bin", "HTTPS_PROXY=a", "https_proxy=b", "assync_home=c", "ASSYNC_READ_ONLY=1"},
		"linux":   {"https_proxy=b", "ASSYNC_READ_ONLY=1"},
	} {
		if got := command.environment(parent, system); !slices.Equal(got, want) {
			t.Errorf("on %s the server gets %q, want %q", system, got, want)
		}
	}
}

func TestPostgresVariablesReachTheServer(t *testing.T) {
	wanted := []string{"PGHOST=db", "PGPASSWORD=hunter2", "PGCONNECT_TIMEOUT=3", "ASSYNC_DATABASE_URL=postgres://db/team"}
	got := Command{}.environment(append([]string{"PGP_PASSPHRASE=hunter2"}, wanted...), "linux")
	if want := slices.Concat(wanted, []string{"ASSYNC_READ_ONLY=1"}); !slices.Equal(got, want) {
		t.Errorf("the server gets %q, want %q", got, want)
	}
}
