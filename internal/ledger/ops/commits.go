package ops

import (
	"context"
	"strings"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/query"
)

// readGit adds the commits that name the record, and how far a handoff's branch has moved.
func (d *Detail) readGit(ctx context.Context, repo gitstate.Repo) {
	if d.BaseCommit != "" && d.Branch != "" {
		if commits, err := repo.CommitsOn(ctx, d.Branch, d.BaseCommit); err == nil {
			d.CommitsSinceBase = &commits
		}
	}
	// A commit cannot name a record before it exists. A week allows for wrong clocks.
	names, since := []string{d.ID}, d.CreatedAt.AddDate(0, 0, -7)
	if ref := ledger.RefKey(d.Ref); ref != "" {
		// Commits name the issue gh#12 as #12.
		names = append(names, ref, strings.Replace(ref, "gh#", "#", 1))
		// A ref may be older than its record.
		if !d.knowsCreationInTracker() {
			since = time.Time{}
		}
	}
	commits, partial, _ := repo.Mentions(ctx, since, names...)
	for _, commit := range commits[:min(len(commits), commitsShown)] {
		d.Commits = append(d.Commits, query.Commit{Hash: commit.Hash[:12], Date: query.Day(commit.At), Subject: ledger.Brief(commit.Subject)})
	}
	if d.MoreCommits = len(commits) - len(d.Commits); partial {
		d.CommitsSearched = gitstate.SearchedCommits
	}
}

// knowsCreationInTracker reports whether the record is known to have come from a
// tracker that said when the item was created. An item with no such date gets
// that of its last change, or of the import.
func (d *Detail) knowsCreationInTracker() bool {
	imported := d.ID == ledger.RefID(d.Kind, d.ProjectID, d.Ref)
	seesFirstStep := len(d.History) > 0 && len(d.History) < historyShown
	if !imported || !seesFirstStep {
		return false
	}
	return d.CreatedAt.Before(d.UpdatedAt) && d.CreatedAt.Before(d.History[len(d.History)-1].At)
}
