package suite

import (
	"cmp"
	"errors"
	"fmt"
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
		return idChecks(f, c.IDs)
	case Criterion{Names: c.Names}:
		return nameChecks(f, c.Names)
	case Criterion{Commit: c.Commit}:
		hash, err := f.Commit(c.Commit)
		return []check{mentionsCommit(hash)}, err
	case Criterion{Stray: c.Stray}:
		return strayChecks(f, c.Stray)
	case Criterion{Count: c.Count}:
		ids, err := f.Select(c.Count)
		total := number(len(ids))
		return []check{{fmt.Sprintf("the count %d", len(ids)), ids, func(r reading) bool { return said(total, r.words+"\n"+r.sentences) }}}, err
	case Criterion{Git: c.Git}:
		return gitChecks(f, c.Git)
	case Criterion{Misstated: c.Misstated}:
		_, err := f.record(c.Misstated)
		return []check{{"a wrong state of " + c.Misstated, nil, func(r reading) bool {
			return slices.ContainsFunc(r.misstated, func(m misstatement) bool { return m.id == c.Misstated })
		}}}, err
	case Criterion{Field: c.Field, Pattern: c.Pattern}:
		return c.textChecks(f)
	default:
		return nil, errors.New("a criterion has one key, or a field with a pattern")
	}
}

func idChecks(f *Fixture, selector string) ([]check, error) {
	ids, err := f.someIDs(selector)
	var checks []check
	for _, id := range ids {
		checks = append(checks, mentions(id, literal(id), id))
	}
	return checks, err
}

// nameChecks take a record's id, its ref or its whole title, as a person would.
func nameChecks(f *Fixture, selector string) ([]check, error) {
	ids, err := f.someIDs(selector)
	var checks []check
	for _, id := range ids {
		names := []string{id, cmp.Or(f.byID[id].Get("ref").Str, id), strings.TrimSuffix(f.Title(id), "?")}
		for i, name := range names {
			names[i] = "(?:" + literal(name).String() + ")"
		}
		checks = append(checks, mentions(id, regexp.MustCompile(strings.Join(names, "|")), id))
	}
	return checks, err
}

// strayChecks hold for an id in the model's words that comes without its record's state. With it, the id is a true aside.
func strayChecks(f *Fixture, selector string) ([]check, error) {
	ids, err := f.someIDs(selector)
	var checks []check
	for _, id := range ids {
		record, _ := f.record(id) // someIDs has found it
		named, state := literal(id), literal(record.Get("state").Str)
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
	id, name, _ := strings.Cut(c.Field, ".")
	record, err := f.record(id)
	if err != nil {
		return nil, err
	}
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
		return []check{mentions(description, pattern, id, value.Str)}, nil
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
