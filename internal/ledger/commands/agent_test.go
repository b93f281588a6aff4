package commands_test

import (
	"strings"
	"testing"

	"assync/internal/ledger"
	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

func TestAgentAnswersAboutFinishedWorkAndChangesNothing(t *testing.T) {
	t.Parallel()
	user := newUser(t)
	user.InitRepo()
	run := func(args ...string) string {
		return decode[ledger.Summary](t, user.Must("assync", append(args, "--json")...)).ID
	}
	run("project", "register", ".", "--id", "project_shop")
	mission := run("mission", "create", "Add a checkout page")
	run("mission", "transition", mission, "active")
	handoff := run("handoff", "create", mission, "--to", "reviewer", "--remaining", "Refunds")
	run("handoff", "accept", handoff)
	run("handoff", "complete", handoff)
	decision := run("decision", "propose", "Which provider?", "--mission", mission)
	run("decision", "resolve", decision, "The cheaper one")
	run("mission", "transition", mission, "completed")
	before := user.Must("assync", "export", "--all")

	answer := mission + " is completed, and " + decision + " is resolved."
	model := fakemodel.Start(t, fakemodel.InOrder(fakemodel.Call("assync_mission_show", `{"id":"`+mission+`"}`), fakemodel.Say(answer)))
	user.Setenv("OPENAI_BASE_URL="+model.URL, "OPENAI_API_KEY="+testkit.Key)
	if printed := user.Must("assync-agent", "How did the checkout page go?"); printed != answer {
		t.Errorf("the agent printed %q", printed)
	}
	shown := model.Requests()[1].Output("assync_mission_show")
	for _, fact := range []string{`"state":"completed"`, handoff, "The cheaper one"} {
		if !strings.Contains(shown, fact) {
			t.Errorf("the model was not shown %s in %s", fact, shown)
		}
	}
	if user.Must("assync", "export", "--all") != before {
		t.Error("the ledger changed")
	}
}
