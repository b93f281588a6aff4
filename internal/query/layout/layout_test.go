package layout

import (
	"slices"
	"testing"

	"assync/internal/query"
)

func expect(t *testing.T, sheet *Sheet, want string) {
	t.Helper()
	if got := sheet.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestColumnsLineUpInAnyScript(t *testing.T) {
	var s Sheet
	for _, cells := range [][]string{{"NAME", "FOLDER"}, {"商店", "/a"}, {"cafe\u0301", "/b"}, {"👩‍💻", "/c"}, {"shop", ""}, {"A line starts another table"}, {"a", "b"}} {
		s.Row(cells...)
	}
	expect(t, &s, "NAME  FOLDER\n商店  /a\ncafe\u0301  /b\n👩‍💻    /c\nshop\nA line starts another table\na  b\n")
}

func TestATableLeavesOutEmptyColumns(t *testing.T) {
	var s Sheet
	s.Indented(func() {
		s.Table([]query.Summary{
			{ID: "mission_a", Ref: "SHOP-1", State: query.Active, Title: "Pay", Priority: new(query.High)},
			{ID: "mission_b", State: query.Planned, Title: "Ship\x1b[2J\nit"},
		}, Columns("name", "state", "assignee", "priority", "title"), false)
	})
	expect(t, &s, "  SHOP-1     active   high  Pay\n  mission_b  planned  -     Ship it\n")
	if got, want := s.Lines()[0], (Line{Record, "  SHOP-1", "     active   high  Pay", 28}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAFieldKeepsItsParagraphsAndACommandItsSpaces(t *testing.T) {
	var s Sheet
	s.Field("Goal", "One.\n\n\tTwo.\x07")
	s.Field("Note", "")
	s.Command("echo 'a  b'")
	expect(t, &s, "Goal  One.\n\n          Two.\necho 'a  b'\n")
	if !slices.ContainsFunc(s.Lines(), func(l Line) bool { return l.Role == Command }) {
		t.Error("the command lost its role")
	}
}

func TestTotalsAndCaveats(t *testing.T) {
	var s Sheet
	q := query.Query{Terms: []query.Term{{Field: "state", Values: []string{"open"}}, {Field: "label", Values: []string{"bug"}}}}
	page := query.Page{
		Groups: []query.Group{{Name: "codex", Total: 7}, {Total: 2}}, MoreGroups: 3, Undated: 1,
		Unknown: []query.UnknownName{{Field: "label", Value: "!bug", Nearest: "bug"}, {Field: "assignee", Value: "Kim", Nearest: "kim-lee"}},
	}
	s.Row(Total(q, 12, nil))
	s.Groups("assignee", page)
	s.Caveats(page)
	expect(t, &s, `There are 12 open missions with the label bug.
  codex   7
  nobody  2
  and 3 more
There is no label "!bug". To leave one out, filter by -label:bug.
There is no assignee "Kim". The nearest is "kim-lee".
That leaves out 1 record with no such date.
`)
}
