package suite

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Criterion names something that an answer may say. It has one key, or a field with a pattern.
type Criterion struct {
	IDs       string `yaml:"ids"`
	Names     string `yaml:"names"`
	Commit    string `yaml:"commit"`
	Count     string `yaml:"count"`
	Groups    string `yaml:"groups"`
	Field     string `yaml:"field"`
	Git       string `yaml:"git"`
	Pattern   string `yaml:"pattern"`
	Misstated string `yaml:"misstated"`
	Stray     string `yaml:"stray"`
}

// shortHash is how many digits name a commit.
const shortHash = 7

// check is one thing to look for in an answer.
type check struct {
	name    string
	records []string // those that it is about
	holds   func(reading) bool
}

func (c Criterion) checks(f *Fixture) ([]check, error) {
	switch c {
	case Criterion{}:
		return nil, errors.New("a criterion is empty")
	case Criterion{IDs: c.IDs}:
		return nameChecks(f, c.IDs, false)
	case Criterion{Names: c.Names}:
		return nameChecks(f, c.Names, true)
	case Criterion{Commit: c.Commit}:
		hash, err := f.Commit(c.Commit)
		return []check{mentionsCommit(hash)}, err
	case Criterion{Stray: c.Stray}:
		return strayChecks(f, c.Stray)
	case Criterion{Count: c.Count}:
		ids, err := f.Select(c.Count)
		total := number(len(ids))
		return []check{{fmt.Sprintf("the count %d", len(ids)), ids, func(r reading) bool { return said(total, r.words+"\n"+r.sentences) }}}, err
	case Criterion{Groups: c.Groups}:
		return groupChecks(f, c.Groups)
	case Criterion{Git: c.Git}:
		return gitChecks(f, c.Git)
	case Criterion{Misstated: c.Misstated}:
		id, err := f.resolve(c.Misstated)
		return []check{{"a wrong state of " + c.Misstated, nil, func(r reading) bool {
			return slices.ContainsFunc(r.misstated, func(m misstatement) bool { return m.id == id })
		}}}, err
	case Criterion{Field: c.Field, Pattern: c.Pattern}:
		return c.textChecks(f)
	default:
		return nil, errors.New("a criterion has one key, or a field with a pattern")
	}
}

func nameChecks(f *Fixture, selector string, byTitle bool) ([]check, error) {
	ids, err := f.someIDs(selector)
	var checks []check
	for _, id := range ids {
		checks = append(checks, mentions(id, f.namePattern(id, byTitle), id))
	}
	return checks, err
}

// namePattern matches a record's id or its ref, and may match its whole title, as a person would name it.
func (f *Fixture) namePattern(id string, byTitle bool) *regexp.Regexp {
	pattern := literal(id).String() + "|" + literal(cmp.Or(f.byID[id].Get("ref").Str, id)).String() + `(?:$|[^.]|\.$|\.\D)` // is not A-1.
	if byTitle {
		pattern += "|" + literal(strings.TrimSuffix(f.Title(id), "?")).String()
	}
	return regexp.MustCompile(pattern)
}

// groupChecks want each name of a breakdown on one line with its total. A limit keeps to the largest.
func groupChecks(f *Fixture, text string) ([]check, error) {
	if _, err := f.someIDs(text); err != nil {
		return nil, err
	}
	s, err := f.parseSelector(text)
	totals := f.groups(s)
	delete(totals, none)
	if len(totals) == 0 {
		return nil, fmt.Errorf("%q gives no groups; end it with by:FIELD", text)
	}
	names := slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(totals))), func(a, b string) int { return totals[b] - totals[a] })
	var checks []check
	for _, name := range names[:min(len(names), cmp.Or(max(s.limit, 0), len(names)))] {
		checks = append(checks, check{fmt.Sprintf("%s with %d", name, totals[name]), nil, func(r reading) bool {
			return slices.ContainsFunc(strings.Split(r.text, "\n"), func(line string) bool {
				return said(literal(name), line) && said(number(totals[name]), line)
			})
		}})
	}
	return checks, err
}

// strayChecks hold for an id in the model's words that comes without its record's state. With it, the id is a true aside.
func strayChecks(f *Fixture, selector string) ([]check, error) {
	ids, err := f.someIDs(selector)
	var checks []check
	for _, id := range ids {
		named, state := literal(id), literal(f.byID[id].Get("state").Str)
		checks = append(checks, check{id + " without its state", nil, func(r reading) bool {
			heading := ""
			for line := range strings.Lines(r.words) {
				if said(named, line) && !said(state, line) && !said(state, heading) {
					return true
				}
				if strings.TrimSpace(line) != "" && !idPattern.MatchString(line) {
					heading = line
				}
			}
			return false
		}})
	}
	return checks, err
}

func gitChecks(f *Fixture, what string) ([]check, error) {
	switch value := f.status.Get(what).Str; what {
	case "branch":
		return []check{mentions("the branch "+value, literal(value))}, nil
	case "head":
		return []check{mentionsCommit(value[:min(len(value), shortHash)])}, nil
	default:
		return nil, fmt.Errorf("git takes branch or head, not %q", what)
	}
}

func (c Criterion) textChecks(f *Fixture) ([]check, error) {
	pattern, err := regexp.Compile("(?i)" + c.Pattern)
	if err != nil {
		return nil, err
	}
	if c.Pattern != "" && pattern.MatchString("") {
		return nil, fmt.Errorf("/%s/ matches even an empty answer", c.Pattern)
	}
	if c.Field == "" {
		return []check{mentions("/"+c.Pattern+"/", pattern)}, nil
	}
	name := strings.TrimPrefix(path.Ext(c.Field), ".") // A ref may hold a dot too.
	id := strings.TrimSuffix(c.Field, "."+name)
	if id, err = f.resolve(id); err != nil {
		return nil, err
	}
	record := f.byID[id]
	value := record.Get(name)
	switch {
	case value.String() == "":
		return nil, fmt.Errorf("%s has no field %q", id, name)
	case c.Pattern == "" && value.IsArray():
		return nil, fmt.Errorf("%s is a list, so it needs a pattern", c.Field)
	case c.Pattern == "":
		pattern = literal(value.String())
	case !pattern.MatchString(value.String()):
		return nil, fmt.Errorf("/%s/ is not in %s", c.Pattern, c.Field)
	}
	description := fmt.Sprintf("%s (%s)", cmp.Or(c.Pattern, value.String()), c.Field)
	if _, isRecord := f.byID[value.Str]; isRecord {
		return []check{mentions(description, f.namePattern(value.Str, false), id, value.Str)}, nil
	}
	return []check{{description, []string{id}, func(r reading) bool { return said(pattern, r.about(record, name)) }}}, nil
}

// about is the part of an answer that can give a record's field: the words, and
// that record's lines less its other fields. So an option is not taken for the outcome.
func (r reading) about(record gjson.Result, name string) string {
	id := record.Get("id").Str
	parts := []string{r.words}
	for _, e := range r.entries {
		if e.id != id {
			continue
		}
		parts = append(parts, e.state)
		if name == "state" {
			continue
		}
		if name != "title" && name != "question" {
			e.title = strings.Replace(e.title, plain(titleOf(record)), "", 1)
		}
		parts = append(parts, e.title)
		for _, printed := range e.fields {
			if printed.label == name || !slices.Contains(textFields(), printed.label) {
				parts = append(parts, printed.value)
			}
		}
	}
	return strings.Join(parts, "\n")
}

func mentions(name string, pattern *regexp.Regexp, records ...string) check {
	return check{name, records, func(r reading) bool { return said(pattern, r.text) }}
}

func mentionsCommit(hash string) check {
	return mentions("the commit "+hash, regexp.MustCompile(`(?i)\b`+hash))
}
