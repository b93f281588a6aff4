package answer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assync/internal/agent/evidence"
	"assync/internal/agent/toolschema"
	"assync/internal/toolfilter"
)

// maxNamedProjects bounds the reads that a pasted log can cause.
const maxNamedProjects = 4

func (t *Teller) namedProjects() []string {
	ids := slices.DeleteFunc(evidence.IDs(t.Question), func(id string) bool { return evidence.KindOf(id) != evidence.Project })
	return ids[:min(len(ids), maxNamedProjects)]
}

// project is the first project in the question that the server has, else the
// caller's. It is empty if the choice is the server's.
func (t *Teller) project(ctx context.Context) string {
	for _, id := range t.namedProjects() {
		if _, cause := t.readStatus(ctx, id); cause == "" {
			return id
		}
	}
	return t.Project
}

// KnownProject is the project for the model's own calls. It makes no read, so it
// takes one from the question only if the server has confirmed it.
func (t *Teller) KnownProject() string {
	for _, status := range t.Ledger.Evidence().Statuses {
		if slices.Contains(t.namedProjects(), status.ProjectID) {
			return status.ProjectID
		}
	}
	return t.Project
}

// ProjectID names the project that the question is about, as far as it is known
// without another read.
func (t *Teller) ProjectID() string {
	var read string
	if statuses := t.Ledger.Evidence().Statuses; len(statuses) > 0 {
		read = statuses[0].ProjectID
	}
	named := slices.DeleteFunc(t.namedProjects(), t.isWordOfRecord)
	return cmp.Or(t.KnownProject(), append(named, read)[0])
}

// unknownProject says why, if the question is about a project that the server
// lacks. A word such as project_loader is no project if a record holds it.
func (t *Teller) unknownProject(ctx context.Context) (cause string) {
	for _, id := range t.namedProjects() {
		_, why := t.readStatus(ctx, id)
		if why == "" {
			return ""
		}
		if !t.isWordOfRecord(id) {
			cause = cmp.Or(cause, why)
		}
	}
	return cause
}

func (t *Teller) isWordOfRecord(word string) bool {
	return slices.ContainsFunc(t.Ledger.Evidence().Records, func(record evidence.Record) bool {
		return record.Kind != evidence.Project && strings.Contains(record.JSON, word) && record.Field(toolschema.Project).Str != word
	})
}

// readStatus returns a project's status, or why there is none. Without a status
// tool nothing can be told, and the project is taken on trust.
func (t *Teller) readStatus(ctx context.Context, project string) (result, cause string) {
	query, offered := t.statusQuery(project)
	if !offered {
		return "", ""
	}
	output := t.read(ctx, query)
	status := evidence.ReadStatus(output.Text)
	switch {
	case output.Failed || status == evidence.Status{}:
		return "", output.cause()
	case project != "" && status.ProjectID != "" && !strings.EqualFold(status.ProjectID, project):
		return "", "The server answers for " + status.ProjectID + ", not " + project + "."
	}
	return output.Text, ""
}

func (t *Teller) statusQuery(project string) (query Query, possible bool) {
	tool, offered := t.Ledger.Tool(toolfilter.StatusShow)
	arguments := tool.WithProject("{}", project)
	if name := tool.IDArgument(evidence.Project); project != "" && arguments == "{}" && name != "" {
		arguments = tool.With(arguments, name, project)
	}
	return Query{toolfilter.StatusShow, arguments}, offered && tool.Lacks(arguments) == ""
}

// query names the project in a call. If the tool requires one and none is chosen,
// the status tells which.
func (t *Teller) query(ctx context.Context, tool toolschema.Tool, arguments, project string) (query Query, possible bool) {
	arguments = tool.WithProject(arguments, project)
	if evidence.SameName(tool.Lacks(arguments), toolschema.Project) {
		result, _ := t.readStatus(ctx, "")
		arguments = tool.WithProject(arguments, evidence.ReadStatus(result).ProjectID)
	}
	return Query{tool.Name, arguments}, tool.Name != "" && tool.Lacks(arguments) == ""
}

// projectOf returns the project that a fact is about, or else what to tell instead.
func (t *Teller) projectOf(ctx context.Context, fact Fact, view view) (project string, instead *Told) {
	for _, filter := range fact.Filters {
		if ourFilterName(filter.Name) != toolschema.Project || filter.Value == allProjects {
			continue
		}
		project = filter.Value
		if evidence.KindOf(project) == "" {
			project = "project_" + strings.ToLower(project)
		}
		_, cause := t.readStatus(ctx, project)
		switch {
		case cause == "":
			return project, nil
		case t.isUsers(project) || t.isUsers(filter.Value):
			return "", new(untold(cause))
		default:
			return "", new(unresolved("there is no project %q", filter.Value))
		}
	}
	isSearch := slices.ContainsFunc(fact.Filters, func(filter Filter) bool { return isSearch(ourFilterName(filter.Name)) })
	if cause := t.unknownProject(ctx); cause != "" && !isSearch && !view.forModel {
		return "", new(untold(cause))
	}
	return t.project(ctx), nil
}

// whyUnknown returns the server's error about the project, or about a record that
// the question names, if there was one.
func (t *Teller) whyUnknown(ctx context.Context) string {
	if cause := t.unknownProject(ctx); cause != "" {
		return cause
	}
	queries := []Query{}
	if query, possible := t.statusQuery(t.Project); possible {
		queries = append(queries, query)
	}
	for _, id := range evidence.IDs(t.Question) {
		for query := range t.outputs {
			if query.Tool == toolsOf(evidence.KindOf(id)).show && strings.Contains(query.Arguments, `"`+id+`"`) {
				queries = append(queries, query)
			}
		}
	}
	for _, query := range queries {
		if output := t.outputs[query]; output.Failed {
			return output.cause()
		}
	}
	return ""
}

type kindTools struct{ list, show string }

func toolsOf(kind evidence.Kind) kindTools {
	switch kind {
	case evidence.Mission:
		return kindTools{toolfilter.MissionList, toolfilter.MissionShow}
	case evidence.Handoff:
		return kindTools{toolfilter.HandoffList, toolfilter.HandoffShow}
	case evidence.Decision:
		return kindTools{toolfilter.DecisionList, toolfilter.DecisionShow}
	default:
		return kindTools{}
	}
}

func recordKinds() []evidence.Kind {
	return []evidence.Kind{evidence.Mission, evidence.Handoff, evidence.Decision}
}
