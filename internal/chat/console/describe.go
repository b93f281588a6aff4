package console

import (
	"strings"

	"assync/internal/agentrun"
	"assync/internal/shared/termtext"
)

func describeCall(call agentrun.Call, limit int) string {
	return strings.TrimSuffix(call.Tool+" "+termtext.Shorten(termtext.Line(call.Arguments), limit), " {}")
}

// describeQuestion shows far more of the arguments, since the user is asked to approve them.
func describeQuestion(call agentrun.Call) string {
	return "Run " + describeCall(call, 1000) + "? [y/n]"
}

// describeStep returns the line that tells of an event, if there is one.
func describeStep(event agentrun.Event) string {
	const limit = 120
	switch event := event.(type) {
	case agentrun.ToolFinished:
		if !event.Failed {
			return "✓ " + describeCall(event.Call, limit)
		}
		return "✗ " + describeCall(event.Call, limit) + ": " + termtext.Shorten(termtext.Line(strings.TrimPrefix(event.Output, "Error: ")), limit)
	case agentrun.Repairing: // Its problems are left out, since they quote the unchecked text.
		return "✗ The reply failed the check against the ledger; asking again"
	case agentrun.Answered:
		return "Query: " + termtext.Line(event.Query)
	}
	return ""
}
