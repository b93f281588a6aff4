package tracker

import (
	"cmp"
	"context"
	"strings"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
)

// Report says what a source held, and what the ledger made of it.
type Report struct {
	Format Format `json:"format"`
	exchange.Report
	Source Summary `json:"source"`
}

// Import merges the source into the service's project, wholly or not at all. Of
// a field that changed on both sides, the ledger's value stays by default.
func (s *Source) Import(ctx context.Context, service ops.Service, options exchange.Options) (Report, error) {
	known, err := s.compare(ctx, service)
	if err != nil {
		return Report{}, err
	}
	if known.areOtherItems() && options.Prefer != merge.Theirs {
		return Report{}, fault.New(ledger.Conflict, "this looks like a second backlog with the same ids: %s is already %q, with another title and date",
			known.example.Ref, ledger.Brief(known.example.Headline())).
			WithHint("Nothing was imported. Import it into a project of its own, or replace those records with `assync import PATH --theirs`.")
	}
	options.Prefer, options.Untold = cmp.Or(options.Prefer, merge.Ours), s.untold
	merged, err := exchange.ImportTracker(ctx, service, s.Records(), options)
	for _, ref := range known.gone {
		s.Summary.problem(ref, "it is open here, but not in the source; close it if it is over")
	}
	return Report{Format: s.Format, Report: merged, Source: s.Summary}, err
}

// comparison is how a project's records stand to a source, by their refs.
type comparison struct {
	// shared counts those whose ref the source has too.
	shared int
	// unlike counts the shared ones whose title and creation time both differ.
	unlike  int
	example ledger.Record
	// gone lists the open ones with a ref of the source's kind that it lacks.
	gone []string
}

// areOtherItems tells the issues of a second repository from a few that were rewritten.
func (c comparison) areOtherItems() bool { return c.unlike > c.shared/2 }

func (s *Source) compare(ctx context.Context, service ops.Service) (c comparison, err error) {
	err = service.Store.View(ctx, func(tx store.Tx) error {
		project, _, err := service.Choose(tx, "")
		if err != nil {
			return err
		}
		for _, kind := range []ledger.Kind{ledger.Mission, ledger.Decision} {
			if err := tx.EachRecord(project.ID, kind, func(r ledger.Record) error { c.add(r, s); return nil }); err != nil {
				return err
			}
		}
		return nil
	})
	return c, err
}

func (c *comparison) add(r ledger.Record, s *Source) {
	known, shared := s.index[digest(r.Ref)]
	if !shared {
		if r.State.Open() && r.Ref != "" && s.series[seriesOf(r.Ref)] {
			c.gone = append(c.gone, r.Ref)
		}
		return
	}
	c.shared++
	ours, theirs := (&item{Record: r}).identity(), known.identity
	isDated := !time.UnixMilli(theirs.created).IsZero()
	if isDated && theirs.created != ours.created && theirs.title != ours.title {
		c.unlike, c.example = c.unlike+1, r
	}
}

// seriesOf is a ref without its last part.
func seriesOf(ref string) string { return strings.ToLower(ref[:strings.LastIndexAny(ref, "-#")+1]) }
