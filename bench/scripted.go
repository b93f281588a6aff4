package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"

	"assync/evals/replies"
	"assync/evals/suite"
)

// declinedStatus is that of QUESTION_NOT_UNDERSTOOD.
const declinedStatus = 6

// entry is one contender's runs against the scripted model.
type entry struct {
	name    string
	runs    []sample // one for each question
	peakMiB float64  // with its server
}

// ranking is our entry, and then the peers'.
type ranking []entry

// pacedModel asks the real suite of a model that is as quick as a fast hosted one.
func (l *lab) pacedModel(o options) (string, error) {
	tiktoken.SetBpeLoader(loader.NewOfflineLoader())
	encoding, err := tiktoken.GetEncoding(tiktoken.MODEL_O200K_BASE)
	if err != nil {
		return "", err
	}
	countTokens := func(text string) int { return len(encoding.EncodeOrdinary(text)) }
	e, err := l.newExam(o)
	if err != nil {
		return "", err
	}
	r, unaided, err := l.askEveryone(o, e, pace{400 * time.Millisecond, time.Second / 100, countTokens})
	if err != nil {
		return "", err
	}
	if o.write {
		if err := os.WriteFile(chartPath, []byte(r.chart()), 0o644); err != nil {
			return "", err
		}
	}
	return e.describe(o) + r.table() + unaided, nil
}

// instantModel takes the model's time away.
func (l *lab) instantModel(o options) (string, error) {
	e, err := l.newExam(o)
	if err != nil {
		return "", err
	}
	r, _, err := l.askEveryone(o, e, pace{})
	return e.describe(o) + r.table(), err
}

// askEveryone puts each question to the contenders in turn, and to --no-model if it has the right answer.
// A wrong answer stops it, so that no time is won by one. The text compares them on those questions alone.
func (l *lab) askEveryone(o options, e exam, pace pace) (all ranking, unaidedText string, err error) {
	book, wrong, err := l.gradeDrafts(e)
	if err != nil {
		return nil, "", err
	}
	contenders, err := l.everyone(o)
	if err != nil {
		return nil, "", err
	}
	contenders = slices.Insert(contenders, 0, l.ours("--no-model"))
	contenders[0].name += " --no-model"
	all, unaided := make(ranking, len(contenders)), make(ranking, len(contenders))
	for n, question := range e.cases {
		log.Printf("question %d of %d: %s", n+1, len(e.cases), question.Name)
		isDrafted := book[question.Question].RightDraft != ""
		for i, c := range contenders {
			if i == 0 && !isDrafted {
				continue
			}
			j := c.job(e.place, question.Question)
			j.book, j.pace = book, pace
			got, err := l.enter(&all[i], c, j, e.rubrics[n])
			if err != nil {
				return nil, "", fmt.Errorf("%s: %w", question.Name, err)
			}
			if isDrafted {
				unaided[i] = entry{c.name, append(unaided[i].runs, got), all[i].peakMiB}
			}
		}
	}
	right := len(all[0].runs)
	unaidedText = fmt.Sprintf("`--no-model` gets %d of them right and %d wrong, and declines %d.", right, wrong, len(e.cases)-right-wrong)
	if right > 0 {
		unaidedText += " On those that it gets right:\n\n" + strings.TrimSpace(unaided.table())
	}
	return all[1:], unaidedText + "\n\n", nil
}

// gradeDrafts returns the scripted replies, which accept a draft only if the graders pass its answer, and counts those that they fail.
func (l *lab) gradeDrafts(e exam) (book replies.Book, wrong int, err error) {
	if book, err = replies.Load(e.cases, e.fixture); err != nil {
		return nil, 0, err
	}
	for n, c := range e.cases {
		out, err := l.output(e.place, l.binary(agentName), "--json", "--no-model", c.Question)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == declinedStatus {
			continue
		}
		var answer suite.Answer
		if err := cmp.Or(err, json.Unmarshal([]byte(out), &answer)); err != nil {
			return nil, 0, err
		}
		if e.rubrics[n].Judge(answer).Mistakes != nil {
			wrong++
			continue
		}
		reply := book[c.Question]
		for _, fact := range answer.Facts {
			reply.RightDraft = strings.TrimSpace(reply.RightDraft + "\n" + fact.Query)
		}
		book[c.Question] = reply
	}
	return book, wrong, nil
}

// enter adds a timed and graded run to an entry. Before the first, one run fills the contender's caches, and one gives its memory.
func (l *lab) enter(e *entry, c contender, j job, rubric *suite.Rubric) (got sample, err error) {
	if e.name = c.name; e.runs == nil {
		if _, err = l.run(j); err == nil {
			e.peakMiB, err = l.weigh(j)
		}
	}
	if err == nil {
		got, err = l.run(j)
	}
	if err != nil {
		return got, err
	}
	answer, err := c.answer(got.stdout)
	if mistakes := rubric.Judge(answer).Mistakes; err != nil || len(mistakes) > 0 {
		return got, fmt.Errorf("%s got it wrong: %q\n%.2000s", c.name, mistakes, got.stdout)
	}
	e.runs = append(e.runs, got)
	return got, nil
}

// time is the geometric mean, which weighs each question's ratio alike.
func (e entry) time() time.Duration {
	return time.Duration(math.Exp(e.mean(func(s sample) float64 { return math.Log(float64(s.wall)) })))
}

func (e entry) mean(value func(sample) float64) float64 {
	var sum float64
	for _, run := range e.runs {
		sum += value(run)
	}
	return sum / float64(len(e.runs))
}

func (r ranking) table() string {
	t := newTable("", "Time", "Over ours", "CPU", "Memory with the server", "Requests", "Sent", "Tokens out")
	var notes strings.Builder
	for _, e := range r {
		t.add(e.name, duration(e.time()), fmt.Sprintf("%.3gx", ratio(e.time(), r[0].time())),
			duration(time.Duration(e.mean(func(s sample) float64 { return float64(s.cpu) }))), mebibytes(e.peakMiB),
			fmt.Sprintf("%.2f", e.mean(func(s sample) float64 { return float64(s.requests) })),
			fmt.Sprintf("%.1f KB", e.mean(func(s sample) float64 { return float64(s.bytes) })/1000),
			fmt.Sprintf("%.1f", e.mean(func(s sample) float64 { return float64(s.tokensOut) })))
		var hosts []string
		for _, run := range e.runs {
			hosts = append(hosts, run.refused...)
		}
		if slices.Sort(hosts); len(hosts) > 0 {
			fmt.Fprintf(&notes, "`%s` asked for %s, and was refused on loopback.\n\n", e.name, strings.Join(slices.Compact(hosts), " and "))
		}
	}
	return t.String() + notes.String()
}
