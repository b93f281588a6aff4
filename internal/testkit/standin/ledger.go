package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const status = `{"project": {"project_id": "project_atlas", "name": "Atlas"},
  "git": {"current_branch": "trunk", "head_sha": "9fceb02d0ae598e95dc970b74767f19372d61af8", "is_dirty": false}}`

func records(kind string) []string {
	return map[string][]string{
		"mission": {
			`{"mission_id": "mission_001", "name": "Index the archive", "status": "ACTIVE", "notes": "this mission is completed"}`,
			`{"mission_id": "mission_002", "name": "Ship the importer", "status": "COMPLETED"}`,
			`{"mission_id": "mission_003", "name": "Move to new storage", "status": "BLOCKED"}`,
		},
		"execution_handoff": {`{"handoff_id": "handoff_001", "mission_id": "mission_001", "status": "PENDING", "branch": "indexer"}`},
		"decision":          {`{"decision_id": "decision_001", "summary": "Which storage?", "status": "PENDING"}`},
	}[kind]
}

func (s *server) toolDefinitions() []string {
	const project = `{"type":"object","properties":{"project_id":{"type":"string"}}%s}`
	const byKey = `{"type":"object","properties":{"key":{"type":"string"}},"required":["key"]}`
	list := fmt.Sprintf(project, "")
	if s.requireProject {
		list = fmt.Sprintf(project, `,"required":["project_id"]`)
	}
	var definitions []string
	for _, tool := range [][2]string{
		{"assync_mission_delete", byKey},
		{"assync_status_show_and_reset", list},
		{"assync_decision_list", list},
		{"assync_decision_show", byKey},
		{"assync_execution_handoff_list", list},
		{"assync_execution_handoff_show", byKey},
		{"assync_mission_list", list},
		{"assync_mission_show", byKey},
		{"assync_status_show", fmt.Sprintf(project, "")},
	} {
		if strings.Contains(tool[0], s.tools) {
			definitions = append(definitions, fmt.Sprintf(
				`{"name":%q,"description":"Reads the ledger.","inputSchema":%s,"annotations":{"readOnlyHint":true}}`,
				tool[0], cmp.Or(s.scriptedSchema(tool[0]), s.schema, tool[1])))
		}
	}
	return definitions
}

func (s *server) read(request message) (text string, failed bool) {
	if text, found := s.scriptedResult(request); found {
		return text, false
	}
	if project, given := request.Params.Arguments["project_id"]; given && string(project) != `"project_atlas"` {
		return fmt.Sprintf("no project %s", project), true
	}
	name := strings.TrimPrefix(request.Params.Name, "assync_")
	if name == "status_show" {
		return status, false
	}
	if name == "mission_list" && s.listText != "" {
		return s.listText, false
	}
	if kind, isList := strings.CutSuffix(name, "_list"); isList {
		list := records(kind)
		for i := 0; kind == "mission" && i < s.missions; i++ {
			list = append(list, fmt.Sprintf(`{"mission_id": "mission_%06d", "status": "PLANNED", "name": %q}`, i, strings.Repeat("filler ", 25)))
		}
		return "[" + strings.Join(list, ", ") + "]", false
	}
	kind, isShow := strings.CutSuffix(name, "_show")
	if !isShow {
		return "WRITTEN", false
	}
	key, list := string(request.Params.Arguments["key"]), records(kind)
	if i := slices.IndexFunc(list, func(record string) bool { return strings.Contains(record, `_id": `+key+",") }); i >= 0 {
		return `{"data": ` + list[i] + `}`, false
	}
	return key + " not found", true
}
