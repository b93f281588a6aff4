package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const slowModel = 800 * time.Millisecond

// entry is one program's figures, with a model that replies at once and with a slow one.
type entry struct {
	name       string
	fast, slow sample
}

// comparison holds one question, as answered by us and by each peer.
type comparison struct {
	ours, twoRequests, large entry
	python                   entry
	peers                    []entry // Python too
}

func (l *lab) compare(rounds int, usual, large place) (comparison, error) {
	peers, err := l.peers(usual)
	if err != nil {
		return comparison{}, err
	}
	ours := []job{
		l.agent("assync-agent", usual, question),
		l.agent("assync-agent --no-prefetch", usual, "--no-prefetch", question),
		l.agent("assync-agent, 100,000 records", large, question),
	}
	jobs := slices.Concat(ours, peers)
	fast, err := l.measure(rounds, jobs...)
	if err != nil {
		return comparison{}, err
	}
	for i := range jobs {
		jobs[i].latency = slowModel
	}
	slow, err := l.measure(fewer(rounds), jobs...)
	if err != nil {
		return comparison{}, err
	}
	entries := make([]entry, len(jobs))
	for i, j := range jobs {
		entries[i] = entry{j.name, fast[i], slow[i]}
	}
	c := comparison{ours: entries[0], twoRequests: entries[1], large: entries[2], python: entries[3], peers: entries[3:]}
	slices.SortFunc(c.peers, func(a, b entry) int { return cmp.Compare(a.fast.wall, b.fast.wall) })
	return c, nil
}

func fewer(rounds int) int { return (rounds + 4) / 5 }

// agent is a run of assync-agent that must print the place's commit.
func (l *lab) agent(name string, p place, args ...string) job {
	return job{name: name, place: p, args: append([]string{l.binary("assync-agent")}, args...), want: p.head}
}

// peers lists the peers' jobs, Python first. Each starts its real executable,
// since the shims of npm and of version managers would add to its time.
func (l *lab) peers(p place) ([]job, error) {
	source, installed := filepath.Join(l.root, "bench", "peers"), filepath.Join(l.root, ".cache", "peers")
	codex, _ := filepath.Glob(filepath.Join(installed, "node_modules/@openai/codex-*/vendor/*/bin/codex"))
	if len(codex) == 0 {
		return nil, errors.New("the peers are not installed; run bench/peers/install.sh")
	}
	node, nodeErr := l.output(place{home: os.Getenv("HOME")}, "node", "--print", "process.execPath")
	crushConfig, crushErr := l.configure(filepath.Join(source, "crush.json"), "crush/crush.json")
	codexConfig, codexErr := l.configure(filepath.Join(source, "codex.toml"), "codex/config.toml")
	jobs := []job{
		{
			name: "Python Agents SDK",
			args: []string{filepath.Join(installed, "python/bin/python"), filepath.Join(source, "agents_sdk.py")},
		},
		{
			name: "JavaScript Agents SDK",
			args: []string{strings.TrimSpace(string(node)), filepath.Join(installed, "agents_sdk.mjs")},
			env:  []string{"NODE_COMPILE_CACHE=" + filepath.Join(l.dir, "node")},
		},
		{
			name: "crush run",
			args: []string{filepath.Join(installed, "crush/bin/crush"), "run", "--quiet", "--data-dir", filepath.Join(crushConfig, "data")},
			env:  []string{"CRUSH_GLOBAL_CONFIG=" + crushConfig},
		},
		{
			name: "codex exec",
			args: []string{codex[0], "exec", "--ephemeral"},
			env:  []string{"CODEX_HOME=" + codexConfig},
		},
	}
	for i := range jobs {
		jobs[i].place, jobs[i].want, jobs[i].args = p, p.head, append(jobs[i].args, question)
	}
	return jobs, errors.Join(nodeErr, crushErr, codexErr)
}

// configure copies a peer's settings with the model's address filled in, and returns their folder.
func (l *lab) configure(template, name string) (string, error) {
	settings, err := os.ReadFile(template)
	if err != nil {
		return "", err
	}
	path, err := l.write(name, strings.ReplaceAll(string(settings), "$OPENAI_BASE_URL", l.model.server.URL+"/v1"))
	return filepath.Dir(path), err
}

func (c comparison) entries() []entry {
	return append([]entry{c.ours, c.twoRequests, c.large}, c.peers...)
}

func (c comparison) tables() string {
	times := newTable("", "Model at 0 ms", "Range", "Answer shown", "CPU", "Model at 800 ms", "Peak memory", "Requests", "Sent")
	var refused strings.Builder
	for _, e := range c.entries() {
		s := e.fast
		times.add(e.name, duration(s.wall), duration(s.fastest)+" to "+duration(s.slowest), duration(s.printed), duration(s.cpu),
			duration(e.slow.wall), mebibytes(s.peakMiB), fmt.Sprint(s.requests), kilobytes(s.bytes))
		if hosts := slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.refused, e.slow.refused)))); len(hosts) > 0 {
			fmt.Fprintf(&refused, "`%s` asked for %s, and was refused on loopback.\n\n", e.name, strings.Join(hosts, " and "))
		}
	}
	return times.String() + refused.String() + targetTable(c.targets())
}

func (c comparison) targets() []target {
	fastest := slices.MinFunc(c.peers, func(a, b entry) int { return cmp.Compare(a.fast.wall, b.fast.wall) })
	leanest := slices.MinFunc(c.peers, func(a, b entry) int { return cmp.Compare(a.fast.peakMiB, b.fast.peakMiB) })
	closest := slices.MinFunc(c.peers, func(a, b entry) int { return cmp.Compare(a.slow.wall, b.slow.wall) })
	ours, two := c.ours.fast, c.twoRequests.fast
	return []target{
		speedUp("At 0 ms, faster than the fastest peer ("+fastest.name+")", ratio(fastest.fast.wall, ours.wall), 3),
		speedUp("At 0 ms, faster than the Python SDK", ratio(c.python.fast.wall, ours.wall), 60),
		atMost("Memory, as a share of the leanest peer's ("+leanest.name+")", 100*ours.peakMiB/leanest.fast.peakMiB, 50, "%"),
		speedUp("At 800 ms, faster than the fastest peer ("+closest.name+")", ratio(closest.slow.wall, c.ours.slow.wall), 2),
		atMost("At 800 ms, time beyond the model's own", 100*ratio(c.ours.slow.wall-slowModel, slowModel), 4, "%"),
		atMost("Time on 100,000 records, over that on the sample", ratio(c.large.fast.wall, ours.wall), 1.5, "x"),
		atMost("Size of the one request", float64(ours.bytes)/1000, 12, " KB"),
		atMost("With two requests, time", ratio(two.wall, time.Millisecond), 25, " ms"),
		atMost("With two requests, memory", two.peakMiB, 30, " MiB"),
		speedUp("With two requests, faster than the Python SDK", ratio(c.python.fast.wall, two.wall), 60),
	}
}
