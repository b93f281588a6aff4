package exchange

import (
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/shared/fault"
)

// brokenLinksKey names the setting that lists the ids of a project's records in which
// an import left a broken link. Such a link can keep a mission from ever being ready,
// so each later import or sync names it again until it is mended.
const brokenLinksKey = "broken links"

// checkLinks reports cycles, and links that name no record. Each copy may have been
// sound on its own, so they fail no import. Only a record whose owner is missing does.
func (im *importer) checkLinks() error {
	remembered := im.w.Setting(im.project, brokenLinksKey)
	for id := range strings.FieldsSeq(remembered) {
		im.w.RecheckLinks(id)
	}
	broken := slices.CompactFunc(im.w.BrokenLinks(), func(a, b ops.BrokenLink) bool { return a.Err.Message == b.Err.Message })
	var ids []string
	for _, link := range broken {
		if isOwner := link.Field == "mission_id" || link.Field == "target_id"; isOwner && im.tracker == nil {
			return fault.New(link.Err.Code, "%w", link.Err).WithHint("Nothing was imported. Add the line of that record.")
		}
		addToList(&im.report, &im.report.Problems, link.Err.Message)
		if record := im.w.Find(link.ID); record != nil && record.ProjectID == im.project { // A backup may hold other projects.
			ids = append(ids, link.ID)
		}
	}
	if listed := strings.Join(slices.Compact(ids), " "); listed != remembered {
		im.w.SetSetting(im.project, brokenLinksKey, listed)
	}
	return nil
}

// noteDifferences adds a record to those that a status looks at, if it differs from its tracker.
func (im *importer) noteDifferences(u update) {
	hasChoice := slices.ContainsFunc(u.History, func(e ledger.Event) bool { return e.Action == ledger.Merge })
	if !hasChoice || len(merge.Differences(u.Copy)) == 0 {
		return
	}
	if ids := im.w.Setting(u.ProjectID, ops.DifferingKey); !slices.Contains(strings.Fields(ids), u.ID) {
		im.w.SetSetting(u.ProjectID, ops.DifferingKey, ids+" "+u.ID)
	}
}
