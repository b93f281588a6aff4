// Package exchange writes the ledger as JSON Lines, and merges such a file back
// in. Both directions hold one record at a time.
package exchange

import (
	"bufio"
	"context"
	"encoding/json"
	"io"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/shared/termtext"
)

// Format is the version of the lines that this release writes, and the newest
// that it reads.
const Format = 1

// The kinds of line that hold no [ledger.Record].
const (
	projectKind ledger.Kind = "project"
	eventKind   ledger.Kind = "event"
)

// Each line names its format, so that files can be filtered and joined.
type recordLine struct {
	Format int `json:"format"`
	ledger.Record
}

type envelope struct {
	Format int         `json:"format"`
	Kind   ledger.Kind `json:"kind"`
}

type projectLine struct {
	envelope
	ledger.Project
	// Backup says that the file also holds its records' audit events.
	Backup bool `json:"backup,omitempty"`
}

type eventLine struct {
	envelope
	ledger.Event
}

// Export writes the service's project, with no local path. If all is set, it
// writes a whole backup instead: every project, its path, and the audit log.
func Export(ctx context.Context, service ops.Service, out io.Writer, all bool) error {
	buffered := bufio.NewWriterSize(out, 64<<10)
	lines := termtext.NewJSONEncoder(buffered)
	err := service.Store.View(ctx, func(tx store.Tx) error {
		if all {
			return backUp(tx, lines)
		}
		project, _, err := service.Choose(tx, "")
		if err != nil {
			return err
		}
		project.Path = ""
		return writeProject(tx, lines, project.Project, false)
	})
	if err != nil {
		return err
	}
	return buffered.Flush()
}

func backUp(tx store.Tx, lines *json.Encoder) error {
	projects, err := tx.Projects()
	if err != nil {
		return err
	}
	for _, project := range projects {
		if err := writeProject(tx, lines, project.Project, true); err != nil {
			return err
		}
	}
	return tx.EachEvent(func(event ledger.Event) error {
		return lines.Encode(eventLine{envelope{Format, eventKind}, event})
	})
}

func writeProject(tx store.Tx, lines *json.Encoder, project ledger.Project, backup bool) error {
	if err := lines.Encode(projectLine{envelope{Format, projectKind}, project, backup}); err != nil {
		return err
	}
	for _, kind := range ledger.Kinds() {
		err := tx.EachRecord(project.ID, kind, func(record ledger.Record) error {
			record.Seal()
			return lines.Encode(recordLine{Format, record})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
