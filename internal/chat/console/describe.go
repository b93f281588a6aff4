package console

import (
	"strings"

	"assync/internal/agentrun"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

func describeCall(call agentrun.Call, limit int) string {
	return strings.TrimSuffix(call.Tool+" "+termtext.Shorten(termtext.Line(call.Arguments), limit), " {}")
}

// describeQuestion shows far more of the arguments, since the user is asked to approve them.
func describeQuestion(call agentrun.Call) string {
	return "Run " + describeCall(call, 1000) + "? [y/n]"
}

func describeResult(result agentrun.ToolFinished) string {
	const limit = 120
	call := describeCall(result.Call, limit)
	switch {
	case result.Rejected:
		return "✗ " + call + ": rejected"
	case result.Failed:
		return "✗ " + call + ": " + termtext.Shorten(termtext.Line(strings.TrimPrefix(result.Output, "Error: ")), limit)
	}
	return "✓ " + call
}

// repairNote does not repeat the problems, which quote the unchecked text.
const repairNote = "✗ The draft failed the check against the ledger; asking again"

func describeFailure(err error) string {
	var report strings.Builder
	fault.Report(&report, err)
	return strings.TrimSuffix(report.String(), "\n")
}
