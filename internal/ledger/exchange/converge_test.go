package exchange_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/shared/fault"
	"assync/internal/testkit"
	"assync/internal/testkit/storetest"
)

// Three people edit, claim, comment, redact, pull and sync in any order. They end
// with the same bytes, every change is there unless somebody who had seen it
// replaced it or chose against it by name, and no redacted text returns.
func TestCopiesConverge(t *testing.T) {
	check(t, testkit.Size(4, 8), func(r *rapid.T) { converge(t, r, textFiles{}) })
}

// check is [rapid.Check] with fewer stories, unless STRESS is set.
func check(t *testing.T, stories int, property func(*rapid.T)) {
	t.Helper()
	if checks := flag.Lookup("rapid.checks").Value; os.Getenv("STRESS") == "" {
		defer flag.Set("rapid.checks", checks.String()) //nolint:errcheck // It held this value before.
		want(t, checks.Set(strconv.Itoa(stories)), nil)
	}
	rapid.Check(t, property)
}

// carrier takes the shared file from one person to another.
type carrier interface {
	// start gives each of the people a copy of the first one's ledger and file.
	start(people []*person)
	pull(to, from *person)
	sync(p *person, prefer merge.Side) (exchange.Report, error)
	file(p *person) string
}

// textFiles merges files in the plainest way: it keeps all the lines of both.
type textFiles map[*person]string

func (f textFiles) start(people []*person) {
	for _, p := range people {
		f[p] = people[0].export(false)
	}
}

func (f textFiles) pull(to, from *person) {
	lines := strings.SplitAfter(f[to], "\n")
	for line := range strings.Lines(f[from]) {
		if !slices.Contains(lines, line) {
			f[to] += line
		}
	}
}

func (f textFiles) sync(p *person, prefer merge.Side) (exchange.Report, error) {
	report, err := p.load(f[p], prefer)
	if err == nil {
		f[p] = p.export(false)
	}
	return report, err
}

func (f textFiles) file(p *person) string { return f[p] }

// act is one acknowledged change to a field or a comment.
type act struct {
	id, field, value string
	redacts          bool
	// saw holds the acts that its author's ledger had.
	saw acts
}

type acts map[*act]bool

type person struct {
	side
	// knows holds the acts in the ledger, and inFile those in this person's file.
	knows, inFile acts
}

// story is the test's own account of who did what, and who had seen what.
type story struct {
	r       *rapid.T
	carrier carrier
	people  []*person
	acts    []*act
	// overruled holds each "id field value" that lost a reported conflict.
	overruled map[string]bool
	serial    int
}

func converge(t *testing.T, r *rapid.T, c carrier) {
	t.Helper()
	s := &story{r: r, carrier: c, overruled: map[string]bool{}}
	for _, name := range []string{"a", "b", "c"} {
		p := &person{side: newSide(storetest.Case(t, r), project), knows: acts{}, inFile: acts{}}
		defer p.Store.Close()
		p.Actor.Name = name
		s.people = append(s.people, p)
	}
	s.people[0].expect(mission+strings.Replace(mission, "mission_1", "mission_2", 1), merge.Neither, 2, "")
	c.start(s.people)
	for _, p := range s.people {
		s.sync(p)
	}
	r.Repeat(map[string]func(*rapid.T){
		"edit": s.edit, "label": s.label, "claim": s.claim, "move": s.move, "comment": s.comment, "redact": s.redact, "create": s.create,
		"sync":  func(*rapid.T) { s.sync(s.anyone()) },
		"pull":  func(*rapid.T) { s.pull(s.anyone(), s.anyone()) },
		"share": func(*rapid.T) { s.share(s.anyone(), s.anyone()) },
	})
	// Everything goes to the first person, and then back to the others.
	first, others := s.people[0], s.people[1:]
	for range 2 {
		for _, p := range others {
			s.share(first, p)
		}
		for _, p := range others {
			s.share(p, first)
		}
	}
	for _, p := range others {
		if c.file(p) != c.file(first) {
			r.Fatalf("the files differ:\n%s\n%s", c.file(first), c.file(p))
		}
	}
	s.checkNothingIsLost(first)
}

func (s *story) anyone() *person { return s.people[rapid.IntRange(0, 2).Draw(s.r, "person")] }

func (s *story) anyMission() string {
	return rapid.SampledFrom([]string{"mission_1", "mission_2"}).Draw(s.r, "mission")
}

// word returns text that is found nowhere else.
func (s *story) word() string {
	s.serial++
	return fmt.Sprintf("word%dx", s.serial)
}

func (s *story) note(p *person, a act) {
	a.saw = maps.Clone(p.knows)
	s.acts, p.knows[&a] = append(s.acts, &a), true
}

// change notes the fields that an operation changed. One that is refused changes none.
func (s *story) change(p *person, id string, operation func() (ops.Written, error)) {
	before := p.record(id)
	if _, err := operation(); err != nil && ledger.Fault(err).Code == ledger.Failed {
		s.r.Fatal(err)
	}
	for _, change := range ledger.Diff(before, p.record(id)) {
		if change.Field != "labels" {
			s.note(p, act{id: id, field: change.Field, value: strings.Join(change.After, "")})
		}
	}
}

func (s *story) edit(r *rapid.T) {
	p, edit := s.anyone(), ops.MissionEdit{ID: s.anyMission()}
	if rapid.Bool().Draw(r, "goal") {
		edit.Goal = s.word()
	} else {
		edit.Title = rapid.SampledFrom([]string{"First", "Second", "Third"}).Draw(r, "title")
	}
	s.change(p, edit.ID, func() (ops.Written, error) { return p.EditMission(p.t.Context(), edit) })
}

func (s *story) claim(*rapid.T) {
	p, id := s.anyone(), s.anyMission()
	s.change(p, id, func() (ops.Written, error) { return p.ClaimMission(p.t.Context(), ops.Claim{ID: id}) })
}

func (s *story) move(r *rapid.T) {
	p, move := s.anyone(), ops.Transition{ID: s.anyMission()}
	move.State = rapid.SampledFrom([]string{"planned", "blocked", "completed"}).Draw(r, "state")
	s.change(p, move.ID, func() (ops.Written, error) { return p.Transition(p.t.Context(), ledger.Mission, move) })
}

func (s *story) label(r *rapid.T) {
	p, id := s.anyone(), s.anyMission()
	label := rapid.SampledFrom([]string{"bug", "ui", "docs"}).Draw(r, "label")
	if slices.Contains(p.record(id).Labels, label) {
		p.edit(ops.MissionEdit{ID: id, Remove: []string{label}})
		s.note(p, act{id: id, field: "label " + label})
	} else {
		p.edit(ops.MissionEdit{ID: id, MissionFields: ops.MissionFields{Labels: []string{label}}})
		s.note(p, act{id: id, field: "label " + label, value: label})
	}
}

func (s *story) comment(*rapid.T) {
	p, id, text := s.anyone(), s.anyMission(), s.word()
	for _, comment := range p.must(p.Comment(p.t.Context(), ops.NewComment{ID: id, Text: text})).Comments {
		if comment.Text == text {
			s.note(p, act{id: id, field: comment.ID, value: text})
		}
	}
}

func (s *story) create(*rapid.T) {
	p, title := s.anyone(), s.word()
	s.note(p, act{id: p.must(p.CreateMission(p.t.Context(), ops.NewMission{Title: title})).ID, field: "title", value: title})
}

func (s *story) redact(r *rapid.T) {
	p, id := s.anyone(), s.anyMission()
	fields := []string{"goal"}
	for _, a := range s.acts {
		if p.knows[a] && a.id == id && ledger.KindOf(a.field) == "comment" {
			fields = append(fields, a.field)
		}
	}
	if field := fields[rapid.IntRange(0, len(fields)-1).Draw(r, "field")]; p.redact(id, field).Blanked {
		s.note(p, act{id: id, field: field, redacts: true})
	}
}

func (s *story) pull(to, from *person) {
	s.carrier.pull(to, from)
	maps.Copy(to.inFile, from.inFile)
}

func (s *story) share(to, from *person) {
	s.sync(from)
	s.pull(to, from)
	s.sync(to)
}

func (s *story) sync(p *person) {
	report, err := s.carrier.sync(p, merge.Neither)
	if fault.Is(err, ledger.Conflict) {
		report, err = s.carrier.sync(p, rapid.SampledFrom([]merge.Side{merge.Ours, merge.Theirs}).Draw(s.r, "prefer"))
	}
	if err != nil {
		s.r.Fatal(err)
	}
	for _, c := range report.Conflicts {
		loser := map[merge.Side]ledger.Value{merge.Ours: c.Theirs, merge.Theirs: c.Ours}[c.Kept]
		if c.Item {
			c.Field = "label " + slices.Concat(c.Ours, c.Theirs)[0]
		}
		s.overruled[c.ID+" "+c.Field+" "+strings.Join(loser, "")] = true
	}
	maps.Copy(p.knows, p.inFile)
	maps.Copy(p.inFile, p.knows)
	held := p.export(true) + s.carrier.file(p)
	for a := range p.knows {
		if s.isRedacted(a, p.knows) && strings.Contains(held, a.value) {
			s.r.Fatalf("%s was redacted, but %s holds it:\n%s", a.value, p.Actor.Name, held)
		}
	}
}

// isRedacted reports whether one of these acts redacts a's field, and a did not come after it.
func (s *story) isRedacted(a *act, among acts) bool {
	return !a.redacts && slices.ContainsFunc(s.acts, func(other *act) bool {
		return among[other] && other.redacts && other.id == a.id && other.field == a.field && !a.saw[other]
	})
}

func (s *story) checkNothingIsLost(p *person) {
	for _, a := range s.acts {
		replaced := slices.ContainsFunc(s.acts, func(later *act) bool { return later.id == a.id && later.field == a.field && later.saw[a] })
		if a.redacts || replaced || s.isRedacted(a, p.knows) || s.overruled[a.id+" "+a.field+" "+a.value] {
			continue
		}
		if have := valueOf(p.record(a.id), a.field); have != a.value {
			s.r.Fatalf("%s of %s is %q, and %q is lost:\n%s", a.field, a.id, have, a.value, p.export(false))
		}
	}
}

func valueOf(r *ledger.Record, name string) string {
	if label, ok := strings.CutPrefix(name, "label "); ok && slices.Contains(r.Labels, label) {
		return label
	}
	if f, found := r.Kind.Field(name); found {
		return strings.Join(f.Get(r), "")
	}
	text, _ := r.Text(name)
	return strings.Join(text, "")
}
