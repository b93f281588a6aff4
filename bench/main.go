// Command bench times whole processes, ours and the peers', on one MCP server.
// It prints the tables of docs/speed.md, and with -write puts them there. It
// runs on Linux, from the top of the checkout, after bench/peers/install.sh.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"

	"assync/internal/shared/cli"
)

type options struct {
	only      string
	write     bool
	rounds    int
	half      string
	questions int
	peers     string
	records   []int
	postgres  string
}

// part is one section of the page.
type part struct {
	name    string
	measure func(*lab, options) (figures string, err error)
}

// isPublished is false of the table of every command, which is too long for the page.
func (p part) isPublished() bool { return p.name != "commands" }

func parts() []part {
	return []part{
		{"paced", (*lab).pacedModel}, {"instant", (*lab).instantModel}, {"queries", (*lab).queries}, {"commands", (*lab).survey},
	}
}

func main() {
	log.SetFlags(0)
	o := options{records: []int{fewRecords, 100_000}}
	flag.StringVar(&o.only, "only", "", "run some parts: paced, instant, queries, commands")
	flag.BoolVar(&o.write, "write", false, "put the figures and the chart into docs/")
	flag.IntVar(&o.rounds, "rounds", 15, "timed runs of each quick job; slow jobs get a fifth as many")
	flag.StringVar(&o.half, "half", "held-out", "the half of the real suite to ask: held-out or tuning")
	flag.IntVar(&o.questions, "questions", 0, "ask only so many questions, for a quick trial")
	flag.StringVar(&o.peers, "peers", "crush,javascript,python,codex", "the peers that get the scripted model")
	flag.Func("records", "the one size of ledger for queries and commands (default 1,000 and 100,000)", func(text string) error {
		size, err := strconv.Atoi(text)
		o.records = []int{size}
		return err
	})
	flag.StringVar(&o.postgres, "postgres", "", "URL of a PostgreSQL server on which it may create and drop databases")
	flag.Parse()
	if err := run(cli.UntilSignal(context.Background()), o); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options) error {
	chosen, err := o.chosenParts()
	if err != nil {
		return err
	}
	for _, p := range chosen {
		if _, err := pageWith(p.name, ""); o.write && p.isPublished() && err != nil {
			return err
		}
	}
	l, err := openLab(ctx)
	if err != nil {
		return err
	}
	defer l.model.server.Close()
	for _, p := range chosen {
		machine := describeMachine()
		figures, err := p.measure(l, o)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		fmt.Printf("\n## %s\n\n%s%s", p.name, figures, machine)
		if o.write && p.isPublished() {
			if err := publish(p.name, figures+machine); err != nil {
				return err
			}
		}
	}
	return nil
}

// chosenParts also checks the flags, so that a mistake shows before a long run.
func (o options) chosenParts() ([]part, error) {
	switch {
	case o.rounds < 1 || o.questions < 0 || o.records[0] < 1:
		return nil, errors.New("-rounds, -questions and -records must be positive")
	case o.half != "held-out" && o.half != "tuning":
		return nil, errors.New("-half must be held-out or tuning")
	case o.only == "":
		return parts(), nil
	}
	var chosen []part
	for name := range strings.SplitSeq(o.only, ",") {
		at := slices.IndexFunc(parts(), func(p part) bool { return p.name == name })
		if at < 0 {
			return nil, fmt.Errorf("-only takes paced, instant, queries and commands, not %q", name)
		}
		chosen = append(chosen, parts()[at])
	}
	return chosen, nil
}

// slowRounds is the number of timed runs of a slow job.
func (o options) slowRounds() int { return (o.rounds + 4) / 5 }
