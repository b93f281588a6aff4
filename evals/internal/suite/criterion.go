package suite

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assync/internal/agent/evidence"
)

// Criterion names something that an answer may say. It has one key, or a field with a pattern.
type Criterion struct {
	IDs       string `yaml:"ids"`
	Count     string `yaml:"count"`
	Field     string `yaml:"field"`
	Git       string `yaml:"git"`
	Pattern   string `yaml:"pattern"`
	Misstated string `yaml:"misstated"`
	Stray     string `yaml:"stray"`
}

// check is one thing to look for in an answer.
type check struct {
	name  string
	holds func(answer) bool
}

// answer is what checks read.
type answer struct {
	text     string   // without Markdown's emphasis and escapes
	findings []string // where it contradicts the fixture
}

func (c Criterion) checks(f *Fixture) ([]check, error) {
	switch c {
	case Criterion{}:
		return nil, errors.New("a criterion is empty")
	case Criterion{IDs: c.IDs}:
		return idChecks(f, c.IDs)
	case Criterion{Stray: c.Stray}:
		return strayChecks(f, c.Stray)
	case Criterion{Count: c.Count}:
		ids, err := f.selectIDs(c.Count)
		return []check{mentions(fmt.Sprintf("the count %d", len(ids)), number(len(ids)))}, err
	case Criterion{Git: c.Git}:
		return gitChecks(f, c.Git)
	case Criterion{Misstated: c.Misstated}:
		_, err := f.record(c.Misstated)
		return []check{{"a wrong state of " + c.Misstated, func(a answer) bool {
			return slices.ContainsFunc(a.findings, func(finding string) bool { return strings.Contains(finding, c.Misstated+" as ") })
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
		checks = append(checks, mentions(id, literal(id)))
	}
	return checks, err
}

// strayChecks hold for an id that comes without its record's state. With it, the id is a true aside.
func strayChecks(f *Fixture, selector string) ([]check, error) {
	ids, err := f.someIDs(selector)
	var checks []check
	for _, id := range ids {
		record, _ := f.record(id) // someIDs has found it
		named, state := literal(id), literal(record.Get("state").Str)
		checks = append(checks, check{id + " without its state", func(a answer) bool {
			heading := ""
			for line := range strings.Lines(a.text) {
				if said(named, line) && !said(state, line) && !said(state, heading) {
					return true
				}
				if strings.TrimSpace(line) != "" && len(evidence.IDs(line)) == 0 {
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
		short := value[:min(len(value), evidence.MinHash)]
		return []check{mentions("the commit "+short, regexp.MustCompile(`(?i)\b`+short))}, nil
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
	return []check{mentions(fmt.Sprintf("%s (%s)", cmp.Or(c.Pattern, value.String()), c.Field), pattern)}, nil
}

func mentions(name string, pattern *regexp.Regexp) check {
	return check{name, func(a answer) bool { return said(pattern, a.text) }}
}

// said tells whether the pattern matches and is not denied: "not blocked" does not say blocked.
func said(pattern *regexp.Regexp, text string) bool {
	return slices.ContainsFunc(pattern.FindAllStringIndex(text, -1), func(at []int) bool { return !endsInDenial(text[:at[0]]) })
}

func endsInDenial(text string) bool {
	const longest = 32
	text = text[max(0, len(text)-longest):]
	words := strings.Fields(strings.ToLower(text[strings.LastIndexByte(text, '\n')+1:]))
	for _, word := range slices.Backward(words) {
		if !slices.Contains([]string{"has", "been", "yet", "currently"}, word) {
			return slices.Contains([]string{"not", "never", "nothing"}, word) || strings.HasSuffix(word, "n't")
		}
	}
	return false
}

// literal matches text as whole words.
func literal(text string) *regexp.Regexp {
	text = plain(text)
	edge := func(at string) string {
		if regexp.MustCompile(at).MatchString(text) {
			return `\b`
		}
		return ""
	}
	return regexp.MustCompile("(?i)" + edge(`^\w`) + regexp.QuoteMeta(text) + edge(`\w$`))
}

// number matches n in digits or, if small, as an English word, but not within an id, a date or a decimal.
func number(n int) *regexp.Regexp {
	forms := strings.Join(strings.Split(strconv.Itoa(n), ""), ",?")
	if words := strings.Fields("zero|no|none one two three four five six seven eight nine ten eleven twelve"); n < len(words) {
		forms += "|" + words[n]
	}
	return regexp.MustCompile(`(?i)(?:^|[^\w.,:/-])(?:` + forms + `)(?:$|[^\w.,:/-]|[.,:](?:$|\D))`)
}

func plain(text string) string {
	text = strings.NewReplacer(`\_`, "_", "*", "", "`", "", "’", "'", "\u2011", "-", "\u00a0", " ", "\u202f", " ").Replace(text)
	return regexp.MustCompile(`\b_+|_+\b`).ReplaceAllString(text, "")
}
