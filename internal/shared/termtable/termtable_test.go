package termtable

import "testing"

func TestColumnsLineUpInAnyScript(t *testing.T) {
	got := Align([][]string{
		{"NAME", "FOLDER"},
		{"商店", "/a"},
		{"cafe\u0301", "/b"},
		{"👩‍💻", "/c"},
		{"shop", ""},
		{"A heading starts another table"},
		{"a", "b"},
	})
	const want = "NAME  FOLDER\n商店  /a\ncafe\u0301  /b\n👩‍💻    /c\nshop\nA heading starts another table\na  b\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
