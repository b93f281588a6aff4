package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"assync/evals/backlog"
	"assync/evals/sandbox"
	"assync/evals/suite"
)

const (
	usualFiles = 200

	// The evals, on which prompts and searches are tuned, use another seed.
	untunedSeed = 2
)

// place is a user's home and ledger, and the repository that they stand in.
type place struct {
	home, repo string
	shared     string // the file that its ledger is synced with
	head       string // its first seven digits
	env        []string
	box        *sandbox.Sandbox
}

// newPlace loads a case's ledger and commits, and adds so many files to the repository.
func (l *lab) newPlace(c suite.Case, files int) (place, error) {
	box, err := sandbox.New(l.ctx, l.bin, l.dir, c)
	if err != nil {
		return place{}, err
	}
	p := place{home: box.Home(), repo: box.Repo(), shared: filepath.Join(box.Home(), "shared.jsonl"), box: box}
	settings := writeFile(filepath.Join(p.home, "agent.yaml"), "model: gpt-5.4-mini\n") // as after a first run
	if err := errors.Join(settings, writeFile(p.source(), c.Ledger), writeTree(p.repo, files)); err != nil {
		return p, err
	}
	for _, args := range []string{
		"add .",
		"-c user.name=bench -c user.email=bench@example.com -c maintenance.auto=false commit --quiet --message=Files",
		"rev-parse HEAD",
	} {
		if p.head, err = l.output(p, "git", strings.Fields(args)...); err != nil {
			return p, err
		}
	}
	p.head = p.head[:7]
	return p, nil
}

// source is the file that the place's ledger was loaded from.
func (p place) source() string { return filepath.Join(p.home, "source.jsonl") }

func (l *lab) backlogPlace(records, files int) (place, error) {
	made, err := backlog.New(backlog.Shape{Size: records, Seed: untunedSeed}, time.Now())
	if err != nil {
		return place{}, err
	}
	return l.newPlace(suite.Case{Project: backlog.Project, Branch: "main", Ledger: made.Lines, Commits: made.Commits}, files)
}

func writeTree(dir string, files int) error {
	// Git reads again any file that is no older than its index, which few are in real work.
	yesterday := time.Now().AddDate(0, 0, -1)
	for i := range files {
		path := filepath.Join(dir, fmt.Sprintf("part%d/file%d.txt", i/25, i))
		if err := errors.Join(writeFile(path, fmt.Sprintln("Text", i%100)), os.Chtimes(path, yesterday, yesterday)); err != nil {
			return err
		}
	}
	return nil
}

// exam is questions of the real suite, the place that they are asked in, and their graders.
type exam struct {
	place   place
	fixture *suite.Fixture
	cases   []suite.Case
	rubrics []*suite.Rubric
}

func (l *lab) newExam(o options) (exam, error) {
	cases, err := suite.Load(filepath.Join(l.root, "evals", "cases", "real", o.half+".yaml"))
	if err != nil {
		return exam{}, err
	}
	if o.questions > 0 {
		cases = cases[:min(o.questions, len(cases))]
	}
	e := exam{cases: cases}
	if e.place, err = l.newPlace(cases[0], usualFiles); err != nil {
		return e, err
	}
	if e.fixture, err = e.place.box.Fixture(l.ctx); err != nil {
		return e, err
	}
	for _, c := range cases {
		rubric, err := suite.NewRubric(c, e.fixture)
		if err != nil {
			return e, fmt.Errorf("case %s: %w", c.Name, err)
		}
		e.rubrics = append(e.rubrics, rubric)
	}
	return e, nil
}

func (e exam) describe(o options) string {
	return fmt.Sprintf("%d questions of the real suite's %s half, each asked once, on a backlog of 1,000 records. "+
		"Times are geometric means, and the rest plain means.\n\n", len(e.cases), o.half)
}
