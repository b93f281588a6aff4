package ops_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/query"
)

func after(id string, dependencies ...string) ops.MissionEdit {
	return ops.MissionEdit{ID: id, MissionFields: ops.MissionFields{DependsOn: dependencies}}
}

func TestReadyFollowsDependencies(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	// The first names two missions that come after it.
	b.must(b.carry(
		ledger.Record{ID: "mission_ship", Title: "Ship", Priority: new(query.Critical), DependsOn: []string{"mission_old", "mission_done"}},
		ledger.Record{ID: "mission_low", Title: "Low", Priority: new(query.Low), CreatedAt: noon(1, 1)},
		ledger.Record{ID: "mission_new", Title: "New", Priority: new(query.Medium), CreatedAt: noon(3, 1)},
		ledger.Record{ID: "mission_old", Title: "Old", CreatedAt: noon(2, 1)},
		ledger.Record{ID: "mission_done", Title: "Done", State: ledger.Completed},
	))
	ready := ops.Query{Ready: true}
	b.want(ready, "old new low")
	b.ok(b.person.Transition(t.Context(), ledger.Mission, ops.Transition{ID: "old", State: "cancelled"}))
	b.want(ready, "ship new low")

	_, err := b.agent.ReopenMission(t.Context(), "done", "")
	b.refused(err, ledger.NeedsPerson, "only a person can reopen")
	if reopened := b.ok(b.person.ReopenMission(t.Context(), "done", "")); !reopened.ClosedAt.IsZero() {
		t.Error("a reopened mission kept its closing time")
	}
	b.want(ready, "new done low")
	detail, err := b.person.Show(t.Context(), ledger.Mission, "ship", false)
	if b.must(err); *detail.Ready || !slices.Equal(detail.WaitsFor, []string{"mission_done"}) {
		t.Errorf("ready is %v, waiting for %v", *detail.Ready, detail.WaitsFor)
	}
	b.ok(b.person.EditMission(t.Context(), ops.MissionEdit{ID: "ship", Remove: []string{"done"}}))
	b.want(ready, "ship new done low")
}

func TestCyclesAreRefusedWithTheirPath(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	b.must(b.carry(
		ledger.Record{ID: "mission_a", Title: "A", Ref: "SHOP-1", DependsOn: []string{"mission_b"}, ParentID: "mission_c"},
		ledger.Record{ID: "mission_b", Title: "B", DependsOn: []string{"mission_c"}},
		ledger.Record{ID: "mission_c", Title: "C"},
	))
	_, err := b.person.EditMission(t.Context(), after("c", "shop-1"))
	b.refused(err, ledger.Conflict, "depends_on makes a cycle: mission_c -> SHOP-1 -> mission_b -> mission_c")
	_, err = b.person.EditMission(t.Context(), after("c", "c"))
	b.refused(err, ledger.Conflict, "mission_c -> mission_c")
	_, err = b.person.EditMission(t.Context(), ops.MissionEdit{ID: "c", MissionFields: ops.MissionFields{ParentID: "a"}})
	b.refused(err, ledger.Conflict, "parent_id makes a cycle: mission_c -> SHOP-1 -> mission_c")
	b.want(ops.Query{Ready: true}, "c")

	// Of several ways round, the shortest is named.
	b.must(b.carry(ledger.Record{ID: "mission_d", Title: "D", DependsOn: []string{"mission_a", "mission_c"}}))
	_, err = b.person.EditMission(t.Context(), after("c", "d"))
	b.refused(err, ledger.Conflict, "cycle: mission_c -> mission_d -> mission_c")

	// In bulk only the end counts: a link may be turned round, but not left broken.
	b.must(b.carry(ledger.Record{ID: "mission_c", Title: "C", DependsOn: []string{"mission_b"}}, ledger.Record{ID: "mission_b", Title: "B"}))
	x, y := ledger.Record{ID: "mission_x", Title: "X", DependsOn: []string{"mission_y"}}, ledger.Record{ID: "mission_y", Title: "Y", DependsOn: []string{"mission_x"}}
	b.refused(b.carry(x, y), ledger.Conflict, "mission_y -> mission_x -> mission_y")
	b.refused(b.carry(x), ledger.NotFound, "names mission_y, which is not in project_a")
}

func TestClaim(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	b.must(b.carry(
		ledger.Record{ID: "mission_theirs", Title: "Theirs", Priority: new(query.Critical), Assignee: "codex"},
		ledger.Record{ID: "mission_mine", Title: "Mine", Priority: new(query.High), Assignee: "@Agent"},
		ledger.Record{ID: "mission_free", Title: "Free"},
		ledger.Record{ID: "mission_later", Title: "Later", DependsOn: []string{"mission_free"}},
		ledger.Record{ID: "mission_stuck", Title: "Stuck", State: ledger.Blocked, DependsOn: []string{"mission_later"}},
	))
	for _, want := range []string{"mission_mine", "mission_free"} {
		if claimed := b.ok(b.agent.ClaimMission(t.Context(), ops.Claim{})); claimed.ID != want || claimed.State != ledger.Active {
			t.Errorf("claimed %s, now %s; want %s", claimed.ID, claimed.State, want)
		}
	}
	b.want(ops.Query{State: "active", Assignee: "agent", Text: "free"}, "free")
	_, err := b.agent.ClaimMission(t.Context(), ops.Claim{})
	b.refused(err, ledger.NotFound, "no mission of project_a is ready")
	for id, cause := range map[string]string{
		"theirs": "assigned to codex", "free": "already active", "later": "waits for mission_free", "stuck": "waits for mission_later",
	} {
		_, err := b.agent.ClaimMission(t.Context(), ops.Claim{ID: id})
		b.refused(err, ledger.Conflict, cause)
	}
}

func TestClaimTakesAnEpicsChild(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	b.must(b.carry(
		ledger.Record{ID: "mission_epic", Title: "Epic", Priority: new(query.Critical)},
		ledger.Record{ID: "mission_story", Title: "Story", ParentID: "mission_epic", Priority: new(query.Low)},
		ledger.Record{ID: "mission_step", Title: "Step", ParentID: "mission_story", Priority: new(query.Low)},
		ledger.Record{ID: "mission_finished", Title: "Finished epic", Priority: new(query.High)},
		ledger.Record{ID: "mission_done", Title: "Done", ParentID: "mission_finished", State: ledger.Completed},
		ledger.Record{ID: "mission_other", Title: "Other"},
	))
	for _, want := range []string{"mission_step", "mission_finished", "mission_other"} {
		if claimed := b.ok(b.agent.ClaimMission(t.Context(), ops.Claim{})); claimed.ID != want {
			t.Errorf("claimed %s; want %s", claimed.ID, want)
		}
	}
	_, err := b.agent.ClaimMission(t.Context(), ops.Claim{})
	b.refused(err, ledger.NotFound, "no mission of project_a is ready")
	b.ok(b.agent.ClaimMission(t.Context(), ops.Claim{ID: "epic"}))
}

func TestShelvedWorkIsNotReady(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	b.must(b.carry(
		ledger.Record{ID: "mission_idea", Title: "Idea", Labels: []string{"draft", "Shelved"}},
		ledger.Record{ID: "mission_task", Title: "Task", Labels: []string{"draft"}},
	))
	b.want(ops.Query{Ready: true}, "task")
	for id, want := range map[string]bool{"idea": false, "task": true} {
		if detail, err := b.agent.Show(t.Context(), ledger.Mission, id, false); err != nil || *detail.Ready != want {
			t.Errorf("%s is shown as %+v, with the error %v", id, detail, err)
		}
	}
}

func TestEditLosesNothingUnasked(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	b.must(b.carry(ledger.Record{ID: "mission_a", Title: "A", Goal: "Why", AcceptanceCriteria: []string{"One", "Two"}, Labels: []string{"bug"}}))
	edit := func(in ops.MissionEdit) ops.Written {
		in.ID = "a"
		return b.ok(b.agent.EditMission(t.Context(), in))
	}
	r := edit(ops.MissionEdit{
		Title: "B", AddCriteria: []string{"Three"}, Met: []int{3, 2},
		MissionFields: ops.MissionFields{Goal: " ", AcceptanceCriteria: []string{""}, Labels: []string{"BUG, web"}},
	})
	have := []any{r.Title, r.Goal, r.AcceptanceCriteria, r.CriteriaMet, r.Labels, r.Notice}
	if want := []any{"B", "Why", []string{"One", "Two", "Three"}, []string{"Two", "Three"}, []string{"bug", "web"}, ""}; !reflect.DeepEqual(have, want) {
		t.Errorf("have %q, want %q", have, want)
	}
	r = edit(ops.MissionEdit{Clear: []string{"goal"}, MissionFields: ops.MissionFields{AcceptanceCriteria: []string{"Two", "Four"}}})
	if r.Goal != "" || !slices.Equal(r.CriteriaMet, []string{"Two"}) || !strings.Contains(r.Notice, `replaced: "One", "Three"`) {
		t.Errorf("have %+v", r)
	}
	for cause, in := range map[string]ops.MissionEdit{
		"nothing to change":         {Title: " "},
		`"title" cannot be cleared`: {Clear: []string{"title"}},
		"no criterion 3":            {Met: []int{3}},
		"neither a label nor":       {Remove: []string{"docs"}},
	} {
		in.ID = "a"
		_, err := b.agent.EditMission(t.Context(), in)
		b.refused(err, ledger.Invalid, cause)
	}
}

func TestAnAgentsRetryMakesOneRecord(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	create := func(by ops.Service, goal string) ops.Written {
		return b.ok(by.CreateMission(t.Context(), ops.NewMission{Title: "Work", MissionFields: ops.MissionFields{Goal: goal}}))
	}
	first := create(b.agent, "One")
	if again := create(b.agent, "One"); again.ID != first.ID || !strings.Contains(again.Notice, "no second one") {
		t.Errorf("the retry gave %s after %s, with the notice %q", again.ID, first.ID, again.Notice)
	}
	create(b.agent, "Two")
	create(b.person, "One")
	create(b.person, "One")
	for range 2 {
		b.ok(b.agent.CreateHandoff(t.Context(), ops.NewHandoff{MissionID: first.ID, To: "reviewer"}))
		b.ok(b.agent.ProposeDecision(t.Context(), ops.NewDecision{Question: "Which?"}))
		if r := b.ok(b.agent.Comment(t.Context(), ops.NewComment{ID: first.ID, Text: "Begun"})); len(r.Comments) != 1 {
			t.Errorf("there are %d comments", len(r.Comments))
		}
	}
	for kind, want := range map[ledger.Kind]int{ledger.Mission: 4, ledger.Handoff: 1, ledger.Decision: 1} {
		if total := *b.list(ops.Query{Kind: kind}).Total; total != want {
			t.Errorf("there are %d %ss, want %d", total, kind, want)
		}
	}
}

func TestSecretsAreRefusedInEveryText(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	token := "ghp_" + strings.Repeat("q7Rw", 9)
	valid := ledger.Record{ID: "mission_a", Title: "A"}
	for _, f := range ledger.Mission.Fields() {
		if r := valid; f.Role == ledger.Words {
			f.Set(&r, ledger.Value{"use " + token})
			b.refused(b.carry(r), ledger.Invalid, f.Name+" holds a GitHub token")
		}
	}
	b.must(b.carry(valid))
	_, err := b.person.Comment(t.Context(), ops.NewComment{ID: "a", Text: token})
	b.refused(err, ledger.Invalid, "the comment holds")
}

func TestACommentGetsAroundNoRule(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	b.must(b.carry(
		ledger.Record{ID: "mission_a", Title: "A"},
		ledger.Record{ID: "decision_old", Question: "Old?", State: ledger.Resolved, Outcome: "A", ClosedAt: noon(1, 1)},
		ledger.Record{ID: "decision_new", Question: "New?", State: ledger.Resolved, Outcome: "B", ClosedAt: noon(2, 1)},
	))
	b.ok(b.agent.Comment(t.Context(), ops.NewComment{ID: "decision_old", Text: "I prefer this"}))
	_, err := b.agent.SupersedeDecision(t.Context(), ops.Supersession{ID: "new", By: "old"})
	b.refused(err, ledger.NeedsPerson, "resolved later")
	_, err = b.agent.EditDecision(t.Context(), ops.DecisionEdit{ID: "new", Outcome: "A"})
	b.refused(err, ledger.NeedsPerson, "only a person can edit it")

	request := b.ok(b.agent.RequestAuthorization(t.Context(), ops.Request{Action: ledger.Complete, TargetID: "a"}))
	b.ok(b.person.Comment(t.Context(), ops.NewComment{ID: "mission_a", Text: "Looks right"}))
	b.ok(b.person.Grant(t.Context(), request.ID, ""))
}

func TestNames(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	b.must(b.carry(
		ledger.Record{ID: "mission_634abc", Title: "A", Ref: "SHOP-63"},
		ledger.Record{ID: "mission_88c1d2", Title: "B", Ref: "SHOP-634"},
		ledger.Record{ID: "mission_63ffff", Title: "No ref"},
		ledger.Record{ID: "mission_1234ab", Title: "D", Ref: "SHOP-7.1"},
		ledger.Record{ID: "mission_5678ab", Title: "E", Ref: "SHOP-1234"},
	))
	for name, want := range map[string]string{
		"shop-63": "mission_634abc", " Shop-634 ": "mission_88c1d2", "88C1": "mission_88c1d2", "mission_88c1": "mission_88c1d2", "mission_634": "mission_634abc", //nolint:gocritic // the spaces are the case
		"5678": "mission_5678ab", "mission_1234": "mission_1234ab",
		"63": "", "634": "", "1234": "", "shop-6": "", "": "", "mission_": "",
	} {
		if shown, err := b.person.Show(t.Context(), ledger.Mission, name, false); shown.ID != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q, want %q: %v", name, shown.ID, want, err)
		}
	}
	_, err := b.person.CreateMission(t.Context(), ops.NewMission{Title: "C", MissionFields: ops.MissionFields{Ref: "shop-63"}})
	b.refused(err, ledger.Conflict, "already belongs to mission_634abc")
}

func TestMeMeansTheSameInEditsAsInLists(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	b.must(b.carry(ledger.Record{ID: "mission_a", Title: "A"}))
	for given, want := range map[string]string{"Me": "person", "codex,me": "codex, person", "@codex": "@codex"} {
		r := b.ok(b.agent.EditMission(t.Context(), ops.MissionEdit{ID: "a", MissionFields: ops.MissionFields{Assignee: given}}))
		if r.Assignee != want {
			t.Errorf("%q assigns %q, want %q", given, r.Assignee, want)
		}
		for _, name := range ledger.SplitList(given) {
			b.want(ops.Query{Assignee: name}, "a")
		}
	}
	if r := b.ok(b.agent.CreateHandoff(t.Context(), ops.NewHandoff{MissionID: "a", From: "me", To: "me"})); r.From != "agent" || r.To != "person" {
		t.Errorf("the handoff is from %s to %s", r.From, r.To)
	}
}

func TestAnAgentCannotRewordOrReorderDecisions(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	b.must(b.carry(
		ledger.Record{ID: "decision_open", Question: "Which?"},
		ledger.Record{ID: "decision_a", Question: "A?", State: ledger.Resolved, Outcome: "A", ClosedAt: noon(1, 1)},
		ledger.Record{ID: "decision_b", Question: "B?", State: ledger.Resolved, Outcome: "B", ClosedAt: noon(1, 1)},
	))
	_, err := b.agent.EditDecision(t.Context(), ops.DecisionEdit{ID: "open", Question: "Why?"})
	b.refused(err, ledger.NeedsPerson, "only a person can edit it")
	_, err = b.agent.SupersedeDecision(t.Context(), ops.Supersession{ID: "b", By: "a"})
	b.refused(err, ledger.NeedsPerson, "resolved later")
}

func TestRedactionReachesEachChangeOfAnEvent(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	// An imported history may name one field twice in an event.
	twice := []ledger.Change{{Field: "goal", After: ledger.Value{"hunter2"}}, {Field: "goal", Before: ledger.Value{"hunter2"}}}
	b.must(b.person.Write(t.Context(), func(w *ops.Write) error {
		mission := &ledger.Record{Kind: ledger.Mission, ID: "mission_a", ProjectID: projectID, State: ledger.Planned, Title: "A"}
		return w.Carry(nil, mission, w.Actor.NewEvent(w.Now, ledger.Import, projectID, mission.ID, twice))
	}))
	_, err := b.person.Redact(t.Context(), "mission_a", "goal")
	b.must(err)
	log, err := b.person.Audit(t.Context(), "", "mission_a", 10)
	if b.must(err); len(log.Events) != 2 || strings.Contains(fmt.Sprint(log.Events), "hunter2") {
		t.Errorf("the history is %v", log.Events)
	}
}
