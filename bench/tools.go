package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// toolSteps calls each tool of the server. A line is the tool's name less "assync_", and its arguments.
func toolSteps(head string) []step {
	return []step{
		{line: `status_show {}`, want: head},
		{line: `status_show {"all":true}`, want: "project_site"},
		{line: `mission_list {}`, want: "mission_"},
		{line: `mission_list {"ready":true}`, want: "mission_82a5f8c0"},
		{line: `mission_list {"state":"completed","assignee":"codex"}`, want: "mission_"},
		{line: `mission_list {"since":"7d"}`, want: "mission_"},
		{line: `mission_list {"text":"kanban"}`, want: "mission_"},
		{line: `mission_list {"about":"Is the kanban drag and drop done?"}`, want: "mission_8f62d913"},
		{line: `mission_show {"id":"BACK-468"}`, want: "Keep labels"},
		{line: `execution_handoff_list {}`, want: "handoff_"},
		{line: `execution_handoff_show {"id":"8be4026f"}`, want: "Finnish"},
		{line: `decision_list {}`, want: "decision_"},
		{line: `decision_show {"id":"8519be6c"}`, want: "Tailwind"},
		{line: `mission_create {"title":"Task-$N"}`, want: "planned", saves: "MISSION"},
		{line: `mission_edit {"id":"$MISSION","goal":"Goal"}`, want: "planned"},
		{line: `mission_claim {"id":"$MISSION"}`, want: "active"},
		{line: `comment_add {"id":"$MISSION","text":"Remark"}`, want: "mission_"},
		{line: `execution_handoff_create {"mission_id":"$MISSION","to":"codex","remaining":["Step"]}`, want: "pending", saves: "HANDOFF"},
		{line: `execution_handoff_transition {"id":"$HANDOFF","state":"accepted"}`, want: "accepted"},
		{line: `mission_transition {"id":"$MISSION","state":"blocked","note":"Waits"}`, want: "blocked"},
		{line: `decision_propose {"question":"Old-$N"}`, want: "pending", saves: "OLD"},
		{line: `decision_propose {"question":"New-$N"}`, want: "pending", saves: "NEW"},
		{line: `decision_supersede {"id":"$OLD","by":"$NEW"}`, want: "superseded"},
		{line: `authorization_request {"action":"cancel","target_id":"$MISSION"}`, want: "requested"},
		{line: `authorization_list {}`, want: "authorization_"},
		{line: `audit_list {}`, want: "mission_"},
		{line: `project_register {"path":"$EMPTY","id":"project_extra"}`, want: "project_extra"},
		{line: `project_list {}`, want: "project_extra"},
		{line: `project_remove {"id":"project_extra"}`, want: "project_extra"},
	}
}

func (l *lab) toolTable(rounds int, columns []column) (string, error) {
	var rows [][]string
	for _, s := range toolSteps("") {
		rows = append(rows, []string{s.label()})
	}
	for _, c := range columns {
		medians, err := l.timeTools(rounds, c.place)
		if err != nil {
			return "", fmt.Errorf("%s: %w", c.heading, err)
		}
		for row, took := range medians {
			rows[row] = append(rows[row], duration(took))
		}
	}
	t := columnTable("Tool, on a running server", columns)
	for _, cells := range rows {
		t.add(cells...)
	}
	return t.String(), nil
}

// timeTools fails if the server has a tool that no step times.
func (l *lab) timeTools(rounds int, p place) ([]time.Duration, error) {
	session, err := l.connect(p)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	steps, vars := toolSteps(p.head), newVariables()
	for tool, err := range session.Tools(l.ctx, nil) {
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(steps, func(s step) bool { return strings.HasPrefix("assync_"+s.line, tool.Name+" ") }) {
			return nil, fmt.Errorf("no step times the tool %s", tool.Name)
		}
	}
	if vars.saved["EMPTY"], err = os.MkdirTemp(filepath.Dir(p.repo), ""); err != nil {
		return nil, err
	}
	return l.timeSteps(session, rounds, steps, vars)
}

// timeSteps returns the median time of each step, as a client sees it. A first round is not counted.
func (l *lab) timeSteps(session *mcp.ClientSession, rounds int, steps []step, vars *variables) ([]time.Duration, error) {
	times := make([][]time.Duration, len(steps))
	for range rounds + 1 {
		for i, s := range steps {
			took, err := l.callTool(session, s, vars)
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], took)
		}
	}
	var medians []time.Duration
	for _, all := range times {
		medians = append(medians, median(all[1:], func(d time.Duration) time.Duration { return d }))
	}
	return medians, nil
}

func (l *lab) connect(p place) (*mcp.ClientSession, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	return client.Connect(l.ctx, &mcp.CommandTransport{Command: l.command(l.ctx, p, l.binary("assync"), "mcp")}, nil)
}

func (l *lab) callTool(session *mcp.ClientSession, s step, vars *variables) (time.Duration, error) {
	name, arguments, _ := strings.Cut(vars.expand(s.line), " ")
	start := time.Now()
	result, err := session.CallTool(l.ctx, &mcp.CallToolParams{Name: "assync_" + name, Arguments: json.RawMessage(arguments)})
	took := time.Since(start)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", s.line, err)
	}
	output, err := json.Marshal(result)
	if err != nil || result.IsError || !strings.Contains(string(output), s.want) {
		return 0, fmt.Errorf("%s did not give %q: %.2000s", s.line, s.want, output)
	}
	vars.save(s, string(output))
	return took, nil
}
