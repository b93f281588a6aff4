package exchange

import (
	"bufio"
	"context"
	"encoding/json"
	"io"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

// Export writes the service's project, with its history and no local path. If all
// is set, it writes a backup instead: every project, its path, and the whole log.
func Export(ctx context.Context, service ops.Service, out io.Writer, all bool) error {
	return service.Store.View(ctx, func(tx store.Tx) error {
		if all {
			return writeLines(tx, out, exporter.backup)
		}
		project, err := service.Choose(tx, "")
		if err != nil {
			return err
		}
		return writeShared(tx, out, project.Project)
	})
}

// exporter writes the lines of one export, from one snapshot of the ledger.
type exporter struct {
	tx    store.Tx
	lines *json.Encoder
}

// writeLines writes the closing line only once all else is written.
func writeLines(tx store.Tx, out io.Writer, write func(exporter) error) error {
	buffered := bufio.NewWriterSize(out, 64<<10)
	e := exporter{tx, termtext.NewJSONEncoder(buffered)}
	if err := write(e); err != nil {
		return err
	}
	if err := e.lines.Encode(envelope{Format, endKind}); err != nil {
		return err
	}
	return buffered.Flush()
}

// writeShared writes a project in the form that is fit to commit.
func writeShared(tx store.Tx, out io.Writer, project ledger.Project) error {
	return writeLines(tx, out, func(e exporter) error {
		return e.project(projectLine{Project: ledger.Project{ID: project.ID, Name: secret.Hide(project.Name)}})
	})
}

// project writes a project's line, and then its records.
func (e exporter) project(head projectLine) error {
	head.envelope = envelope{Format, projectKind}
	if err := e.lines.Encode(head); err != nil {
		return err
	}
	records := batch[ledger.Record]{visit: func(records []ledger.Record) error { return e.records(records, head.Backup) }}
	for _, kind := range ledger.Kinds() {
		if err := e.tx.EachRecord(head.ID, kind, records.add); err != nil {
			return err
		}
	}
	return records.flush()
}

// records writes each record with its history.
func (e exporter) records(records []ledger.Record, backup bool) error {
	var next store.Lookups
	for _, record := range records {
		next.Histories = append(next.Histories, record.ID)
	}
	if err := e.tx.Expect(next); err != nil {
		return err
	}
	for _, record := range records {
		history, err := e.tx.History(record.ID, -1)
		if err != nil {
			return err
		}
		c := merge.Copy{Record: record, History: history}
		if !backup {
			// A ledger from before secrets were refused may hold one, if only in its history.
			hideSecrets(&c)
			merge.Withhold(c)
		}
		if err := e.lines.Encode(newRecordLine(c)); err != nil {
			return err
		}
	}
	return nil
}

// backup writes every project, and then the events that belong to no record.
func (e exporter) backup() error {
	projects, err := e.tx.Projects()
	if err != nil {
		return err
	}
	for _, project := range projects {
		if err := e.project(projectLine{Project: project.Project, Backup: true}); err != nil {
			return err
		}
	}
	events := batch[ledger.Event]{visit: e.standaloneEvents}
	if err := e.tx.EachEvent(events.add); err != nil {
		return err
	}
	return events.flush()
}

// standaloneEvents writes those of the events that are in no record's history.
func (e exporter) standaloneEvents(events []ledger.Event) error {
	ids := make([]string, len(events))
	for i, event := range events {
		ids[i] = event.RecordID
	}
	rows, err := e.tx.Rows(ids...)
	if err != nil {
		return err
	}
	carried := map[string]bool{}
	for _, row := range rows {
		carried[row.Summary.ID] = true
	}
	for _, event := range events {
		if carried[event.RecordID] {
			continue
		}
		if err := e.lines.Encode(eventLine{envelope{Format, eventKind}, event}); err != nil {
			return err
		}
	}
	return nil
}
