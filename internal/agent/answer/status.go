package answer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/evidence"
	"assync/internal/agent/toolschema"
	"assync/internal/shared/termtext"
	"assync/internal/toolfilter"
)

// allProjects is the filter that asks for the status of every project.
const allProjects = "all"

func (t *Teller) planStatus(ctx context.Context, fact Fact, view view) plan {
	if slices.ContainsFunc(fact.Filters, Filter.asksForAllProjects) {
		return t.planAllStatuses(fact, view)
	}
	project, instead := t.projectOf(ctx, fact, view)
	if instead != nil {
		return settled(*instead)
	}
	query, possible := t.statusQuery(project)
	if !possible {
		return settled(untold("The server gives no status for this question."))
	}
	return plan{[]Query{query}, func(ctx context.Context) Told {
		result, cause := t.readStatus(ctx, project)
		if cause != "" {
			return untold(cause)
		}
		return t.status(ctx, result, fact.Fields, view)
	}}
}

func (f Filter) asksForAllProjects() bool {
	if f.Name == allProjects {
		return f.Value != "false"
	}
	return ourFilterName(f.Name) == toolschema.Project && f.Value == allProjects
}

func (t *Teller) planAllStatuses(fact Fact, view view) plan {
	tool, _ := t.Ledger.Tool(toolfilter.StatusShow)
	argument := tool.Argument(allProjects, "all_projects")
	if argument == "" {
		return settled(untold("The server cannot give the status of all projects at once."))
	}
	query := Query{tool.Name, tool.With("{}", argument, "true")}
	return plan{[]Query{query}, func(ctx context.Context) Told {
		output := t.read(ctx, query)
		projects := evidence.JSON(output.Text)
		for _, f := range fieldsOf(projects) {
			if f.value.IsArray() && f.value.Get("0").IsObject() {
				projects = f.value
			}
		}
		if output.Failed || !projects.IsArray() {
			return untold(output.cause())
		}
		var all Told
		for i, project := range projects.Array() {
			told := t.status(ctx, project.Raw, fact.Fields, view)
			if told.problem != "" {
				return told
			}
			if i > 0 && len(told.lines) > 0 {
				all.lines = append(all.lines, line{})
			}
			all.lines = append(all.lines, told.lines...)
			all.untold = all.untold || told.untold
		}
		return all
	}}
}

// status writes one project's status, with the fields that are named, or with all that matter if none is.
func (t *Teller) status(ctx context.Context, result string, names []string, view view) Told {
	status, object := evidence.ReadStatus(result), evidence.JSON(result)
	if slices.ContainsFunc(names, isStateName) {
		names = nil // a count of "blocked" alone would not say of what
	}
	w := writer{Teller: t, view: view}
	told := Told{status: &status}
	heading := cmp.Or(status.ProjectID, "The project") + inBrackets(status.Name)
	wantsAll, wantsRepository := len(names) == 0, slices.ContainsFunc(names, isOfRepository)
	if wantsAll || wantsRepository {
		heading += repository(status, wantsRepository || view.forModel)
	}
	w.say(0, "%s", termtext.Line(heading))
	for _, f := range merged(fieldsOf(object)) {
		explainsRepository := wantsRepository && f.is("git_error")
		if explainsRepository || wantsAll && f.mattersInStatus(view) {
			w.items = view.records
			w.field(ctx, 0, f)
		}
	}
	for _, name := range slices.DeleteFunc(slices.Clone(names), isOfRepository) {
		found := findFieldsWithin(object, name)
		ours, isOurs := ourName(name, ourStatusFields())
		switch {
		case len(found) > 0:
			w.inFullOrNone(ctx, 0, found)
		case isOurs:
			w.sayNone(0, "%s not recorded", label(ours))
		case !t.isUsers(strings.ReplaceAll(name, "_", " ")):
			return unresolved("the status has no field %q; leave fields empty for all of them", name)
		case len(names) == 1:
			return untold("")
		default:
			told.untold = true
		}
	}
	told.lines = w.lines
	return told
}

// staleness passes on the warnings of statuses that the ledger lacks shared changes,
// since any fact may then be out of date.
func (t *Teller) staleness() []string {
	var warnings []string
	for query, output := range t.outputs {
		if query.Tool != toolfilter.StatusShow || output.Failed {
			continue
		}
		result := evidence.JSON(output.Text)
		for _, status := range append(result.Get("projects").Array(), result) {
			label := "Unsynced: "
			if project := status.Get("project_id").Str; project != "" && project != t.ProjectID() {
				label = "Unsynced in " + project + ": "
			}
			if warning := status.Get("unsynced").Str; warning != "" {
				warnings = append(warnings, termtext.Line(label+warning))
			}
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

func ourStatusFields() []string {
	return []string{"counts", "waiting_for_a_person", "ready", "in_progress", "last_change", "user", "path", "other_projects"}
}

func isStateName(name string) bool {
	return slices.ContainsFunc(recordKinds(), func(kind evidence.Kind) bool { return kind.HasState(name) })
}

func isOfRepository(name string) bool {
	return evidence.IsOneOf(name, "branch", "current_branch", "head", "commit", "dirty", "clean", "git", "project_id", "project", "name", "id", "state", "status")
}

func (f field) mattersInStatus(view view) bool {
	isAbout := func(topic string) bool { return strings.Contains(evidence.Fold(f.name), topic) }
	if view.forModel { // its lists begin with what waits
		return slices.ContainsFunc([]string{"count", "error", "sync", "user", "otherprojects"}, isAbout)
	}
	return slices.ContainsFunc([]string{"count", "error", "waiting"}, isAbout)
}

// findFieldsWithin also looks inside objects, where a status keeps its counts by kind.
func findFieldsWithin(object gjson.Result, name string) []field {
	found := findFields(object, name)
	for _, f := range fieldsOf(object) {
		if len(found) == 0 && f.value.IsObject() {
			found = findFieldsWithin(f.value, name)
		}
	}
	return found
}

// repository ends the sentence that begins with the project's name.
func repository(status evidence.Status, wholeHash bool) string {
	const shortHash = 12
	if status.Branch == "" && status.Head == "" {
		return " has no branch or commit on record."
	}
	text := " is on no branch"
	if status.Branch != "" {
		text = " is on branch " + status.Branch
	}
	if !wholeHash {
		status.Head = status.Head[:min(len(status.Head), shortHash)]
	}
	if status.Head != "" {
		text += " at commit " + status.Head
	}
	switch {
	case status.Dirty == nil:
		return text + "."
	case *status.Dirty:
		return text + ", with uncommitted changes."
	default:
		return text + ", with a clean working tree."
	}
}
