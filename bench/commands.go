package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assync/evals/replies"
)

// ledgerSteps runs each quick command that [verbs] leaves out, on the backlog's stories and on records of its own.
func ledgerSteps() []step {
	return []step{
		{line: "status --all", want: "project_site"},
		{line: "project list", want: "project_site"},
		{line: "project register $EMPTY --id project_extra", want: "project_extra"},
		{line: "project remove project_extra", want: "project_extra"},
		{line: "mission list", want: "mission_"},
		{line: "mission list --ready", want: "mission_82a5f8c0"},
		{line: "mission list --state completed --assignee codex --label bug", want: "mission_"},
		{line: "mission list --since 7d", want: "mission_"},
		{line: "mission list --text offline", want: "mission_ed70c6f3"},
		{line: "mission list --text kanban", want: "mission_"},
		{line: "handoff list", want: "handoff_"},
		{line: "handoff show 8be4026f", want: "Finnish"},
		{line: "decision list", want: "decision_"},
		{line: "decision show 8519be6c", want: "Tailwind"},
		{line: "mission create Work-$N", want: "mission_", saves: "MISSION"},
		{line: "mission edit $MISSION --priority 3", want: "mission_"},
		{line: "mission claim $MISSION", want: "active"},
		{line: "comment $MISSION Remark-$N", want: "mission_"},
		{line: "handoff create $MISSION --to codex --remaining Step-$N", want: "handoff_", saves: "HANDOFF"},
		{line: "handoff accept $HANDOFF", want: "accepted"},
		{line: "handoff complete $HANDOFF", want: "completed"},
		{line: "handoff create $MISSION --to cursor --remaining Step-$N", want: "handoff_", saves: "HANDOFF"},
		{line: "handoff reject $HANDOFF --note No", want: "rejected"},
		{line: "decision propose Choice-$N", want: "decision_", saves: "DECISION"},
		{line: "decision edit $DECISION --option Yes", want: "decision_"},
		{line: "decision resolve $DECISION Yes", want: "resolved"},
		{line: "decision supersede $DECISION --note Moot", want: "superseded"},
		{line: "authorization deny $REQUEST", want: "denied"},
		{line: "authorization grant $REQUEST", want: "granted"},
		{line: "authorization list", want: "authorization_", saves: "GRANTED"},
		{line: "authorization show $GRANTED", want: "mission_"},
		{line: "mission reopen $MISSION", want: "planned"},
		{line: "mission transition $MISSION cancelled --note Moot", want: "cancelled"},
		{line: "audit", want: "mission_"},
	}
}

func (l *lab) quickJobs(c column) []job {
	p := c.place
	server := l.plain(p, "assync mcp", "")
	server.name += ", start and exit"
	prompt := l.plain(p, "assync chat", "> ")
	prompt.name, prompt.terminal, prompt.untilShown = prompt.name+", until the prompt shows", true, true
	return append([]job{
		l.agent("`assync-agent --json QUESTION`", p, "--json", statusQuestion),
		l.schemaJob(p),
		l.plain(p, "assync-agent --brief", p.head),
		l.plain(p, "assync-agent --doctor", "7 of 7"),
		l.plain(p, "assync-agent --help", "--batch"),
		prompt, server,
	}, l.ledgerJobs(p, ledgerSteps())...)
}

// slowJobs read or write the whole ledger.
func (l *lab) slowJobs(c column) []job {
	p := c.place
	load := l.plain(p, "assync import FILE", "added")
	load.name, load.args[2] = load.name+", into an empty ledger", p.source()
	load.prepare = func(j *job) error {
		store, err := c.emptyStore()
		j.env = []string{store}
		return err
	}
	return append([]job{load}, l.ledgerJobs(p, []step{
		{line: "export", want: "decision_8519be6c"},
		{line: "mission create Secret-$N --goal Hidden-$N", want: "mission_", saves: "MISSION"},
		{line: "redact $MISSION goal", want: "mission_"},
		{line: "sync $FILE", remark: ", after a change", want: "Wrote"},
		{line: "sync $FILE", remark: ", with nothing to do", want: "up to date"},
		{line: "init", want: "project_board"},
	})...)
}

// plain is a command line that needs no quoting.
func (l *lab) plain(p place, line, want string) job {
	args := strings.Fields(line)
	args[0] = l.binary(args[0])
	return job{name: "`" + line + "`", place: p, args: args, want: want, book: statusBook(p)}
}

// agent is a run of assync-agent that must print the place's commit.
func (l *lab) agent(name string, p place, args ...string) job {
	return job{name: name, place: p, args: append([]string{l.binary(agentName)}, args...), want: p.head, book: statusBook(p)}
}

func (l *lab) schemaJob(p place) job {
	path := filepath.Join(p.home, "schema.json")
	j := l.agent("`assync-agent --schema FILE QUESTION`", p, "--schema", path, statusQuestion)
	j.book = replies.Book{statusQuestion: {Prose: `{"commit":"` + p.head + `"}`}}
	j.prepare = func(*job) error {
		return writeFile(path, `{"type":"object","properties":{"commit":{"type":"string"}},"required":["commit"]}`)
	}
	return j
}

func (l *lab) ledgerJobs(p place, steps []step) []job {
	vars := newVariables()
	vars.saved["EMPTY"], vars.saved["FILE"] = filepath.Join(p.home, "extra"), p.shared
	var jobs []job
	for _, s := range steps {
		j := l.plain(p, "assync "+s.line, s.want)
		j.name = step{line: "assync " + s.line, remark: s.remark}.label()
		j.prepare = func(j *job) (err error) {
			if strings.Contains(s.line, "$REQUEST") {
				err = l.askToComplete(p, vars)
			} else if strings.Contains(s.line, "$EMPTY") {
				err = os.MkdirAll(vars.saved["EMPTY"], 0o700)
			}
			j.args = slices.Clone(j.args)
			for i := 1; i < len(j.args); i++ {
				j.args[i] = vars.expand(j.args[i])
			}
			return err
		}
		j.ended = func(stdout string) { vars.save(s, stdout) }
		jobs = append(jobs, j)
	}
	return jobs
}

// askToComplete saves a new request, which only an agent can make.
func (l *lab) askToComplete(p place, vars *variables) error {
	session, err := l.connect(p)
	if err != nil {
		return err
	}
	defer session.Close()
	_, err = l.callTool(session, step{line: `authorization_request {"action":"complete","target_id":"$MISSION"}`, saves: "REQUEST"}, vars)
	return err
}

func (l *lab) emptyHome() (string, error) {
	home := filepath.Join(l.dir, "empty")
	return "ASSYNC_HOME=" + home, os.RemoveAll(home)
}
