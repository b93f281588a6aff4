package e2e_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestPipedTextIsAttachedOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer))
	s.Write("log.txt", "commit 1a2b3c4\n")
	for _, script := range []string{`echo commit 1a2b3c4 | { assync-agent Which; cat; }`, `{ assync-agent Which; cat; } <log.txt`} {
		got := s.Run("sh", "-c", script)
		contains(t, got.Stderr, "warning: stdin was not read", "give - as the last argument")
		contains(t, got.Stdout, answer+"\ncommit 1a2b3c4\n") // The text is left for the next reader.
	}
	s.pipe("", question).answers(answer)
	lacks(t, s.requests(3)[0].Body, "commit 1a2b3c4")

	token := "ghp_" + strings.Repeat("q7Rw", 9)
	s.pipe("\ufeffcommit 1a2b3c4\r\n"+token, "Which", "mission?", "-").answers(answer)
	contains(t, s.requests(4)[3].Body, "Which mission?", `commit 1a2b3c4\n[key]`)
	lacks(t, s.requests(4)[3].Body, "mission? -")

	s.pipe("\n", question, "-").fails(2, "USAGE", "no text to attach")
	s.pipe("\x00\x01", question, "-").fails(2, "USAGE", "UTF-8")
	s.pipe(strings.Repeat("q", 256<<10+1), question, "-").fails(2, "INPUT_TOO_LARGE", "256 KiB")
}

func nested(depth int) string {
	return strings.Repeat(`{"items":`, depth-1) + "{}" + strings.Repeat("}", depth-1)
}

// chained is a schema of definitions that each refer to the next, some number of times.
func chained(length, times int) string {
	var definitions strings.Builder
	for i := range length {
		next := fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)
		fmt.Fprintf(&definitions, `"d%d":{"allOf":[%s]},`, i, strings.Repeat(next+",", times-1)+next)
	}
	return fmt.Sprintf(`{"$ref":"#/$defs/d0","$defs":{%s"d%d":{}}}`, definitions.String(), length)
}

func TestASchemaThatWouldCostTooMuchIsRefused(t *testing.T) {
	each(t, map[string][3]string{
		"9,000 deep":               {nested(9000), "INPUT_TOO_LARGE", "more than 64 levels"},
		"65 deep":                  {nested(65), "INPUT_TOO_LARGE", "more than 64 levels"},
		"deep through references":  {chained(3000, 1), "INPUT_TOO_LARGE", "more than 64 levels"},
		"references that multiply": {chained(25, 3), "USAGE", "more than 1000000 schemas"},
	}, func(t *testing.T, c [3]string) {
		s := newScene(t, replies("[]"))
		s.ask("--schema", s.Write("schema.json", c[0]), question).fails(2, c[1], c[2])
		s.requests(0)
		s.ask("--schema", s.Write("schema.json", nested(64)), question).answers("[]")
	})
}
