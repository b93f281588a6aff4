package exchange_test

import (
	"strings"
	"testing"
	"time"

	"assync/internal/ledger"
	"assync/internal/ledger/exchange"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
)

func (s side) bring(records ...ledger.Record) exchange.Report {
	s.t.Helper()
	report, err := exchange.ImportTracker(s.t.Context(), s.Service, exchange.Tracker{Items: func(yield func(exchange.Item, error) bool) {
		for _, record := range records {
			if !yield(exchange.Item{Record: record, Origin: ledger.Origin{At: record.UpdatedAt}}, nil) {
				return
			}
		}
	}}, exchange.Options{Prefer: merge.Ours})
	want(s.t, err, nil)
	return report
}

func task(ref, title string, labels ...string) ledger.Record {
	return ledger.Record{Kind: ledger.Mission, Ref: ref, Title: title, Labels: labels}
}

func TestTrackerIsFollowedThereAndBack(t *testing.T) {
	t.Parallel()
	s := newSide(t, project)
	for _, title := range []string{"One", "Two", "One"} {
		s.expect(`{"kind":"mission","ref":"gh#1","title":"`+title+`"}`, merge.Neither, 1, `"state":"planned","title":"`+title)
		before := s.export(true)
		s.expect(`{"kind":"mission","ref":"gh#1","title":"`+title+`"}`, merge.Neither, 0, "")
		want(t, s.export(true), before)
	}
}

func TestMinimalLineSpeaksOnlyOfItsFields(t *testing.T) {
	t.Parallel()
	s := newSide(t, project+`{"kind":"mission","ref":"gh#1","title":"Bug","goal":"Fix it","state":"ACTIVE"}`)
	s.expect(`{"kind":"Mission","ref":"gh#1","title":"Crash","goal":null}`, merge.Neither, 1, `"state":"active","title":"Crash","goal":"Fix it"`)
	s.edit(ops.MissionEdit{ID: "gh#1", Title: "Ours"})
	s.expect(`{"kind":"mission","ref":"gh#1","title":"Crash","state":"completed"}`, merge.Neither, 1, `"state":"completed","title":"Ours"`)

	const retitled = `{"kind":"mission","ref":"gh#1","title":"Theirs"}`
	s.refuse(retitled, ledger.Conflict, `title: ours is "Ours", theirs is "Theirs"`)
	s.expect(retitled, merge.Ours, 0, `"title":"Ours"`)
	s.expect(retitled, merge.Neither, 0, `"title":"Ours"`)
}

func TestTrackerAndLedgerBothChangeAList(t *testing.T) {
	t.Parallel()
	s := newSide(t, project)
	s.bring(task("T-1", "T", "a", "b", "c"))
	s.edit(ops.MissionEdit{ID: "T-1", Remove: []string{"a"}, MissionFields: ops.MissionFields{Labels: []string{"ours"}}})
	s.bring(task("T-1", "T", "a", "c", "theirs"))
	want(t, s.record("T-1").Labels, []string{"c", "ours", "theirs"})
}

func TestTrackerResolvesRefsAndLeavesOutBadRecords(t *testing.T) {
	t.Parallel()
	s := newSide(t, project)
	first := task("T-1", "First")
	first.DependsOn = []string{"t-3"}
	report := s.bring(first, task("T-2", ""), task("T-3", "Third"))
	want(t, report.Added, 2)
	want(t, report.Problems, []string{"T-2 was left out: each mission needs a value for title"})
	want(t, s.record("T-1").DependsOn, []string{s.record("T-3").ID})
}

func TestTwoMachinesImportOneBacklog(t *testing.T) {
	t.Parallel()
	item := task("T-1", "One", "bug")
	item.Comments = []ledger.Comment{{Author: "codex", Text: "+1"}, {Author: "codex", Text: "+1"}, {Text: "Dated", At: time.Unix(1e9, 0)}}
	a, b, late := newSide(t, project), newSide(t, project), newSide(t, project)
	a.bring(item)
	item.Title = "Two"
	a.bring(item)
	b.bring(item)
	b.edit(ops.MissionEdit{ID: "T-1", Title: "Of b", Remove: []string{"bug"}})
	a.swap(b)
	late.bring(item)
	late.swap(a)

	// Neither the later import nor the next one undoes the edit.
	want(t, late.bring(item).Skipped, 1)
	merged := late.record("T-1")
	want(t, []any{merged.Title, len(merged.Labels), len(merged.Comments)}, []any{"Of b", 0, 3})
	b.edit(ops.MissionEdit{ID: "T-1", Title: "Of b, again"})
	late.swap(b)
	want(t, late.record("T-1").Title, "Of b, again")
}

func TestItemsWhoseRefsDifferInLetterCaseAloneAreNotMerged(t *testing.T) {
	t.Parallel()
	s := newSide(t, project+`{"kind":"mission","ref":"aB","title":"One"}`)
	s.refuse(`{"kind":"mission","ref":"Ab","title":"Another"}`, ledger.Conflict, `differs only in letter case from "aB"`)
	s.expect(`{"kind":"mission","ref":"AB","title":"One"}`, merge.Neither, 1, `"ref":"AB"`)
}

func TestSecondImportOfABacklogIsWrittenOnce(t *testing.T) {
	t.Parallel()
	a, b := newSide(t, project), newSide(t, project)
	a.bring(task("T-1", "Some title"))
	b.bring(task("T-1", "Some title"))
	alone := strings.Count(a.export(false), "Some title")
	a.swap(b)
	file := a.export(false)
	want(t, strings.Count(file, "Some title"), alone)
	want(t, a.clone("c").export(false), file)
	a.refuse(strings.Replace(file, `"same_as":"event_`, `"same_as":"event_0`, 1), ledger.Invalid, "same_as must name the first event")
}

// Each copy has left the value that the other ends with, so neither can win unasked.
func TestGoingBackToAnImportedValueIsNotUndone(t *testing.T) {
	t.Parallel()
	a, b := newSide(t, project), newSide(t, project)
	for _, s := range []side{a, b} {
		s.bring(task("T-1", "One", "bug"))
		s.bring(task("T-1", "Two"))
	}
	b.edit(ops.MissionEdit{ID: "T-1", Title: "One", MissionFields: ops.MissionFields{Labels: []string{"bug"}}})
	b.refuse(a.export(false), ledger.Conflict, "2 fields changed on both sides")
	b.expect(a.export(false), merge.Ours, 0, `"title":"One","labels":["bug"]`)
	a.swap(b)
	want(t, a.record("T-1").Title, "One")
}

func TestTrackerKeepsWhatWasTypedBeforeItsFirstImport(t *testing.T) {
	t.Parallel()
	s := newSide(t, project)
	typed := ops.MissionFields{Ref: "T-1", Goal: "Our plan", Assignee: "codex", Labels: []string{"ours"}}
	s.must(s.CreateMission(t.Context(), ops.NewMission{Title: "T", MissionFields: typed}))
	item := task("T-1", "T", "theirs")
	item.State, item.Goal = ledger.Active, "Their report"
	want(t, len(s.bring(item).Conflicts), 1)
	want(t, len(s.bring(item).Conflicts), 0)
	merged := s.record("T-1")
	want(t, []any{merged.State, merged.Goal, merged.Assignee, merged.Labels}, []any{ledger.Active, "Our plan", "codex", []string{"ours", "theirs"}})
}
