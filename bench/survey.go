package main

import (
	"errors"
	"fmt"
	"slices"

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
