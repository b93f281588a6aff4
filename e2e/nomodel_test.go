package e2e_test

import (
	"strings"
	"testing"
)

// newKeyless has the sample ledger and no key. It fails the test if the model is asked.
func newKeyless(t *testing.T) *scene {
	t.Helper()
	s := newSample(t, says("Unused."))
	s.Setenv("OPENAI_API_KEY=")
	t.Cleanup(func() { s.requests(0) })
	return s
}

func TestNoModelAnswersPlainQuestions(t *testing.T) {
	t.Parallel()
	s := newKeyless(t)
	s.ask(howMany).fails(2, "OPENAI_API_KEY_REQUIRED", "--no-model", "--local")
	s.ask("--no-model", "Which decisions are pending?").answers("There is 1 pending decision.\n  " + signing)
	fields(t, s.ask("--no-model", "--json", howMany).Stdout, map[string]string{
		"answer": `"` + oneBlocked + `"`, "facts.0.query": `"count missions state:blocked"`, "requests": "0", "model": `""`, "checked": "true",
	})
	contains(t, s.ask("--no-model", "-v", howMany).Stderr, "query  count missions state:blocked\n")
	s.ask("--no-model", "--doctor").prints("7 of 7")
}

func TestNoModelDeclinesWhatItCannotRead(t *testing.T) {
	t.Parallel()
	s := newKeyless(t)
	const declined = "QUESTION_NOT_UNDERSTOOD"
	s.ask("--no-model", "How many missions are flummoxed?").fails(6, declined, "not understood: flummoxed\n", "drop --no-model")
	s.ask("--no-model", "How many of the Windows missions are flummoxed?").fails(6, declined, "The closest records:", "mission_a05be318")
	s.pipe("A log", "--no-model", howMany, "-").fails(6, declined, "attachment")
	fields(t, s.ask("--no-model", "--json", unread).Stdout, map[string]string{"error.code": `"` + declined + `"`, "answer": ""})
}

func TestATypedQueryIsExactAndItsMistakesAreErrors(t *testing.T) {
	t.Parallel()
	s := newKeyless(t)
	s.ask("--no-model", "count state:open by:assignee").answers("There are 3 open missions.\n  claude-code  1\n  nobody       2")
	s.ask("--no-model", "count label:zebras").answers(`There is no label "zebras".`)
	for query, cause := range map[string]string{"count state:launched": "planned", "list colour:red": "label:", "list closed:lately": "2026-07", `list label:"web`: "quot"} {
		s.ask("--no-model", query).fails(2, "[A-Z_]+", cause)
	}
	s.Setenv("OPENAI_API_KEY=any-key")
	s.ask("count state:launched").fails(2, "[A-Z_]+", "launched")
}

func TestNoModelInABatch(t *testing.T) {
	t.Parallel()
	got := newKeyless(t).pipe(howMany+"\n"+unread+"\ncount state:active\n", "--no-model", "--batch", "-")
	fields(t, "["+strings.ReplaceAll(strings.TrimSpace(got.Stdout), "\n", ",")+"]", map[string]string{
		"0.answer": `"` + oneBlocked + `"`, "1.error.code": `"QUESTION_NOT_UNDERSTOOD"`, "2.answer": `"` + oneActive + `"`, "#.requests": "[0,0,0]",
	})
	if got.Status != 1 {
		t.Errorf("got %+v", got.Outcome)
	}
}

func TestNoModelInAChat(t *testing.T) {
	t.Parallel()
	got := newKeyless(t).chat(howMany+"\nWhich of those are open?\ncount state:launched\ncount state:active\n", "--no-model")
	if got.Status != 1 || got.Stdout != oneBlocked+"\n"+oneActive+"\n" {
		t.Errorf("got %+v", got.Outcome)
	}
	contains(t, got.Stderr, "QUESTION_NOT_UNDERSTOOD: the question leans on the last answer", "launched", "2 of the lines")
}
