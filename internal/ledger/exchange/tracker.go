package exchange

import (
	"context"
	"iter"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
)

// Tracker is the backlog of another tool, as [ImportTracker] takes it.
type Tracker struct {
	// Name is the actor of its changes.
	Name  string
	Items iter.Seq2[Item, error]
	// Fill is set if the records lack parts that an earlier import may have had.
	Fill merge.Fill
	// NewRefs holds, by record id, the refs that have changed since the last import.
	NewRefs map[string]string
}

// Item is a record of a tracker. It needs a ref and no id, and its links hold refs.
type Item struct {
	ledger.Record
	Origin ledger.Origin
	// Ancestor, IsAstray and IsObsolete may be nil. An obsolete item gets no new record.
	Ancestor   merge.Ancestor
	IsAstray   func(ledger.Origin) bool
	IsObsolete func() bool
}

// SuffixMark starts the suffix that tells apart the items to which a tracker gave one id.
const SuffixMark = "~"

// TrackerID is a ref without such a suffix, in the form in which refs are compared.
func TrackerID(ref string) string {
	id, _, _ := strings.Cut(ledger.RefKey(ref), SuffixMark)
	return id
}

// ImportTracker merges a backlog into the service's project. Importing it again picks
// up what the tracker has changed since, and keeps what was changed here. A record
// that is not valid is named in the report and left out.
func ImportTracker(ctx context.Context, service ops.Service, from Tracker, options Options) (Report, error) {
	return run(ctx, service, options, func(im *importer) error {
		im.tracker = &from
		for _, id := range sortedKeys(from.NewRefs) {
			if err := im.changeRef(id, from.NewRefs[id]); err != nil {
				return err
			}
		}
		if err := im.settleRefs(); err != nil {
			return err
		}
		return im.read(from.eachLine)
	})
}

func (t Tracker) eachLine(visit func(line) error) error {
	for item, err := range t.Items {
		if err == nil {
			err = visit(line{record: &incoming{Copy: merge.Copy{Record: item.Clone()}, fill: t.Fill, item: &item}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
