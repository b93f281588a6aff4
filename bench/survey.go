package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	fewRecords = 1_000
	manyFiles  = 50_000
)

// column is one ledger and repository that every command is timed on.
type column struct {
	heading string
	place   place
	// emptyStore returns the variable that names a ledger with nothing in it.
	emptyStore func() (string, error)
}

// onEachStore makes a ledger of each size in SQLite, and in PostgreSQL if there is a server, and measures on them.
func (l *lab) onEachStore(o options, measure func([]column) (string, error)) (figures string, err error) {
	server := &postgres{ctx: l.ctx, url: o.postgres}
	defer func() { err = errors.Join(err, server.dropAll()) }()
	var columns []column
	for _, records := range o.records {
		p, err := l.backlogPlace(records, usualFiles)
		if err != nil {
			return "", err
		}
		size := humanize.Comma(int64(records))
		columns = append(columns, column{"SQLite, " + size, p, l.emptyHome})
		if o.postgres != "" {
			if p, err = l.inPostgres(server, p); err != nil {
				return "", err
			}
			columns = append(columns, column{"PostgreSQL, " + size, p, server.emptyStore})
		}
	}
	figures, err = measure(columns)
	return figures + fmt.Sprintf("Times are medians of %d runs, or of %d for the long jobs.\n\n", o.rounds, o.slowRounds()), err
}

// survey times every command and every tool.
func (l *lab) survey(o options) (string, error) {
	return l.onEachStore(o, func(columns []column) (figures string, err error) {
		wide, err := l.backlogPlace(fewRecords, manyFiles)
		if err != nil {
			return "", err
		}
		columns = append(columns, column{"50,000 files", wide, l.emptyHome})
		for _, measure := range []func() (string, error){
			func() (string, error) { return l.commandTable("Command", o.rounds, columns, l.quickJobs) },
			func() (string, error) { return l.commandTable("Long command", o.slowRounds(), columns, l.slowJobs) },
			func() (string, error) { return l.toolTable(o.rounds, columns) },
			func() (string, error) { return l.extremes(o.slowRounds()) },
		} {
			table, err := measure()
			if err != nil {
				return "", err
			}
			figures += table
		}
		return figures, nil
	})
}

func columnTable(first string, columns []column) *table {
	headings := []string{first}
	for _, c := range columns {
		headings = append(headings, c.heading)
	}
	return newTable(headings...)
}

func (l *lab) commandTable(heading string, rounds int, columns []column, jobsOf func(column) []job) (string, error) {
	var jobs []job
	for _, c := range columns {
		jobs = append(jobs, jobsOf(c)...)
	}
	got, err := l.measure(rounds, jobs...)
	if err != nil {
		return "", err
	}
	t, rows := columnTable(heading, columns), len(jobs)/len(columns)
	for row := range rows {
		cells := []string{jobs[row].name}
		for samples := range slices.Chunk(got, rows) {
			cells = append(cells, duration(samples[row].wall)+", "+mebibytes(samples[row].peakMiB))
		}
		t.add(cells...)
	}
	return t.String(), nil
}

// extremes times the largest inputs.
func (l *lab) extremes(rounds int) (string, error) {
	const (
		listRecords = 59_000 // standin's records take 254 bytes each on the wire
		standinHead = "9fceb02"
	)
	p, err := l.samplePlace()
	if err != nil {
		return "", err
	}
	// Nothing waits for standin here, so its memory, which can pass ours, is not counted.
	server := fmt.Sprintf("sh -c 'exec 3<&0; standin -missions %d <&3 & exec sleep 60'", listRecords)
	list := l.agent("A server that sends a list of 15 MB, until the answer shows", p, "--server", server, statusQuestion)
	list.want, list.untilShown = standinHead, true
	paced := l.batch("A batch of 100, with the model at 200 ms", p, 100)
	paced.pace.firstToken = 200 * time.Millisecond
	jobs := []job{list, paced, l.batch("A batch of 1,000", p, 1_000), l.batch("A batch of 10,000", p, 10_000)}
	got, err := l.measure(rounds, jobs...)
	if err != nil {
		return "", err
	}
	t := newTable("", "Time", "Memory")
	for i, j := range jobs {
		t.add(j.name, duration(got[i].wall), mebibytes(got[i].peakMiB))
	}
	return t.String(), nil
}
