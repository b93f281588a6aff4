package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"assync/evals/suite"
)

const (
	release = "ccf7292"

	// stopGrace is how long a contender that ran out of time has to stop its server.
	stopGrace = 3 * time.Second
)

// attempt is one question, put to one contender with a real model.
type attempt struct {
	wall     time.Duration
	timedOut bool
	failure  string // why it printed no answer
	suite.Verdict
}

func (a attempt) right() bool { return a.failure == "" && len(a.Mistakes) == 0 }

// scorecard is one contender's attempts.
type scorecard struct {
	name     string
	attempts []attempt
}

// localModel runs us, our last release and the Python SDK on one real model. Each
// takes all of its questions in a row, so that the server's prefix cache serves each alike.
func (l *lab) localModel(o options) (string, error) {
	e, err := l.newExam(o)
	if err != nil {
		return "", err
	}
	contenders, err := l.localContenders(o)
	if err != nil {
		return "", err
	}
	var cards []scorecard
	for _, c := range contenders {
		card := scorecard{name: c.name}
		for n, question := range e.cases {
			a := l.attempt(c, e.place, question.Question, e.rubrics[n], o.limit)
			if l.ctx.Err() != nil {
				return "", context.Cause(l.ctx)
			}
			log.Printf("%s [%d/%d] %s: %s", c.name, n+1, len(e.cases), question.Name, a)
			card.attempts = append(card.attempts, a)
		}
		log.Printf("%s: %d right, in a median of %s", c.name, card.count(attempt.right), duration(card.median()))
		cards = append(cards, card)
	}
	return localTables(cards) + fmt.Sprintf("%s The model is %s. A question that ran out of time counts as wrong, and as %v.\n\n",
		e.describe(o), o.model, o.limit), nil
}

func (l *lab) localContenders(o options) ([]contender, error) {
	address, err := url.Parse(o.baseURL)
	if err != nil {
		return nil, fmt.Errorf("-base-url: %w", err)
	}
	python := l.python()
	if _, err := os.Stat(python.args[0]); err != nil {
		return nil, fmt.Errorf("run bench/peers/install.sh first: %w", err)
	}
	released, err := l.buildRelease()
	if err != nil {
		return nil, err
	}
	// The release reads our server, so that all three have the same ledger and the same tools.
	flags := []string{"--local", "--base-url", o.baseURL, "--model", o.model, "--timeout", (2 * o.limit).String(), "--server", "assync mcp"}
	contenders := []contender{l.ours(flags...), {name: "assync-agent at " + release, args: append([]string{released}, flags...)}, python}
	for i := range contenders {
		contenders[i].env = []string{"OPENAI_BASE_URL=" + o.baseURL, "LOCAL_MODEL=" + o.model, "NO_PROXY=" + address.Hostname()}
	}
	return contenders, nil
}

func (l *lab) buildRelease() (string, error) {
	source, archive := filepath.Join(l.dir, "release"), filepath.Join(l.dir, "release.tar")
	for _, args := range [][]string{
		{"git", "-C", l.root, "archive", "--prefix=release/", "--output", archive, release},
		{"tar", "--extract", "--file", archive, "--directory", l.dir},
	} {
		if out, err := exec.CommandContext(l.ctx, args[0], args[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("cannot unpack %s, which a shallow clone lacks: %w: %s", release, err, out)
		}
	}
	bin := filepath.Join(source, "bin")
	return filepath.Join(bin, agentName), l.build(source, bin, "./cmd/assync-agent")
}

func (l *lab) attempt(c contender, p place, question string, rubric *suite.Rubric, limit time.Duration) attempt {
	ctx, cancel := context.WithTimeout(l.ctx, limit)
	defer cancel()
	j := c.job(p, question)
	var stderr strings.Builder
	cmd := l.command(ctx, p, j.args[0], j.args[1:]...)
	cmd.Env, cmd.Stderr = append(cmd.Env, j.env...), &stderr
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, stopGrace

	start := time.Now()
	stdout, runErr := cmd.Output()
	wall := time.Since(start)
	if wall >= limit {
		return attempt{wall: limit, timedOut: true, failure: "out of time"}
	}
	answer, readErr := c.answer(string(stdout))
	if err := errors.Join(runErr, readErr); err != nil {
		return attempt{wall: wall, failure: fmt.Sprintf("%v: %.200s", err, strings.Join(strings.Fields(lastLines(stderr.String())), " "))}
	}
	return attempt{wall: wall, Verdict: rubric.Judge(answer)}
}

// lastLines is where both an agent's error with its hint and a Python traceback name the cause.
func lastLines(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-2):], "\n")
}

// String leaves out the mistakes, which would give a held-out case away.
func (a attempt) String() string {
	verdict := "wrong"
	switch {
	case a.failure != "":
		verdict = "no answer (" + a.failure + ")"
	case a.right():
		verdict = "right"
	case len(a.FalseFacts) > 0:
		verdict = "wrong, with a false fact"
	}
	return fmt.Sprintf("%.1f s, %s", a.wall.Seconds(), verdict)
}

func (s scorecard) count(counts func(attempt) bool) int {
	n := 0
	for _, a := range s.attempts {
		if counts(a) {
			n++
		}
	}
	return n
}

func (s scorecard) median() time.Duration {
	return median(s.attempts, func(a attempt) time.Duration { return a.wall })
}

// localTables takes our scorecard, the release's, and then any others.
func localTables(cards []scorecard) string {
	ours := cards[0]
	t := newTable("", "Median time", "Right", "With a false fact", "No answer", "Of those, out of time")
	targets := []target{atLeast("Faster than "+cards[1].name, ratio(cards[1].median(), ours.median()), 10)}
	for _, card := range cards {
		right := card.count(attempt.right)
		t.add(card.name, duration(card.median()), fmt.Sprintf("%d of %d", right, len(card.attempts)),
			fmt.Sprint(card.count(func(a attempt) bool { return len(a.FalseFacts) > 0 })),
			fmt.Sprint(card.count(func(a attempt) bool { return a.failure != "" })),
			fmt.Sprint(card.count(func(a attempt) bool { return a.timedOut })))
		if oursRight := ours.count(attempt.right); card.name != ours.name {
			targets = append(targets, target{
				"Right answers, against " + card.name, "at least 2x", fmt.Sprintf("%d to %d", oursRight, right), oursRight >= max(1, 2*right),
			})
		}
	}
	return t.String() + targetTable(targets...)
}
