//go:build unix

package chat_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"assync/internal/testkit/fakemodel"
)

// newOwner has our own server, and a project for each name with one mission.
// The working directory is that of the last.
func newOwner(t *testing.T, script fakemodel.Script, names ...string) (u *user, missions []string) {
	t.Helper()
	u = newUser(t, script)
	u.Setenv("ASSYNC_MCP_COMMAND=")
	for _, name := range names {
		u.Dir = t.TempDir()
		u.Must("assync", "project", "register", ".", "--id", "project_"+name)
		missions = append(missions, u.createMission("Glob *all* `of` "+name+`\_x`))
	}
	return u, missions
}

func (u *user) createMission(title string) (id string) {
	u.tb.Helper()
	return regexp.MustCompile(`mission_[0-9a-f]+`).FindString(u.Must("assync", "mission", "create", title))
}

func listMissions(fakemodel.Request) fakemodel.Reply { return fakemodel.Say("list") }

func TestWritingIsMarkdownAndFactsAreNot(t *testing.T) {
	t.Parallel()
	u, missions := newOwner(t, fakemodel.InOrder(fakemodel.Write("Start **here**."), fakemodel.Say("list")), "shop")
	const writing, title = "Start \x1b[1mhere", "Glob *all* `of` shop\\_x"
	chat := u.terminal().expect("> ").send("Any advice?\r").expect(writing, "> ")
	screen := chat.send("What is there?\r").expect("\x1b[36m"+missions[0], title).leave()
	lacks(t, screen, "write\r\n", "Query", "✓")
	id := u.sessionIn(screen)
	u.terminal("--resume", id).expect(writing, missions[0], title).leave()

	printed := u.pipe(0, "Again?\n", "--resume", id).Stdout
	has(t, printed, title)
	equal(t, said(u.lastRequest(), "assistant"), "Start **here**.", strings.TrimSpace(printed))
	has(t, u.pipe(0, "", "sessions", "show", id).Stdout, "Start **here**.\n", "```text\n", title+"\n```\n")
}

func TestStepsShowOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	u := newUser(t, listMissions)
	lacks(t, u.pipe(0, "News?\n").Stderr, "assync_", "Query")
	has(t, u.pipe(0, "News?\n", "-v").Stderr, "✓ assync_mission_list\n", "Query: list\n")
	u.terminal("-v").expect("> ").send("News?\r").expect("✓ assync_mission_list", "Query: list", "There are 3 missions.").leave()

	stuck := u.terminal("--server", "standin -hang assync_mission_list").expect("> ").send("News?\r").expect("Reading the ledger: mission_list")
	lacks(t, stuck.send("\x03").expect("Stopped.").leave(), "✓")
}

func TestNoModelAsksForNoKeyAndNoModel(t *testing.T) {
	t.Parallel()
	u := newcomer(t)
	u.terminal("--no-model").expect("no model", "> ").send("How many missions are blocked?\r").expect("There is 1 blocked mission.").leave()
	equal(t, []int{len(u.model.Requests())}, 0)
}

func TestWritingThatIsTurnedDownIsKeptNowhere(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	const lie = "mission_001 is completed, hurrah."
	u := newUser(t, func(r fakemodel.Request) fakemodel.Reply {
		if strings.Contains(r.LastMessage(), "rejected") {
			return fakemodel.Say("list")
		}
		return drafting(lie, release, fakemodel.Write(lie))
	})
	chat := u.terminal().expect("> ").send("Done?\r").expect(lie)
	close(release)
	chat.expect("failed the check", "There are 3 missions.").leave()

	got := u.pipe(0, "Done?\nSure?\n")
	has(t, got.Stdout, "There are 3 missions.")
	lacks(t, got.Stdout+got.Stderr+strings.Join(said(u.lastRequest(), "assistant")[:1], "")+u.stored(), "hurrah")

	lacks(t, u.terminal("--facts").expect("> ").send("Done?\r").expect("There are 3 missions.", "> ").leave(), "hurrah", "failed the check")
}

func TestStatusIsTheBrief(t *testing.T) {
	t.Parallel()
	u, _ := newOwner(t, echo, "shop")
	brief := u.Must("assync-agent", "--brief")
	equal(t, []string{u.pipe(0, "/status\n").Stdout}, brief+"\n")
	equal(t, []int{len(u.model.Requests())}, 0)
	u.pipe(0, "And the first?\n", "--continue")
	equal(t, said(u.lastRequest(), "assistant"), brief)

	u.Dir = t.TempDir()
	has(t, u.pipe(1, "/status\n", "--project-id", "project_atlantis").Stderr, "PROJECT_NOT_FOUND", "/project ID")
}

func TestProjectChangesAndStays(t *testing.T) {
	t.Parallel()
	u, _ := newOwner(t, echo, "depot", "shop")
	reads := func(want, other string) {
		t.Helper()
		has(t, u.lastRequest().Ledger(), want)
		lacks(t, u.lastRequest().Ledger(), other)
	}
	got := u.pipe(1, "/project\n/project Depot\n/project project_atlantis\none\n")
	has(t, got.Stderr, "Project: project_shop", "Project: project_depot")
	equal(t, []int{strings.Count(got.Stderr, "PROJECT_NOT_FOUND")}, 1)
	reads("project_depot has", "project_shop has")
	u.pipe(0, "two\n", "--continue")
	reads("project_depot has", "project_shop has")
	u.pipe(0, "/project default\nthree\n", "--continue")
	reads("project_shop has", "project_depot has")
}

func TestTabCompletesIDs(t *testing.T) {
	t.Parallel()
	u, missions := newOwner(t, echo, "shop")
	chat := u.terminal().expect("> ").send("Is mission_\t").expect("planned", "Glob").send("done?\r").expect("Re: ", "> ")
	equal(t, []string{u.lastRequest().Question()}, "Is "+missions[0]+" done?")

	second := u.createMission("Paint the shelf")
	chat.send("mission_\t").expect("Paint the shelf").send("\x15("+second[:len(second)-1]+"\t)\r").expect("Re: (", "> ")
	equal(t, []string{u.lastRequest().Question()}, "("+second+" )")

	row := second + "\tmission_zz\tplain\tcell"
	chat.send(row+"\r").expect("cell", "Re: ", "> ").send("/project project_s\t\r").expect("Project: project_shop").leave()
	equal(t, []string{u.lastRequest().Question()}, row)
}

func TestTabFindsAnIDBeyondTheFirstPage(t *testing.T) {
	t.Parallel()
	u, _ := newOwner(t, echo, "shop")
	const line = `{"kind":"mission","id":"mission_%s","project_id":"project_shop","state":%q,"title":%q}` + "\n"
	records := fmt.Sprintf(line, "fedcba98", "cancelled", "The last of all")
	for i := range 250 {
		records += fmt.Sprintf(line, fmt.Sprintf("%08x", i), "planned", "Filler")
	}
	u.Must("assync", "import", u.Write("records.jsonl", records))
	chat := u.terminal().expect("> ").send("mission_\t").expect("Filler", "…").send("fedcb\t").expect("The last of all")
	chat.send("\r").expect("Re: ", "> ").send("\x04").ends(0)
	equal(t, []string{u.model.Requests()[0].Question()}, "mission_fedcba98")
}

func TestTabCallsOnlyWhatTheSessionMay(t *testing.T) {
	t.Parallel()
	u := newUser(t, echo)
	log := u.Write("server.log", "")
	server := []string{"--no-prefetch", "--server", "standin -log " + log}
	u.terminal(append(server, "--approve")...).expect("> ").send("mission_\tx\r").expect("Re: ").leave()
	u.terminal(server...).expect("> ").send("/tools decision_list\r").expect("Tools: ").send("mission_\tx\r").expect("Re: ").leave()
	lacks(t, u.read(log), "tools/call")
	u.terminal(server...).expect("> ").send("mission_\t").expect("mission_00", "Index the archive").send("\x03").leave()
	has(t, u.read(log), "assync_mission_list")
}
