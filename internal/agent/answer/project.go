package answer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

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
	named := slices.DeleteFunc(t.namedProjects(), t.isOrdinaryWord)
	return cmp.Or(t.KnownProject(), cmp.Or(named...), read)
}

// unknownProject says why, if the question is about a project that the server lacks.
func (t *Teller) unknownProject(ctx context.Context) (cause string) {
	return t.unknownProjectExcept(ctx, t.isOrdinaryWord)
}

// unknownProjectOf is unknownProject for a fact that names no project of its own. A
// search for the very word is one more sign that it is an ordinary one. After "in",
// where a project is expected, it takes both signs.
func (t *Teller) unknownProjectOf(ctx context.Context, fact Fact, view view) (cause string) {
	if view.forModel {
		return "" // the briefing asks only when it has read the records
	}
	return t.unknownProjectExcept(ctx, func(word string) bool {
		switch {
		case fact.Op == Status: // only a project has one
			return false
		case isUsedAsPlace(word, t.Question):
			return t.isOrdinaryWord(word) && fact.searchesFor(word)
		default:
			return t.isOrdinaryWord(word) || fact.searchesFor(word)
		}
	})
}

func (t *Teller) unknownProjectExcept(ctx context.Context, isWord func(string) bool) (cause string) {
	for _, id := range t.namedProjects() {
		_, why := t.readStatus(ctx, id)
		if why == "" {
			return ""
		}
		if !isWord(id) {
			cause = cmp.Or(cause, why)
		}
	}
	return cause
}

// isOrdinaryWord reports whether a word such as project_loader only looks like a
// project's id. That takes a sign, since an answer about the wrong project is
// worse than none.
func (t *Teller) isOrdinaryWord(word string) bool {
	return isUsedAsCode(word, t.Question) ||
		slices.ContainsFunc(t.Ledger.Evidence().Records, func(record evidence.Record) bool { return mentions(record, word) })
}

// isUsedAsCode reports whether a question speaks of a name as it would of code, as
// in "refactors project_loader" or "the project_loader module".
func isUsedAsCode(name, question string) bool {
	before, after := neighbours(name, question)
	return beginsWithAny(before, "refactor rewrit rewrote renam fix implement split touch deprecat remov replac mention") ||
		isCodeNoun(after)
}

// isUsedAsPlace reports whether a name stands where a project would, as in "What is
// blocked in project_blog?".
func isUsedAsPlace(name, question string) bool {
	before, after := neighbours(name, question)
	return slices.Contains([]string{"in", "of", "for", "on", "from", "within", "under"}, before) && !isCodeNoun(after)
}

func isCodeNoun(word string) bool {
	return beginsWithAny(word, "module package function method class file script variable")
}

func beginsWithAny(word, stems string) bool {
	return slices.ContainsFunc(strings.Fields(stems), func(stem string) bool { return strings.HasPrefix(word, stem) })
}

// neighbours returns the words on either side of a name in a question, apart from "the".
func neighbours(name, question string) (before, after string) {
	said := slices.DeleteFunc(words(strings.ReplaceAll(question, "`", " ")), func(word string) bool { return word == "the" })
	at := slices.Index(said, strings.ToLower(name))
	if at > 0 {
		before = said[at-1]
	}
	if at >= 0 && at+1 < len(said) {
		after = said[at+1]
	}
	return before, after
}

// mentions reports whether a record's own text holds a name.
func mentions(record evidence.Record, name string) bool {
	return record.Kind != evidence.Project && slices.ContainsFunc(fieldsOf(gjson.Parse(record.JSON)), func(f field) bool {
		return !f.is(toolschema.Project, "project") && strings.Contains(f.value.String(), name)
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
	if cause := t.unknownProjectOf(ctx, fact, view); cause != "" {
		return "", new(untold(cause))
	}
	return t.project(ctx), nil
}

// unknownProjectOfRef says why a fact's ref cannot be looked up, if its project is
// unknown. An id needs no project.
func (t *Teller) unknownProjectOfRef(ctx context.Context, fact Fact, view view) (cause string) {
	if evidence.KindOf(fact.ID) != "" {
		return ""
	}
	return t.unknownProjectOf(ctx, fact, view)
}

// searchesFor reports whether a fact searches for a word that looks like a project's id.
func (f Fact) searchesFor(word string) bool {
	name := evidence.Fold(strings.TrimPrefix(word, "project_"))
	return slices.ContainsFunc(f.Filters, func(filter Filter) bool {
		return isSearch(ourFilterName(filter.Name)) && strings.Contains(evidence.Fold(filter.Value), name)
	})
}

// whyUnknown returns the server's error about the project, or about a record that
// the question names, if there was one.
func (t *Teller) whyUnknown(ctx context.Context) string {
	if cause := t.unknownProject(ctx); cause != "" {
		return cause
	}
	var queries []Query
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

// kindTools names the two tools that read one kind of record.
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
