package tracker

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"assync/internal/ledger"
)

// orderDates fills in the dates that a tracker lacks from those that it has. A date in
// the future is a slip, and counts as none.
func (it *item) orderDates() {
	for _, at := range []*time.Time{&it.CreatedAt, &it.UpdatedAt, &it.ClosedAt} {
		if ledger.Foreseen(*at) {
			*at = time.Time{}
		}
	}
	it.lacksClosing = it.Kind == ledger.Mission && !it.State.Open() && it.UpdatedAt.IsZero() && it.ClosedAt.IsZero()
	it.UpdatedAt = slices.MaxFunc([]time.Time{it.UpdatedAt, it.ClosedAt, it.CreatedAt}, time.Time.Compare)
	it.CreatedAt = cmp.Or(it.CreatedAt, it.UpdatedAt)
	it.ClosedAt = cmp.Or(it.ClosedAt, it.UpdatedAt)
	if it.State.Open() {
		it.ClosedAt = time.Time{}
	}
}

// commitDate is when a commit changed a file or a box.
type commitDate struct {
	at time.Time
	// mark is what stood in the box.
	mark string
}

// dateFromGit gives an item that lacks dates those of the commits that changed its file,
// or its line if it is a box. Items that share a JSON file stay without.
func (p *past) dateFromGit(it *item) {
	if !it.UpdatedAt.IsZero() && !it.lacksClosing || p.Commit == "" || !isMarkdown(it.file) {
		return
	}
	words, mark := boxWords(it.line)
	dates := once(p, "dates", p.readDates)[[2]string{it.file, words}]
	if len(dates) == 0 {
		return
	}
	it.CreatedAt, it.UpdatedAt, it.ClosedAt = cmp.Or(it.CreatedAt, dates[len(dates)-1].at), dates[0].at, time.Time{}
	// A box was closed when it got its mark. A change that is not committed has no date yet.
	for _, date := range dates {
		if it.State.Open() || date.mark != mark || it.line == "" && p.isEdited(it.file) {
			break
		}
		if it.ClosedAt = date.at; it.line == "" {
			break
		}
	}
}

// readDates lists the versions of each file and of each box in it, the newest first.
func (p *past) readDates() map[[2]string][]commitDate {
	pathspec, hasBoxes := ":(literal)"+p.source.Path, p.source.CancelsVanished
	if hasBoxes && p.source.Format != Todo {
		pathspec = path.Join(p.source.Path, "*tasks.md")
	}
	dates := map[[2]string][]commitDate{}
	for _, edit := range p.Repo.Log(p.ctx, p.Commit, pathspec, hasBoxes) {
		dates[[2]string{edit.File}] = append(dates[[2]string{edit.File}], commitDate{at: edit.At})
		for _, line := range edit.Added {
			if words, mark := boxWords(line); words != "" {
				dates[[2]string{edit.File, words}] = append(dates[[2]string{edit.File, words}], commitDate{edit.At, mark})
			}
		}
	}
	return dates
}

// boxWords splits a box's first line into its mark and its words, without a number, which may change.
func boxWords(line string) (words, mark string) {
	_, rest, _ := strings.Cut(strings.ReplaceAll(line, "\u00a0", " "), "[")
	mark, words, _ = strings.Cut(rest, "]")
	if len(mark) > 1 {
		return "", ""
	}
	return strings.TrimSpace(strings.TrimLeft(words, "T0123456789.-* ")), mark
}
