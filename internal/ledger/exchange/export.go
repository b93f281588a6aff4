package exchange

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"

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
	return writeLine(tx, lines, envelope{Format, endKind})
}

// writeBackup writes every project, and then the events that belong to no record.
func writeBackup(tx store.Tx, out io.Writer) error {
	lines, written := termtext.NewJSONEncoder(out), map[string]bool{}
	for _, project := range tx.Projects() {
		head := projectLine{Project: project.Project, Backup: true}
		if err := writeProject(tx, lines, head, func(c *merge.Copy) { written[c.ID] = true }); err != nil {
			return err
		}
	}
	for page := range tx.EventPages() {
		for _, event := range slices.DeleteFunc(page, func(e ledger.Event) bool { return written[e.RecordID] }) {
			if err := writeLine(tx, lines, eventLine{envelope{Format, eventKind}, event}); err != nil {
				return err
			}
		}
	}
	return writeLine(tx, lines, envelope{Format, endKind})
}

// writeProject writes a project's line, and then each record with its history, once prepare has had it.
func writeProject(tx store.Tx, lines *json.Encoder, head projectLine, prepare func(*merge.Copy)) error {
	head.envelope = envelope{Format, projectKind}
	if err := writeLine(tx, lines, head); err != nil {
		return err
	}
	for _, kind := range ledger.Kinds() {
		for page := range tx.RecordPages(head.ID, kind) {
			var next store.Lookups
			for _, record := range page {
				next.Histories = append(next.Histories, record.ID)
			}
			tx.Expect(next)
			for _, record := range page {
				c := merge.Copy{Record: record, History: tx.History(record.ID, -1)}
				prepare(&c)
				if err := writeLine(tx, lines, newRecordLine(c)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// writeLine writes nothing once a read has failed, so that no such export passes for a whole one.
func writeLine(tx store.Tx, lines *json.Encoder, line any) error {
	if err := tx.Err(); err != nil {
		return err
	}
	return lines.Encode(line)
}
