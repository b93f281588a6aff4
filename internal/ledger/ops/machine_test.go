package ops_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/shared/fault"
	"assync/internal/testkit/storetest"
)

// legal states the rules a second time, apart from the code under test.
func legal(id string, from, to ledger.State) bool {
	moves := map[ledger.Kind]string{
		ledger.Mission: "planned>active planned>blocked planned>cancelled active>completed active>blocked active>planned " +
			"active>cancelled blocked>active blocked>planned blocked>cancelled planned>completed " +
			"completed>planned completed>active cancelled>planned cancelled>active",
		ledger.Handoff:       "pending>accepted pending>rejected accepted>completed",
		ledger.Decision:      "pending>resolved pending>superseded resolved>superseded",
		ledger.Authorization: "requested>granted requested>denied",
	}
	return slices.Contains(strings.Fields(moves[ledger.KindOf(id)]), string(from+">"+to))
}

type wish struct {
	target string
	to     ledger.State
}

// machine holds what the ledger should contain.
type machine struct {
	person, agent ops.Service
	order         []string
	states        map[string]ledger.State
	wishes        map[string]wish
	missionOf     map[string]string
	events        int
}

func (m *machine) pick(t *rapid.T, kind ledger.Kind) string {
	ids := slices.DeleteFunc(slices.Clone(m.order), func(id string) bool { return ledger.KindOf(id) != kind })
	if len(ids) == 0 {
		t.Skip("there is no such record yet")
	}
	return ids[rapid.IntRange(0, len(ids)-1).Draw(t, "record")]
}

func (m *machine) caller(t *rapid.T) ops.Service {
	if rapid.Bool().Draw(t, "agent") {
		return m.agent
	}
	return m.person
}

func (m *machine) added(t *rapid.T, record ops.Written, err error, state ledger.State) {
	if err != nil {
		t.Fatal(err)
	}
	if m.states[record.ID] == "" {
		m.order, m.states[record.ID] = append(m.order, record.ID), state
		m.events++
	}
}

func (m *machine) set(id string, to ledger.State) {
	m.states[id] = to
	m.events++
	for request, wish := range m.wishes {
		if wish.target == id && m.states[request] == ledger.Requested {
			m.set(request, ledger.Expired)
		}
	}
}

// moved checks the result of trying a move, and reports whether it was made.
func (m *machine) moved(t *rapid.T, by ops.Service, id string, to ledger.State, err error) bool {
	guarded := to == ledger.Resolved || to == ledger.Cancelled || to == ledger.Granted || to == ledger.Denied ||
		to == ledger.Superseded || // with no successor
		to == ledger.Completed && ledger.KindOf(id) == ledger.Mission
	reopens := !m.states[id].Open()
	allowed := legal(id, m.states[id], to) && (!guarded && !reopens || by.Actor.Via == ledger.CLI)
	if refused := fault.Is(err, ledger.IllegalTransition) || fault.Is(err, ledger.NeedsPerson); allowed && err != nil || !allowed && !refused {
		t.Fatalf("%s, %s to %s by %s: %v", id, m.states[id], to, by.Actor.Via, err)
	}
	if allowed {
		m.set(id, to)
	}
	return allowed
}

func (m *machine) create(t *rapid.T) {
	switch by := m.caller(t); rapid.IntRange(0, 2).Draw(t, "kind") {
	case 0:
		record, err := by.CreateMission(t.Context(), ops.NewMission{Title: fmt.Sprint("Work ", m.events)})
		m.added(t, record, err, ledger.Planned)
	case 1:
		mission := m.pick(t, ledger.Mission)
		record, err := by.CreateHandoff(t.Context(), ops.NewHandoff{MissionID: mission, To: fmt.Sprint("reviewer ", m.events)})
		if m.states[mission] != ledger.Cancelled {
			m.added(t, record, err, ledger.Pending)
			m.missionOf[record.ID] = mission
		} else if !fault.Is(err, ledger.IllegalTransition) {
			t.Fatalf("a handoff on a cancelled mission gave %v", err)
		}
	default:
		record, err := by.ProposeDecision(t.Context(), ops.NewDecision{Question: fmt.Sprint("Which? ", m.events)})
		m.added(t, record, err, ledger.Pending)
	}
}

func (m *machine) transition(t *rapid.T) {
	kind := rapid.SampledFrom([]ledger.Kind{ledger.Mission, ledger.Handoff}).Draw(t, "kind")
	by, id, to := m.caller(t), m.pick(t, kind), rapid.SampledFrom(kind.States()).Draw(t, "to")
	_, err := by.Transition(t.Context(), kind, ops.Transition{ID: id, State: string(to)})
	if to == ledger.Accepted && m.states[m.missionOf[id]] == ledger.Cancelled {
		if !fault.Is(err, ledger.IllegalTransition) {
			t.Fatalf("accepting the handoff of a cancelled mission gave %v", err)
		}
		return
	}
	m.moved(t, by, id, to, err)
}

func (m *machine) decide(t *rapid.T) {
	by, id := m.caller(t), m.pick(t, ledger.Decision)
	if rapid.Bool().Draw(t, "resolve") {
		_, err := by.ResolveDecision(t.Context(), id, "This", "")
		m.moved(t, by, id, ledger.Resolved, err)
		return
	}
	_, err := by.SupersedeDecision(t.Context(), ops.Supersession{ID: id})
	m.moved(t, by, id, ledger.Superseded, err)
}

func (m *machine) request(t *rapid.T) {
	action := rapid.SampledFrom([]ledger.Action{ledger.Complete, ledger.Cancel, ledger.Resolve}).Draw(t, "action")
	kind, to, _ := action.Effect()
	id := m.pick(t, kind)
	record, err := m.agent.RequestAuthorization(t.Context(), ops.Request{Action: action, TargetID: id, Outcome: "That"})
	if legal(id, m.states[id], to) {
		m.added(t, record, err, ledger.Requested)
		m.wishes[record.ID] = wish{id, to}
	} else if !fault.Is(err, ledger.IllegalTransition) {
		t.Fatalf("asking to %s %s, which is %s: %v", action, id, m.states[id], err)
	}
}

func (m *machine) answer(t *rapid.T) {
	by, id := m.caller(t), m.pick(t, ledger.Authorization)
	if rapid.Bool().Draw(t, "deny") {
		_, err := by.Deny(t.Context(), id, "")
		m.moved(t, by, id, ledger.Denied, err)
	} else if _, err := by.Grant(t.Context(), id, ""); m.moved(t, by, id, ledger.Granted, err) {
		m.set(m.wishes[id].target, m.wishes[id].to)
	}
}

func (m *machine) check(t *rapid.T) {
	listed := map[string]ledger.State{}
	for _, kind := range ledger.Kinds() {
		page, err := m.person.List(t.Context(), ops.Query{Kind: kind, Limit: 1000})
		if err != nil || *page.Total != len(page.Items) {
			t.Fatalf("%d %ss are listed and %d counted: %v", len(page.Items), kind, *page.Total, err)
		}
		for _, item := range page.Items {
			listed[item.ID] = item.State
		}
	}
	if !maps.Equal(listed, m.states) {
		t.Fatalf("have %v, want %v", listed, m.states)
	}
	if log, err := m.person.Audit(t.Context(), "", "", 1000); err != nil || len(log.Events) != m.events {
		t.Fatalf("have %d events, want %d: %v", len(log.Events), m.events, err)
	}
}

func TestTransitionsFollowTheRules(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		b := newBacklog(storetest.Case(t, rt))
		m := &machine{person: b.person, agent: b.agent, states: map[string]ledger.State{}, wishes: map[string]wish{}, missionOf: map[string]string{}}
		rt.Repeat(map[string]func(*rapid.T){
			"create": m.create, "transition": m.transition, "decide": m.decide, "request": m.request, "answer": m.answer, "": m.check,
		})
	})
}
