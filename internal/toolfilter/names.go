// Package toolfilter is the only way to the MCP server, and lets nothing through
// but calls of the seven read-only tools. See docs/read-only.md.
package toolfilter

import "slices"

// The seven read-only tools. No setting and no server can add to them.
const (
	StatusShow   = "assync_status_show"
	MissionList  = "assync_mission_list"
	MissionShow  = "assync_mission_show"
	HandoffList  = "assync_execution_handoff_list"
	HandoffShow  = "assync_execution_handoff_show"
	DecisionList = "assync_decision_list"
	DecisionShow = "assync_decision_show"
)

// Names lists the seven tools in the order in which the model sees them.
func Names() []string {
	return []string{StatusShow, MissionList, MissionShow, HandoffList, HandoffShow, DecisionList, DecisionShow}
}

// Allowed reports whether name is exactly one of the seven.
func Allowed(name string) bool { return slices.Contains(Names(), name) }
