package main

import (
	"cmp"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"

	"assync/evals/replies"
)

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
	r, err := l.askEveryone(e, pace{400 * time.Millisecond, time.Second / 100, countTokens})
	if err != nil {
		return "", err
	}
	if o.write {
		if err := os.WriteFile(chartPath, []byte(r.chart()), 0o644); err != nil {
			return "", err
		}
	}
	fastest := r.bestPeer(func(e entry) float64 { return e.time().Seconds() })
	goal := atLeast("Faster than the fastest peer ("+fastest.name+")", ratio(fastest.time(), r[0].time()), 3)
	return r.table() + targetTable(goal) + r.questionTable(e) + e.describe(o) + " Times are geometric means, and the rest plain means.\n\n", nil
}

// instantModel takes the model's time away, on the sample ledger and then on the real suite.
func (l *lab) instantModel(o options) (string, error) {
	onSample, err := l.askForStatus(o.rounds)
	if err != nil {
		return "", err
	}
	e, err := l.newExam(o)
	if err != nil {
		return "", err
	}
	onBacklog, err := l.askEveryone(e, pace{})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%q on the sample ledger, as medians of %d runs:\n\n%s%s%s Times are geometric means.\n\n%s%s",
		statusQuestion, o.rounds, onSample.table(), targetTable(onSample.instantTargets()...),
		e.describe(o), onBacklog.table(), targetTable(onBacklog.instantTargets()...)), nil
}

func (l *lab) askForStatus(rounds int) (ranking, error) {
	p, err := l.samplePlace()
	if err != nil {
		return nil, err
	}
	contenders, err := l.everyone()
	if err != nil {
		return nil, err
	}
	var jobs []job
	for _, c := range contenders {
		j := c.job(p, statusQuestion)
		j.book, j.want = statusBook(p), p.head
		if _, err := l.run(j); err != nil { // a first run fills the peer's caches, and takes more memory
			return nil, err
		}
		jobs = append(jobs, j)
	}
	medians, err := l.measure(rounds, jobs...)
	var r ranking
	for i, median := range medians {
		r = append(r, entry{jobs[i].name, []sample{median}, median.peakMiB})
	}
	return r, err
}

// askEveryone puts each question to the contenders in turn. A wrong answer stops it, so that no time is won by one.
func (l *lab) askEveryone(e exam, pace pace) (ranking, error) {
	book, err := replies.Load(e.cases, e.fixture)
	if err != nil {
		return nil, err
	}
	contenders, err := l.everyone()
	if err != nil {
		return nil, err
	}
	r := make(ranking, len(contenders))
	for i, c := range contenders {
		j := c.job(e.place, e.cases[0].Question)
		j.book = book
		if _, err := l.run(j); err != nil { // fills its caches
			return nil, err
		}
		r[i].name = c.name
		if r[i].peakMiB, err = l.weigh(j); err != nil {
			return nil, err
		}
	}
	for n, question := range e.cases {
		log.Printf("question %d of %d: %s", n+1, len(e.cases), question.Name)
		for i, c := range contenders {
			j := c.job(e.place, question.Question)
			j.book, j.pace = book, pace
			got, err := l.run(j)
			if err != nil {
				return nil, err
			}
			answer, err := c.answer(got.stdout)
			if mistakes := e.rubrics[n].Judge(answer).Mistakes; err != nil || len(mistakes) > 0 {
				return nil, fmt.Errorf("%s got %s wrong: %q\n%.2000s", c.name, question.Name, mistakes, got.stdout)
			}
			r[i].runs = append(r[i].runs, got)
		}
	}
	return r, nil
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

func (r ranking) bestPeer(cost func(entry) float64) entry {
	return slices.MinFunc(r[1:], func(a, b entry) int { return cmp.Compare(cost(a), cost(b)) })
}

func (r ranking) named(name string) entry {
	return r[slices.IndexFunc(r, func(e entry) bool { return e.name == name })]
}

func (r ranking) instantTargets() []target {
	ours, leanest := r[0], r.bestPeer(func(e entry) float64 { return e.peakMiB })
	return []target{
		atLeast("Faster than crush", ratio(r.named(crushName).time(), ours.time()), 3),
		atLeast("Faster than the Python SDK", ratio(r.named(pythonName).time(), ours.time()), 60),
		atMost("Memory, as a share of the leanest peer's ("+leanest.name+")", 100*ours.peakMiB/leanest.peakMiB, 50, "%"),
	}
}

func (r ranking) table() string {
	t := newTable("", "Time", "Over ours", "CPU", "Memory with the server", "Requests", "Sent")
	var notes strings.Builder
	for _, e := range r {
		t.add(e.name, duration(e.time()), fmt.Sprintf("%.3gx", ratio(e.time(), r[0].time())),
			duration(time.Duration(e.mean(func(s sample) float64 { return float64(s.cpu) }))), mebibytes(e.peakMiB),
			fmt.Sprintf("%.2f", e.mean(func(s sample) float64 { return float64(s.requests) })),
			fmt.Sprintf("%.1f KB", e.mean(func(s sample) float64 { return float64(s.bytes) })/1000))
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

func (r ranking) questionTable(e exam) string {
	headings := []string{"Time (requests, tokens out)"}
	for _, contender := range r {
		headings = append(headings, contender.name)
	}
	t := newTable(headings...)
	for n, question := range e.cases {
		cells := []string{question.Name}
		for _, contender := range r {
			run := contender.runs[n]
			cells = append(cells, fmt.Sprintf("%s (%d, %d)", duration(run.wall), run.requests, run.tokensOut))
		}
		t.add(cells...)
	}
	return t.String()
}
