package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/url"
	"os"
	"strings"
	"time"

	"assync/evals/suite"
)

// stopGrace is how long a contender that ran out of time has to stop its server.
const stopGrace = 3 * time.Second

// attempt is one question, put to one contender that may well get it wrong.
type attempt struct {
	wall     time.Duration
	timedOut bool
	failure  string // why it printed no answer
	queries  []string
	suite.Verdict
}

func (a attempt) right() bool { return a.failure == "" && len(a.Mistakes) == 0 }

// scorecard is one contender's attempts.
type scorecard struct {
	name     string
	attempts []attempt
}

// localModel runs us and the Python SDK on one real model. Each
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
	return localTable(cards) + fmt.Sprintf("%s The model is %s. A question that ran out of time counts as wrong, and as %v.\n\n",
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
	contenders := []contender{l.ours("--local", "--base-url", o.baseURL, "--model", o.model, "--timeout", (2 * o.limit).String()), python}
	for i := range contenders {
		contenders[i].env = []string{"OPENAI_BASE_URL=" + o.baseURL, "LOCAL_MODEL=" + o.model, "NO_PROXY=" + address.Hostname()}
	}
	return contenders, nil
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
	a := attempt{wall: wall, Verdict: rubric.Judge(answer)}
	for _, fact := range answer.Facts {
		a.queries = append(a.queries, fact.Query)
	}
	return a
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

func localTable(cards []scorecard) string {
	t := newTable("", "Median time", "Right", "With a false fact", "No answer", "Of those, out of time")
	for _, card := range cards {
		right := card.count(attempt.right)
		t.add(card.name, duration(card.median()), fmt.Sprintf("%d of %d", right, len(card.attempts)),
			fmt.Sprint(card.count(func(a attempt) bool { return len(a.FalseFacts) > 0 })),
			fmt.Sprint(card.count(func(a attempt) bool { return a.failure != "" })),
			fmt.Sprint(card.count(func(a attempt) bool { return a.timedOut })))
	}
	return t.String()
}
