package exchange_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store/sqlite"
	"assync/internal/ledger/tracker"
	"assync/internal/testkit"
	"assync/internal/testkit/pgtest"
)

// Three people import a backlog whose drafts are edited and promoted. They rewrite,
// comment, redact and sync. A secret never returns to the files of one who has heard of
// its redaction, and other text goes only if a redactor saw it or its author is shown it.
func TestRedactedTextStaysGone(t *testing.T) {
	if pgtest.Chosen() {
		t.Skip("these people keep their ledgers in SQLite files")
	}
	check(t, testkit.Size(2, 8), func(r *rapid.T) {
		s := &leak{r: r, drafts: []*draft{{number: 1}, {number: 2}}, seen: map[string]bool{}}
		for _, name := range []string{"a", "b", "c"} {
			p := &keeper{dir: t.TempDir(), redacted: map[string]bool{}}
			p.side = side{ops.Service{Store: sqlite.New(filepath.Join(p.dir, "ledger.db"), false), ProjectID: "project_a"}, t}
			defer p.Store.Close()
			p.Actor = ledger.Actor{Name: name, Via: ledger.CLI}
			p.expect(project, merge.Neither, 1, "")
			s.people = append(s.people, p)
		}
		s.bring(s.people[0])
		r.Repeat(map[string]func(*rapid.T){
			"edit at the source": s.editSource, "type": s.write, "redact": s.redact,
			"promote": func(*rapid.T) { s.drafts[0].promoted = true }, // The other stays as it is, with no twin.
			"import":  func(*rapid.T) { s.bring(s.anyone()) },
			"share":   func(*rapid.T) { s.share(s.anyone(), s.anyone()) },
		})
		first := s.people[0]
		for _, d := range s.drafts {
			d.version++
		}
		for _, p := range slices.Concat(s.people, s.people) {
			s.bring(p)
			s.share(first, p)
			s.share(p, first)
		}
		for _, d := range s.drafts {
			for _, part := range []string{"goal", "comment"} {
				if secret := d.secret(part); !first.redacted[secret] && !strings.Contains(first.export(false), secret) {
					r.Fatalf("nobody redacted %s, but it is gone", secret)
				}
			}
		}
	})
}

// draft is an item of Backlog.md. Each of its versions has one secret in its goal and one in its comment.
type draft struct {
	number, version int
	promoted, long  bool
}

func (d *draft) secret(part string) string { return fmt.Sprintf("hunter%d%s", d.number, part) }

func (d *draft) refs() []string {
	return []string{fmt.Sprint("DRAFT-", d.number), fmt.Sprint("TASK-", d.number)}
}

func (d *draft) addTo(repo fstest.MapFS) {
	folder, ref, goal := "drafts", d.refs()[0], fmt.Sprint(d.secret("goal"), " in version ", d.version)
	if d.promoted {
		folder, ref = "tasks", d.refs()[1]
	}
	if d.long {
		goal = strings.Repeat(strings.Repeat("a ", ledger.MaxText/3)+goal+"\n", 4)
	}
	repo["backlog/"+folder+"/"+ref+".md"] = &fstest.MapFile{Data: fmt.Appendf(nil,
		"---\nid: %s\ntitle: Item %d\ncreated_date: 2026-07-01 09:00\n---\n%s\n## Comments\nauthor: codex\ncreated: 2026-07-02 09:00\n---\n%s in version %d\n---\n",
		ref, d.number, goal, d.secret("comment"), d.version)}
}

// keeper is a person, whose folder holds a database and a shared file.
type keeper struct {
	side
	dir string
	// redacted holds the secrets of whose redaction this ledger has heard.
	redacted map[string]bool
	// typed holds the words that this person wrote, and has not lost or replaced.
	typed []string
}

type leak struct {
	r      *rapid.T
	drafts []*draft
	people []*keeper
	// seen holds the typed words that a redactor had in the goal that they redacted.
	seen  map[string]bool
	words []string
}

func (s *leak) anyone() *keeper  { return s.people[rapid.IntRange(0, 2).Draw(s.r, "person")] }
func (s *leak) anyDraft() *draft { return s.drafts[rapid.IntRange(0, 1).Draw(s.r, "draft")] }

func (s *leak) editSource(r *rapid.T) {
	d := s.anyDraft()
	d.version, d.long = d.version+1, rapid.IntRange(0, 3).Draw(r, "length") == 3
}

// anyRecord is the draft's record or its task's, whichever this ledger has.
func (s *leak) anyRecord(p *keeper, d *draft) *ledger.Record {
	ref := rapid.SampledFrom(d.refs()).Draw(s.r, "ref")
	if !strings.Contains(p.export(false), `"ref":"`+ref+`"`) {
		s.r.Skip("it has not come in")
	}
	return p.record(ref)
}

func (s *leak) write(r *rapid.T) {
	p := s.anyone()
	record, word := s.anyRecord(p, s.anyDraft()), fmt.Sprintf("word%dx", len(s.words))
	if rapid.Bool().Draw(r, "comment") {
		p.must(p.Comment(p.t.Context(), ops.NewComment{ID: record.ID, Text: word}))
	} else {
		p.edit(ops.MissionEdit{ID: record.ID, MissionFields: ops.MissionFields{Goal: word}})
		for _, each := range s.people {
			each.forget(record.Goal)
		}
	}
	s.words, p.typed = append(s.words, word), append(p.typed, word)
}

func (p *keeper) forget(words ...string) {
	p.typed = slices.DeleteFunc(p.typed, func(word string) bool { return slices.Contains(words, word) })
}

func (s *leak) redact(r *rapid.T) {
	p, d := s.anyone(), s.anyDraft()
	record, part, field := s.anyRecord(p, d), "goal", "goal"
	at := slices.IndexFunc(record.Comments, func(c ledger.Comment) bool { return c.Author == "codex" })
	if rapid.Bool().Draw(r, "comment") {
		part, field = "comment", record.Comments[at].ID
	} else {
		s.seen[record.Goal] = true
	}
	p.redact(record.ID, field)
	p.redacted[d.secret(part)] = true
	s.check(p, exchange.Report{}, "ledger.db*")
}

func (s *leak) bring(p *keeper) {
	repo := fstest.MapFS{}
	for _, d := range s.drafts {
		d.addTo(repo)
	}
	source, err := tracker.Open(repo, "backlog")
	want(p.t, err, nil)
	report, err := source.Import(p.t.Context(), p.Service, tracker.Checkout{}, exchange.Options{})
	want(p.t, err, nil)
	s.check(p, report.Report, "ledger.db*")
}

// share pulls one person's file into another's, keeping the lines of both as git does.
func (s *leak) share(to, from *keeper) {
	s.sync(from)
	ours, _ := os.ReadFile(to.file()) // There is none before the first sync.
	theirs, err := os.ReadFile(from.file())
	want(to.t, err, nil)
	want(to.t, os.WriteFile(to.file(), append(ours, theirs...), 0o600), nil)
	maps.Copy(to.redacted, from.redacted)
	s.sync(to)
}

func (p *keeper) file() string { return filepath.Join(p.dir, "ledger.jsonl") }

func (s *leak) sync(p *keeper) {
	synced, err := exchange.Sync(p.t.Context(), p.Service, p.file(), exchange.Options{Prefer: merge.Ours})
	if err != nil {
		s.r.Fatal(err)
	}
	s.check(p, synced.Report, "ledger.*")
}

func (s *leak) check(p *keeper, report exchange.Report, pattern string) {
	files, _ := filepath.Glob(filepath.Join(p.dir, pattern))
	for _, file := range files {
		data, err := os.ReadFile(file)
		want(p.t, err, nil)
		for secret := range p.redacted {
			if strings.Contains(string(data), secret) {
				s.r.Fatalf("%s is in %s of %s", secret, filepath.Base(file), p.Actor.Name)
			}
		}
	}
	for _, lost := range report.Lost {
		p.forget(lost.Text...)
	}
	for _, conflict := range report.Conflicts {
		for _, each := range s.people {
			each.forget(conflict.Theirs...) // Someone chose against it by name.
		}
	}
	held := p.export(false)
	for _, word := range p.typed {
		if !s.seen[word] && !strings.Contains(held, word) {
			s.r.Fatalf("%s lost %s, and was not told", p.Actor.Name, word)
		}
	}
}
