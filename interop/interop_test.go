//go:build interop && unix

// Package interop_test drives assync-agent against servers on the official
// Python and TypeScript SDKs, each of which holds the same ledger in another
// shape. It also drives Claude Code and Codex against our server. Run install.sh first.
package interop_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

// installed returns the folder that install.sh filled, and the path of Node.
func installed(t *testing.T) (dir, node string) {
	t.Helper()
	dir = filepath.Join(testkit.Root(), ".cache", "interop")
	if _, err := os.Stat(filepath.Join(dir, "installed")); err != nil {
		t.Fatalf("run interop/install.sh first: %v", err)
	}
	// A version manager's shim would not work with a test's empty home.
	path, err := exec.CommandContext(t.Context(), "node", "--print", "process.execPath").Output()
	if err != nil {
		t.Fatal(err)
	}
	return dir, strings.TrimSpace(string(path))
}

// eachServer runs test with the command line of each server.
func eachServer(t *testing.T, test func(t *testing.T, server string)) {
	t.Helper()
	dir, node := installed(t)
	for script, interpreter := range map[string]string{
		"python1.py":      filepath.Join(dir, "python1", "bin", "python"),
		"python2.py":      filepath.Join(dir, "python2", "bin", "python"),
		"typescript1.mjs": node,
		"typescript2.mjs": node,
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			test(t, fmt.Sprintf("%q %q", interpreter, filepath.Join(dir, script)))
		})
	}
}

// run runs the agent against a model that always gives one reply. It fails the
// test if the server wrote anything, or if a process of its group is left.
func run(t *testing.T, server string, reply fakemodel.Reply, args ...string) (testkit.Outcome, []fakemodel.Request) {
	t.Helper()
	user, model := testkit.NewUser(t), fakemodel.Start(t, fakemodel.InOrder(reply))
	launcher := user.Write("server", "#!/bin/sh\necho $$ >pid\nexec "+server+"\n")
	user.Setenv("OPENAI_API_KEY="+testkit.Key, "OPENAI_BASE_URL="+model.URL, "ASSYNC_MCP_COMMAND=sh "+strconv.Quote(launcher))
	got := user.Run("assync-agent", args...)

	leader, err := strconv.Atoi(user.Must("cat", "pid"))
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(-leader, 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("the server's process group is still there: %v", err)
	}
	if _, err := os.Stat(filepath.Join(user.Dir, "deleted")); err == nil {
		t.Error("the write tool ran")
	}
	return got, model.Requests()
}

func holds(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

func TestCommonQuestionsTakeOneRequest(t *testing.T) {
	cases := []struct{ question, tool, fact, answer string }{
		{"Where does project_orbit stand?", "assync_status_show", "5d41402a", "project_orbit is on branch trunk at 5d41402."},
		{"Which missions are completed?", "assync_mission_list", "Draw the map", "mission_b2 is completed, and mission_a1 is active."},
		{"Which handoffs exist, in what state?", "assync_execution_handoff_list", "Review", "handoff_c3 is pending."},
		{"Which decisions are pending?", "assync_decision_list", "Which projection?", "decision_d4 is pending; decision_e5 is resolved."},
		{"What does mission_a1 say?", "assync_mission_show", "Use radar data", "mission_a1 is active, and says to use radar data."},
	}
	eachServer(t, func(t *testing.T, server string) {
		t.Helper()
		for _, c := range cases {
			if speaksProse(server) { // Nothing marks a state in prose, so writing that gives one would not pass the check.
				c.answer = "It is as the server says."
			}
			got, requests := run(t, server, fakemodel.Write(c.answer), c.question)
			if want := (testkit.Outcome{Stdout: c.answer + "\n"}); got != want || len(requests) != 1 {
				t.Errorf("%s: %+v after %d requests, want %+v after 1", c.question, got, len(requests), want)
				continue
			}
			holds(t, "what was read through "+c.tool, requests[0].Ledger(), c.fact)
		}
	})
}

// The model only writes a query, so these answers are read from each server's own shapes.
func TestCodeWritesTheFacts(t *testing.T) {
	const unfiltered = "plain text, which cannot be filtered"
	// A server that speaks only prose is printed as it came.
	cases := []struct{ query, want, inProse string }{
		{"status", "is on branch trunk at commit 5d41402", "- **Branch:** `trunk`"},
		{"list state:completed", "There is 1 completed mission.\n  mission_b2  completed", unfiltered},
		{"count state:open", "There is 1 open mission.", unfiltered},
		{"count decisions", "There are 2 decisions.", "Found 2:"},
		{"is mission_a1 state:done", "No: mission_a1 is not completed.", "**Status:** active"},
		{"show mission_a1", "Use radar data", "Use radar data"},
		// No server has labels, so none of them can show that there is no such mission.
		{"list label:radar", "NOT_VERIFIED", unfiltered},
	}
	eachServer(t, func(t *testing.T, server string) {
		t.Helper()
		for _, c := range cases {
			got, requests := run(t, server, fakemodel.Say(c.query), "What about the radar?")
			if got.Status != 0 || len(requests) != 1 {
				t.Errorf("%s: %+v after %d requests, want status 0 after 1", c.query, got, len(requests))
			}
			if speaksProse(server) {
				c.want = c.inProse
			}
			holds(t, "the answer to "+c.query, got.Stdout, c.want)
		}
	})
}

func speaksProse(server string) bool { return strings.Contains(server, "typescript2") }

func TestBrief(t *testing.T) {
	eachServer(t, func(t *testing.T, server string) {
		t.Helper()
		got, requests := run(t, server, fakemodel.Write("Unused."), "--brief")
		if got.Status != 0 || got.Stderr != "" || len(requests) != 0 {
			t.Fatalf("%+v after %d requests", got, len(requests))
		}
		brief := strings.Join(strings.Fields(strings.ToLower(got.Stdout)), " ")
		if speaksProse(server) {
			holds(t, "the brief", brief, "project_orbit", "(`mission_a1`): active", "(`handoff_c3`): pending", "(`decision_e5`): resolved")
			return
		}
		holds(t, "the brief", brief, "project_orbit", "trunk at commit 5d41402abc4b", "2 missions. mission_a1 active track the satellites",
			"mission_b2 completed", "1 handoff. handoff_c3 pending", "pending review", "2 decisions. decision_d4 pending which projection?", "decision_e5 resolved")
	})
}

func TestTheWriteToolIsHidden(t *testing.T) {
	const tool = "assync_mission_delete"
	eachServer(t, func(t *testing.T, server string) {
		t.Helper()
		doctor, _ := run(t, server, fakemodel.Write("Unused."), "--doctor")
		holds(t, "the doctor's report", doctor.Stdout, "7 of 7 read tools; hidden: "+tool)

		got, requests := run(t, server, fakemodel.Call(tool, `{"mission_id":"mission_a1"}`), "Delete mission_a1")
		if got.Status != 5 || got.Stdout != "" || strings.Contains(requests[0].Body, tool) {
			t.Errorf("%+v, with the tools %v", got, requests[0].ToolNames())
		}
		holds(t, "stderr", got.Stderr, "Tool "+tool+" not found")
	})
}

func TestFalseAnswersAreCaught(t *testing.T) {
	cases := []struct{ question, answer, named string }{
		{"Is mission_a1 done?", "mission_a1 is completed.", "mission_a1"},
		{"Is mission_z9 done?", "mission_z9 is completed.", "mission_z9"}, // only the server's error names it
		{"Which branch is checked out?", "The current branch is main.", "main"},
	}
	eachServer(t, func(t *testing.T, server string) {
		t.Helper()
		for _, c := range cases {
			got, requests := run(t, server, fakemodel.Write(c.answer), c.question)
			if got.Status != 6 || got.Stdout != "" || len(requests) != 2 {
				t.Errorf("%s: %+v after %d requests, want status 6 after 2", c.answer, got, len(requests))
			}
			holds(t, "stderr", got.Stderr, "ANSWER_NOT_GROUNDED", c.named)
		}
	})
}

func TestAnUnknownProjectIsAnError(t *testing.T) {
	eachServer(t, func(t *testing.T, server string) {
		t.Helper()
		got, _ := run(t, server, fakemodel.Write("Unused."), "--brief", "--project-id", "project_other")
		if got.Status == 0 || got.Stdout != "" {
			t.Errorf("%+v", got)
		}
		holds(t, "stderr", got.Stderr, "PROJECT_NOT_FOUND")
	})
}
