package reader

import (
	"cmp"
	"slices"
	"strings"

	"assync/internal/query"
)

func join(verb string, terms []query.Term, more ...string) []string {
	return []string{strings.Join(append([]string{verb, query.Query{Terms: terms}.Filter()}, more...), " ")}
}

// isOrder reports whether a question starts by telling us to do something.
func (r *reading) isOrder() bool {
	return r.nextIs("order") && !r.has("ask") && !r.sentence[0].is("aux") && (len(r.Named) > 0 || r.has("kind:", "label:"))
}

// change keeps the values that were asked for only if all the words are understood.
func (r *reading) change() []string {
	terms, ok := r.terms(nil)
	if len(r.Named) != 1 {
		return []string{"change"}
	}
	hasSeveral := slices.ContainsFunc(terms, func(t query.Term) bool { return len(t.Values) > 1 })
	if !ok || hasSeveral || r.has("undo", "not") || !r.accounts("order", "state:", "label:", "assignee:", "priority:", "field:", "kind:") {
		terms = nil
	}
	return join("change "+r.Named[0].Name(), slices.DeleteFunc(terms, func(t query.Term) bool { return t.Values[0] == "any" }))
}

// aboutOne reads a question about the record at a place.
func (r *reading) aboutOne(at int) []string {
	name := r.sentence[at].record.Name()
	terms, ok := r.terms(r.Periods)
	switch {
	case len(r.Named) > 1 && !slices.ContainsFunc(r.sentence, func(w word) bool { return w.record != nil && w.record.State == "" }):
		return r.aboutSeveral(at)
	case slices.ContainsFunc(r.sentence[at+1:], func(w word) bool { return w.record != nil }):
	case r.has("why") && !r.has("writing"):
		return []string{"quote " + name}
	case r.has("field:successor") && r.sentence[at].record.Kind == query.Mission: // Only its text can name one.
		return []string{"quote " + name + " superseded replaced moved duplicate"}
	case r.has("history") && r.accounts("history", "period:", "when", "who", "kind:"):
		if len(r.Periods) == 1 {
			name += " on:" + r.Periods[0]
		}
		return []string{"history " + name}
	case r.has("children"), r.has("plural") && r.sentence[at].record.Children != nil && !r.has("needs", "blocks", "field:"): // the tasks in X
		r.sentence = slices.DeleteFunc(r.sentence, func(w word) bool { return w.is("children") })
		return r.list(query.Term{Field: "parent", Values: []string{name}})
	case r.has("needs", "blocks", "field:dependencies", "field:dependents"):
		return r.aboutLinks(at)
	case ok && len(terms) > 0 && !r.has("ask", "field:successor") && (r.isYesOrNo() || r.has("state:", "ready:")) &&
		r.accounts(append(filterCues(), "field:assignee", "field:priority", "field:labels", "single", "order")...):
		return join("is "+name, terms)
	case ok && r.accounts("order", "field:", "when", "creation", "closing", "updating", "state:", "assignee:any", "kind:", "single"):
		return []string{"show " + name + " " + strings.Join(r.fields(), " ")}
	}
	return nil
}

// fields names those that a question asks for. The line of a record has its state.
func (r *reading) fields() []string {
	fields := slices.DeleteFunc(r.values("field"), func(field string) bool { return field == "state" })
	switch {
	case !r.has("when") && (!r.has("closing") || r.has("state:")):
		return fields
	case r.has("creation", "closing", "updating"):
		return append(fields, r.dateField())
	}
	return append(fields, "created", "closed")
}

// aboutSeveral reads "Does A depend on B?" and "What are A and B?".
func (r *reading) aboutSeveral(first int) (lines []string) {
	if link := r.index("needs", "blocks"); len(r.Named) == 2 && link > first && r.isYesOrNo() && r.accounts("needs", "blocks") {
		if r.sentence[link].is("needs") {
			return []string{"is " + r.Named[0].Name() + " blocked-by:" + r.Named[1].Name()}
		}
		return []string{"is " + r.Named[0].Name() + " blocking:" + r.Named[1].Name()}
	}
	if len(r.Named) > 4 || !r.accounts("field:", "kind:") {
		return nil
	}
	for _, record := range r.Named {
		lines = append(lines, "show "+record.Name()+" "+strings.Join(r.fields(), " "))
	}
	return lines
}

// aboutLinks tells "what X needs" from "what needs X" by the side of the record on which the cue stands.
func (r *reading) aboutLinks(at int) []string {
	name, link := r.sentence[at].record.Name(), r.index("needs", "blocks")
	direct, whole := "dependents", "blocked-by"
	if !r.has("field:dependents") && (link < 0 || r.sentence[link].is("needs") == (link > at)) {
		direct, whole = "dependencies", "blocking"
	}
	isChain := r.has("chain", "count")
	r.sentence = slices.DeleteFunc(r.sentence, func(w word) bool { return w.is("needs", "blocks", "field:dependencies", "field:dependents", "chain") })
	switch {
	case !isChain && r.accounts("direct", "state:all", "kind:"):
		return []string{"show " + name + " " + direct}
	case r.has("direct", "who"):
		return nil
	}
	return r.list(query.Term{Field: whole, Values: []string{name}})
}

// aboutMany reads a question that names no record.
func (r *reading) aboutMany() []string {
	switch {
	case r.has("status:") && r.accounts("status:", "field:state", "field:commits", "plural", "project:"), r.has("field:state") && !r.has("kind:", "group") && r.accounts("field:state", "project:"):
		return []string{"status " + strings.Join(r.values("status"), " ")}
	case r.has("field:commits") && !r.has("plural") && r.accounts("field:commits"):
		return []string{"status head"}
	case r.has("history", "field:state") && !r.has("kind:", "group") && len(r.Periods) <= 1 && r.accounts("history", "field:state", "period:", "latest"):
		return join("history", nil, strings.Repeat("on:", len(r.Periods))+strings.Join(r.Periods, ""))
	case r.has("label:") && !r.has("plural", "count", "sort:", "field:labels", "universal", "not", "state:open") && !r.isYesOrNo():
		r.Left = r.Labels // "The search bug" is one thing, and not all that has those labels.
		return nil
	}
	return r.list()
}

// list reads a list, a count, a ranking or a breakdown.
func (r *reading) list(given ...query.Term) []string {
	terms, ok := r.terms(r.Periods)
	kinds, sorts, numbers := r.values("kind"), r.values("sort"), r.values("number")
	terms = append(terms, given...)
	if !r.accounts(append(filterCues(), "project:", "count", "compare", "group", "sort:", "number:", "field:assignee", "field:priority", "field:labels", "field:state")...) {
		return nil
	}
	by, isClear := r.breakdown(terms)
	hasLooseCue := r.asksTwice() || len(numbers) > len(sorts) || r.has("creation", "updating") && !r.has("period:", "sort:", "by:month")
	if r.Left = r.beyond(); !ok || !isClear || hasLooseCue || len(kinds) > 1 || len(sorts) > 1 || len(terms)+len(kinds)+len(sorts)+len(by) == 0 {
		return nil
	}
	kind := " " + strings.Join(kinds, "")
	switch {
	case r.has("compare"), r.has("count") && r.sentence[r.index("count")+1:].has("count") && by == "" && len(comparison("", terms)) > 0:
		return comparison("count"+kind, terms)
	case len(sorts) == 1:
		return r.ranking("list"+kind, terms, by)
	case by != "":
		return join("count"+kind, terms, "by:"+by)
	case r.has("count"):
		return join("count"+kind, terms)
	case r.isYesOrNo() && r.has("universal"):
		return counterexamples("list"+kind, terms)
	case r.isYesOrNo():
		return join("is "+cmp.Or(strings.TrimSpace(kind), "missions"), terms)
	case r.has("next"):
		return join("list"+kind, terms, "limit:3")
	}
	return join("list"+kind, terms)
}

// breakdown is the field that a question names and no filter uses. There may be one, if a cue asks for it.
func (r *reading) breakdown(terms []query.Term) (by string, isClear bool) {
	var unused []string
	for at, w := range r.sentence {
		field := strings.TrimSuffix(cmp.Or(w.value("by"), w.value("field")), "s")
		isUsed := slices.ContainsFunc(terms, func(t query.Term) bool { return t.Field == field && t.Values[0] != "any" })
		isAskedFor := w.is("who", "by:") || r.before(at, "group").is("group") && !w.is("filler")
		if field != "" && (!isUsed || isAskedFor && !r.before(at+1).is("assignee:")) && !slices.Contains(unused, field) {
			unused = append(unused, field)
		}
	}
	if len(unused) == 1 && r.has("state:active") && unused[0] == "assignee" && !r.has("group", "count") {
		return "", true // A list of the work in progress shows who has it.
	}
	isLoose := slices.ContainsFunc(r.sentence, func(w word) bool { return w.is("group") && !w.is("filler") })
	return strings.Join(unused, ""), len(unused) == 0 && !isLoose || len(unused) == 1 && r.has("group", "who")
}

func (r *reading) ranking(verb string, terms []query.Term, by string) []string {
	order, date := r.values("sort")[0], r.dateField()
	switch {
	case by != "" || r.has("count") || date == "updated" && order != "stalest" || date == "closed" && r.has("first"):
		return nil // No order goes by those.
	case date == "closed" && r.has("latest"):
		order = "last-closed"
	case date == "closed" && r.has("longest"):
		order = "slowest"
	case (order == "priority" || order == "stalest" || r.has("longest")) && !r.has("state:"):
		terms = append(terms, query.Term{Field: "state", Values: []string{query.Open}})
	}
	limit := "1"
	if !r.has("single") && r.index("sort:") < r.index("plural") {
		limit = "5"
	}
	return join(verb, terms, "sort:"+order, "limit:"+cmp.Or(append(r.values("number"), limit)...))
}

// comparison counts once for each value of the one field that has several.
func comparison(verb string, terms []query.Term) (lines []string) {
	var compared, shared []query.Term
	for _, t := range terms {
		isRepeated := slices.ContainsFunc(terms, func(other query.Term) bool { return other.Field == t.Field && other.String() != t.String() })
		if len(t.Values) == 1 && !isRepeated {
			shared = append(shared, t)
			continue
		}
		for _, value := range t.Values {
			compared = append(compared, query.Term{Field: t.Field, Not: t.Not, Values: []string{value}})
		}
	}
	for _, t := range compared {
		if lines = append(lines, join(verb, append(slices.Clone(shared), t))...); t.Field != compared[0].Field || len(lines) > 4 {
			return nil
		}
	}
	return lines
}

// counterexamples answers "Are they all done?" with those that are not.
func counterexamples(verb string, terms []query.Term) []string {
	at := slices.IndexFunc(terms, func(t query.Term) bool { return t.String() == "state:completed" || t.String() == "state:closed" })
	if at < 0 {
		return nil
	}
	terms[at].Values = []string{query.Open}
	return join(verb, terms)
}
