package exchange

import (
	"bufio"
	"cmp"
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

const bufferSize = 64 << 10

// Export writes the service's project, with its history and no local path. If all
// is set, it writes a backup instead: every project, its path, and the whole log.
func Export(ctx context.Context, service ops.Service, out io.Writer, all bool) error {
	buffered := bufio.NewWriterSize(out, bufferSize)
	err := service.Store.View(ctx, func(tx store.Tx) error {
		if all {
			return writeBackup(tx, buffered)
		}
		project, err := service.Choose(tx, "")
		if err != nil {
			return err
		}
		return writeShared(tx, buffered, project.Project)
	})
	return cmp.Or(err, buffered.Flush())
}

// writeShared writes a project in the form that is fit to commit.
func writeShared(tx store.Tx, out io.Writer, project ledger.Project) error {
	lines := termtext.NewJSONEncoder(out)
	head := projectLine{Project: ledger.Project{ID: project.ID, Name: secret.Hide(project.Name)}}
	err := writeProject(tx, lines, head, func(c *merge.Copy) {
		// A ledger from before secrets were refused may hold one, if only in its history.
		hideSecrets(c)
		merge.Withhold(*c)
	})
	if err != nil {
		return err
	}
	return lines.Encode(envelope{Format, endKind})
}

// writeBackup writes every project, and then the events that belong to no record.
func writeBackup(tx store.Tx, out io.Writer) error {
	projects, err := tx.Projects()
	if err != nil {
		return err
	}
	lines, written := termtext.NewJSONEncoder(out), map[string]bool{}
	for _, project := range projects {
		head := projectLine{Project: project.Project, Backup: true}
		if err := writeProject(tx, lines, head, func(c *merge.Copy) { written[c.ID] = true }); err != nil {
			return err
		}
	}
	err = tx.EachEvent(func(event ledger.Event) error {
		if written[event.RecordID] {
			return nil
		}
		return lines.Encode(eventLine{envelope{Format, eventKind}, event})
	})
	if err != nil {
		return err
	}
	return lines.Encode(envelope{Format, endKind})
}

// writeProject writes a project's line, and then each record with its history, once prepare has had it.
func writeProject(tx store.Tx, lines *json.Encoder, head projectLine, prepare func(*merge.Copy)) error {
	expect := func(records []ledger.Record) error {
		var next store.Lookups
		for _, record := range records {
			next.Histories = append(next.Histories, record.ID)
		}
		return tx.Expect(next)
	}
	write := func(record ledger.Record) error {
		history, err := tx.History(record.ID, -1)
		if err != nil {
			return err
		}
		c := merge.Copy{Record: record, History: history}
		prepare(&c)
		return lines.Encode(newRecordLine(c))
	}
	head.envelope = envelope{Format, projectKind}
	if err := lines.Encode(head); err != nil {
		return err
	}
	for _, kind := range ledger.Kinds() {
		records := func(visit func(ledger.Record) error) error { return tx.EachRecord(head.ID, kind, visit) }
		if err := inBatches(records, expect, write); err != nil {
			return err
		}
	}
	return nil
}
