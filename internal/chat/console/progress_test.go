package console

import (
	"testing"

	"assync/internal/agentrun"
	"assync/internal/toolfilter"
)

func TestAWrongGuessAtARefsKindLeavesNoLine(t *testing.T) {
	for tool, leavesLine := range map[string]bool{toolfilter.DecisionShow: false, toolfilter.StatusShow: true, toolfilter.MissionList: true} {
		call := agentrun.ToolFinished{Call: agentrun.Call{Tool: tool, Arguments: "{}", Prefetched: true}, Failed: true, Output: "Error: not found"}
		if line := new(progress).advance(call); (line != "") != leavesLine {
			t.Errorf("%s left %q", tool, line)
		}
	}
}
