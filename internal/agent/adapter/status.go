package adapter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/query"
	"assync/internal/shared/fault"
	"assync/internal/toolfilter"
)

func (s *Server) statusCall(ctx context.Context, project string, slow bool) Call {
	tool := s.Tool(toolfilter.StatusShow)
	name := cmp.Or(tool.argument(projectArgument), tool.idArgument("project"))
	return s.call(ctx, tool, project, arguments{name: project, "quick": flag(!slow), "names": flag(!slow)})
}

// Status says where a project stands. Only a slow one need say whether the working tree is dirty.
func (s *Server) Status(ctx context.Context, project string, slow bool) (query.Standing, error) {
	project = cmp.Or(project, s.Project)
	call := s.statusCall(ctx, project, slow)
	result, err := s.read(ctx, call)
	if plain, is := errors.AsType[Plain](err); is && !strings.Contains(call.Arguments+string(plain), project) {
		err = cannot("The server's status does not name that project.")
	}
	if err != nil {
		return query.Standing{}, err
	}
	status := s.standing(result)
	switch {
	case project == "":
		s.chosen = status.ProjectID
	case status.ProjectID != "" && !strings.EqualFold(status.ProjectID, project):
		return query.Standing{}, cannot("The server answers only for %s.", status.ProjectID)
	}
	if status.ProjectID+status.Name+status.Branch+status.Head == "" {
		return status, cannot("The server's status names no project.")
	}
	return status, nil
}

func (s *Server) standing(result gjson.Result) query.Standing {
	status := ReadStatus(result)
	if s.behind == nil {
		s.behind = map[string]string{}
	}
	s.behind[status.ProjectID] = status.Unsynced
	return status
}

// RequireLedger fails if our server has no project at all, since no question could then be answered.
func (s *Server) RequireLedger(ctx context.Context) error {
	isMissing := func(err error) bool {
		refusal, ok := errors.AsType[*Refusal](err)
		return ok && (refusal.Code == fault.ProjectNotFound || refusal.Code == "LEDGER_MISSING")
	}
	if _, cause := s.Status(ctx, "", false); isMissing(cause) {
		if _, err := s.Statuses(ctx); isMissing(err) {
			return fault.New(fault.ProjectNotFound, "there is no ledger, and no backlog that can be read here. %s", cause).
				WithHint("Ask in a repository that has a backlog, or start a ledger here: assync init")
		}
	}
	return s.err
}

// Statuses says where every project stands.
func (s *Server) Statuses(ctx context.Context) (statuses []query.Standing, err error) {
	tool := s.Tool(toolfilter.StatusShow)
	all := tool.argument("all", "all_projects")
	if all == "" {
		return nil, cannot("The server cannot give the status of all projects at once.")
	}
	result, err := s.read(ctx, tool.call(arguments{all: "true", "quick": "true"}))
	if err != nil {
		return nil, err
	}
	if !result.IsArray() {
		result = result.Get("projects")
	}
	for _, project := range result.Array() {
		statuses = append(statuses, s.standing(project))
	}
	return statuses, nil
}

// Behind returns the warnings, of the projects that were read, that the ledger lacks some of their changes.
func (s *Server) Behind() (warnings []string) {
	for _, project := range slices.Sorted(maps.Keys(s.behind)) {
		switch warning := s.behind[project]; {
		case warning == "":
		case project == s.ProjectID():
			warnings = append(warnings, "Unsynced: "+warning)
		default:
			warnings = append(warnings, "Unsynced in "+project+": "+warning)
		}
	}
	return warnings
}

// Confirm refuses a project that the server lacks, since a list that takes none would
// answer for another. Without a status tool, the project is taken on trust.
func (s *Server) Confirm(ctx context.Context, project string) error {
	if project == "" || s.Tool(toolfilter.StatusShow).Name == "" {
		return nil
	}
	if _, err := s.Status(ctx, project, false); IsRefusal(err) {
		return err
	}
	return s.err
}

// ChooseProject takes the first project in a text that the server has. It returns
// the words that look like a project's id and are none.
func (s *Server) ChooseProject(ctx context.Context, text string) (others []string) {
	const most = 4 // This bounds the reads that a pasted log can cause.
	for _, id := range IDs(text) {
		if !IsProject(id) || slices.Contains(others, id) || len(others) == most {
			continue
		}
		if s.Confirm(ctx, id) == nil {
			s.Project = id
			break
		}
		others = append(others, id)
	}
	return others
}

// History says who changed what.
func (s *Server) History(ctx context.Context, q query.Query) (changes query.Changes, err error) {
	tool := s.Tool(toolfilter.StatusShow)
	if tool.argument("history") == "" {
		return changes, cannot("The server gives no history.")
	}
	q.Limit = cmp.Or(q.Limit, 10)
	result, err := s.read(ctx, s.call(ctx, tool, q.Project, arguments{"history": q.Record + " " + q.Filter()}))
	if err == nil && json.Unmarshal([]byte(result.Get("changes").Raw), &changes) != nil {
		err = cannot("The server's history cannot be read.")
	}
	return changes, err
}
