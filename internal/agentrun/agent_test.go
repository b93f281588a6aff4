package agentrun_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"assync/internal/agent/config"
	"assync/internal/agent/model"
	"assync/internal/agentrun"
	"assync/internal/shared/fault"
	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
	"assync/internal/toolfilter"
	"assync/internal/toolfilter/mcpproc"
)

func newAgent(tb testing.TB, script fake.Script, standinFlags ...string) (*agentrun.Agent, *fake.Server) {
	tb.Helper()
	return newAgentOn(tb, script, "standin", standinFlags...)
}

func newAgentOn(tb testing.TB, script fake.Script, program string, args ...string) (*agentrun.Agent, *fake.Server) {
	tb.Helper()
	server := fake.Start(tb, script)
	address, err := url.Parse(server.URL)
	if err != nil {
		tb.Fatal(err)
	}
	agent := agentrun.New(config.Settings{
		Model: fake.Model, Endpoint: model.Endpoint{URL: address, Key: testkit.Key}, Timeout: time.Minute, MaxTurns: 10,
		Server: mcpproc.Command{Args: append([]string{filepath.Join(testkit.Bin(tb), program)}, args...)},
	})
	tb.Cleanup(agent.Close)
	return agent, server
}

func turn(question, answer string) agentrun.Turn {
	return agentrun.Turn{{Kind: model.User, Text: question}, {Kind: model.Assistant, Text: answer}}
}

func TestARejectedCallNeverRuns(t *testing.T) {
	t.Parallel()
	agent, server := newAgent(t, fake.InOrder(fake.Write("Fine.")), "-die", toolfilter.MissionList)
	_, err := agent.Run(t.Context(), agentrun.Request{Question: "News?", Gate: func(_ context.Context, call agentrun.Call) (bool, error) {
		return call.Tool != toolfilter.MissionList, nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	if got := server.Requests()[0].Ledger(); !strings.Contains(got, "list missions limit:20: You rejected") {
		t.Errorf("the model was told %q", got)
	}
}

func TestAnObserversErrorStopsTheRunAtAnyEvent(t *testing.T) {
	t.Parallel()
	agent, _ := newAgent(t, func(r fake.Request) fake.Reply {
		if r.Output(toolfilter.MissionShow) == "" {
			return fake.Call(toolfilter.MissionShow, `{"key":"mission_001"}`)
		}
		return fake.Write("Fine.")
	})
	full := errors.New("the log is full")
	for last := 1; ; last++ {
		seen := 0
		result, err := agent.Run(t.Context(), agentrun.Request{Question: "News?", Stream: true, Observe: func(agentrun.Event) error {
			if seen++; seen == last {
				return full
			}
			return nil
		}})
		if seen < last {
			if err != nil || seen != 16 { // connected, five calls of two events, two requests of two, one draft
				t.Errorf("a whole run had %d events, %v", seen, err)
			}
			return
		}
		if !errors.Is(err, full) || seen != last || result.Answer != "" {
			t.Fatalf("stopping at event %d: %d events, %+v, %v", last, seen, result, err)
		}
	}
}

func TestAnEarlierAnswerVouchesForAnID(t *testing.T) {
	t.Parallel()
	agent, server := newAgent(t, fake.InOrder(fake.Write("I meant mission_001.")))
	agent.Settings.NoPrefetch = true // so the id can only come from the history
	history := []agentrun.Turn{turn("News?", "mission_001 is active.")}
	if _, err := agent.Run(t.Context(), agentrun.Request{Question: "Which?", History: history}); err != nil {
		t.Fatal(err)
	}
	if body := server.Requests()[0].Body; !strings.Contains(body, "mission_001 is active.") {
		t.Errorf("the turn sent %s", body)
	}
}

func TestStatesDoNotCarryOverBetweenTurns(t *testing.T) {
	t.Parallel()
	agent, _ := newAgent(t, fake.InOrder(fake.Write("mission_002 is active.")))
	_, err := agent.Run(t.Context(), agentrun.Request{Question: "Still?", History: []agentrun.Turn{turn("News?", "mission_002 is active.")}})
	if !fault.Is(err, fault.NotGrounded) {
		t.Errorf("got %v", err)
	}
}

func TestOlderTurnsLeaveARequestThatIsTooLong(t *testing.T) {
	t.Parallel()
	agent, _ := newAgent(t, func(r fake.Request) fake.Reply {
		if strings.Contains(r.Body, "turn 5") || !strings.Contains(r.Body, "turn 7") {
			return fake.Fail(400, "context_length_exceeded", "too long")
		}
		return fake.Write("Fine.")
	})
	var history []agentrun.Turn
	for i := range 8 {
		history = append(history, turn(fmt.Sprint("turn ", i), "Yes."))
	}
	if result, err := agent.Run(t.Context(), agentrun.Request{Question: "More?", History: history}); err != nil || result.HistoryTurns != 2 {
		t.Errorf("sent %d turns, %v", result.HistoryTurns, err)
	}
}

func TestNewestIsTheLongestTailThatFits(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		var history []agentrun.Turn
		for i, size := range rapid.SliceOfN(rapid.IntRange(0, 100<<10), 0, 20).Draw(t, "sizes") {
			history = append(history, turn(fmt.Sprint(i), strings.Repeat("x", size)))
		}
		kept := agentrun.Newest(history, agentrun.HistoryBudget, agentrun.ImageBudget)
		first := len(history) - len(kept)
		size, _ := slices.Concat(kept...).Size()
		withOneMore, _ := slices.Concat(history[max(first-1, 0):]...).Size()
		if size > agentrun.HistoryBudget || first > 0 && withOneMore <= agentrun.HistoryBudget || len(kept) > 0 && kept[0][0].Text != fmt.Sprint(first) {
			t.Errorf("kept %d of %d turns, %d bytes", len(kept), len(history), size)
		}
	})
}

func TestCutKeepsToItsBudget(t *testing.T) {
	t.Parallel()
	got := agentrun.Cut(strings.Repeat("é", 500), 201)
	if len(got) > 201 || !utf8.ValidString(got) || !strings.Contains(got, "Cut from 1000 bytes") {
		t.Errorf("got %q", got)
	}
}
