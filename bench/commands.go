package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const commitSchema = `{"type":"object","properties":{"commit":{"type":"string"}},"required":["commit"]}`

// survey times our other commands and modes.
func (l *lab) survey(rounds int, usual, large place) (string, error) {
	wide, placeErr := l.newPlace("wide", manyFiles, 0)
	schema, schemaErr := l.write("schema.json", commitSchema)
	if err := errors.Join(placeErr, schemaErr); err != nil {
		return "", err
	}
	rows := l.commands(usual, schema)
	got, err := l.measure(rounds, slices.Concat(rows, l.commands(large, schema), l.commands(wide, schema))...)
	if err != nil {
		return "", err
	}
	t := newTable("", "Sample ledger", "100,000 records", "50,000 files")
	for row, j := range rows {
		cells := []string{j.name}
		for column := range slices.Chunk(got, len(rows)) {
			cells = append(cells, duration(column[row].wall)+", "+mebibytes(column[row].peakMiB))
		}
		t.add(cells...)
	}
	extremes, err := l.extremes(fewer(rounds), usual)
	return t.String() + extremes, err
}

func (l *lab) commands(p place, schema string) []job {
	command := func(line, want string) job {
		args := strings.Fields(line)
		args[0] = l.binary(args[0])
		return job{name: "`" + line + "`", place: p, args: args, want: want}
	}
	agent := func(mode string, args ...string) job { return l.agent("`assync-agent "+mode+"`", p, args...) }

	server := command("assync mcp", "")
	server.name += ", start and exit"
	load := command("assync import ledger.jsonl", "added")
	empty := filepath.Join(p.home, "empty")
	load.args[2], load.env, load.before = p.export(), []string{"ASSYNC_HOME=" + empty}, func() error { return os.RemoveAll(empty) }
	piped := command("assync chat", p.head)
	piped.name, piped.stdin = piped.name+", one piped turn", question+"\n"
	prompt := command("assync chat", "> ")
	prompt.name, prompt.terminal, prompt.untilShown = prompt.name+", until the prompt shows", true, true
	return []job{
		agent("QUESTION", question),
		agent("--json QUESTION", "--json", question),
		agent("--schema FILE QUESTION", "--schema", schema, jsonQuestion),
		l.batch("`assync-agent --batch -`, 100 questions", p, 100),
		command("assync-agent --brief", p.head[:12]),
		command("assync-agent --doctor", "7 of 7"),
		command("assync-agent --help", "--batch"),
		piped,
		prompt,
		server,
		command("assync status", p.head[:12]),
		command("assync mission list", "mission_"),
		command("assync mission list --text Windows", "mission_a05be318"),
		command("assync handoff list", "handoff_"),
		command("assync decision list", "decision_"),
		command("assync handoff show 9e07a35c", "mission_7f3a91c2"),
		command("assync audit", "(cli)"),
		command("assync mission create Another", "mission_"),
		command("assync export", "decision_b8f2704e"),
		load,
	}
}

func (l *lab) batch(name string, p place, questions int) job {
	j := l.agent(name, p, "--batch", "-")
	j.stdin, j.times = strings.Repeat(question+"\n", questions), questions
	return j
}

// extremes times the largest inputs, and holds them to their targets.
func (l *lab) extremes(rounds int, p place) (string, error) {
	const (
		listRecords = 59_000 // standin's records take 254 bytes each on the wire
		listMiB     = listRecords * 254.0 / (1 << 20)
		idealBatch  = 13 * 200 * time.Millisecond // 100 questions, 8 at a time
	)
	// Nothing waits for standin here, so its memory, which can pass ours, is not counted.
	server := fmt.Sprintf("sh -c 'exec 3<&0; standin -missions %d <&3 & exec sleep 60'", listRecords)
	list := l.agent("A server that sends a list of 15 MB, until the answer shows", p, "--server", server, question)
	list.want, list.untilShown = "9fceb02d0ae598e95dc970b74767f19372d61af8", true
	paced := l.batch("A batch of 100, with the model at 200 ms", p, 100)
	paced.latency = 200 * time.Millisecond
	jobs := []job{list, paced, l.batch("A batch of 1,000", p, 1_000), l.batch("A batch of 10,000", p, 10_000)}
	got, err := l.measure(rounds, jobs...)
	if err != nil {
		return "", err
	}
	t := newTable("", "Time", "Peak memory")
	for i, j := range jobs {
		t.add(j.name, duration(got[i].wall), mebibytes(got[i].peakMiB))
	}
	return t.String() + targetTable([]target{
		atMost("Memory for the list, over its size", got[0].peakMiB/listMiB, 10, "x"),
		atMost("Time of the batch at 200 ms, over the ideal 2.6 s", ratio(got[1].wall, idealBatch), 1.2, "x"),
		atMost("Memory for 10,000 questions, over that for 1,000", got[3].peakMiB/got[2].peakMiB, 1.2, "x"),
	}), nil
}
