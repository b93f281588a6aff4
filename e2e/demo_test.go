package e2e_test

import (
	"strings"
	"testing"

	"assync/internal/testkit"
	"assync/internal/testkit/fakemodel"
)

func TestMakeDemoAnswersWithAKeyAndWithout(t *testing.T) {
	t.Parallel()
	model := fakemodel.Start(t, fakemodel.InOrder(fakemodel.Say("ok")))
	for _, run := range []struct {
		key, says string
		requests  int
	}{{" ", "use no model", 0}, {testkit.Key, "Asking the model", 4}} {
		user := testkit.NewUser(t)
		user.Setenv("OPENAI_API_KEY="+run.key, "OPENAI_BASE_URL="+model.URL)
		// The binaries on the PATH are this checkout's, so make need not build them again.
		got := user.Must("make", "-sC", testkit.Root(), "--old-file=build", "demo", "DEMO=assync-agent --server 'assync --demo mcp'")
		for _, want := range []string{run.says, "is not completed", "Resume chat sessions", "The terminal covers it", "completed  2"} {
			if !strings.Contains(got, want) {
				t.Errorf("want %q in\n%s", want, got)
			}
		}
		if asked := len(model.Requests()); asked != run.requests {
			t.Errorf("the model was asked %d times, want %d", asked, run.requests)
		}
	}
}
