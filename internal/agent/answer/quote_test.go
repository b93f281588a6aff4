package answer

import (
	"testing"

	"assync/internal/agent/adapter"
	"assync/internal/query/search"
)

func TestTheBestPassageGivesTheReason(t *testing.T) {
	text := "## Decision\n\n![A diagram](queue.png)\n\nWe use a queue.\n\nIt has three workers.\n\n- [x] Tell the team\n\n" +
		"We looked at cron.\n\nWe chose it because:\n\n- a job must survive\n  a restart\n\n## Plan\n\nAvoid a big release, since that is risky."
	passages := passagesOf(adapter.Shown{Fields: []adapter.Field{{Name: "rationale", Values: []string{text}}}})
	rank(passages, search.About("Why did we choose a queue?"), "Use a queue")
	if want := "We chose it because:\n- a job must survive a restart"; len(passages) != 5 || passages[0].text != want || passages[0].source != "Decision" {
		t.Errorf("the passages are %+v, want five, and first %q", passages, want)
	}
}

func TestTextIsCutBetweenSentences(t *testing.T) {
	for text, want := range map[string]string{
		"It fits.": "It fits.",
		"One is here. Two is v1.2 now. Three is too long.": "One is here. Two is v1.2 now. …",
		"No stop comes before mission_0123456789abcdef":    "No stop comes before …",
	} {
		if got := cut(text, 36); got != want {
			t.Errorf("%q is cut to %q, want %q", text, got, want)
		}
	}
}
