package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/query"
	"assync/internal/query/layout"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

type statusCmd struct {
	All    bool     `help:"Sum up every project."`
	FailOn []string `help:"Exit 1 if there are any: pending-decisions, blocked-missions, pending-handoffs, requested-authorizations." placeholder:"WHAT"`
}

func (c statusCmd) Run(e *env) error {
	gates, err := parseGates(c.FailOn)
	if err != nil {
		return err
	}
	if !c.All {
		status, err := e.service.Status(e.ctx, "", ops.StatusOptions{})
		if err != nil {
			return err
		}
		return cmp.Or(e.print(status, func(v *view) { v.status(status) }), checkGates(gates, status))
	}
	all, err := e.service.StatusOfAll(e.ctx, ops.StatusOptions{})
	if err != nil {
		return err
	}
	return cmp.Or(e.print(all, func(v *view) { v.statuses(all.Projects) }), checkGates(gates, all.Projects...))
}

func parseGates(names []string) (gates []ops.Class, err error) {
	if names != nil && len(names) == 0 {
		names = []string{""} // An unset shell variable must not turn the gate off.
	}
	classes := ops.WaitingClasses()
	var known []string
	for _, class := range classes {
		known = append(known, class.String())
	}
	for _, name := range names {
		at := slices.Index(known, strings.ToLower(strings.TrimSpace(name)))
		if at < 0 {
			return nil, fault.New(fault.Usage, "--fail-on takes %s, not %q", ledger.Join(known), name)
		}
		gates = append(gates, classes[at])
	}
	return gates, nil
}

func checkGates(gates []ops.Class, statuses ...query.Standing) error {
	var matches []string
	for _, status := range statuses {
		for _, gate := range gates {
			if count := status.Counts.Of(query.Kind(gate.Kind))[gate.State]; count > 0 {
				matches = append(matches, status.ProjectID+" has "+termtext.Count(count, string(gate.State)+" "+string(gate.Kind)))
			}
		}
	}
	if len(matches) == 0 {
		return nil
	}
	return fault.New(fault.GateMatched, "%s", strings.Join(matches, "; "))
}

func (v *view) status(s query.Standing) {
	v.Field("Project", s.ProjectID+" ("+s.Name+")")
	v.Field("Folder", s.Path)
	v.Field("Worktree", s.Worktree)
	if s.Branch == "" && s.Head == "" {
		v.Field("Git", s.GitError)
	} else {
		v.Field("Git", describeGit(s), s.GitError)
	}
	v.Counts(s.Counts)
	v.Field("Last change", describeAge(s))
	v.Field("Not synced", s.Unsynced)
	if s.Differing > 0 {
		v.Field("Differences", termtext.Count(s.Differing, "record")+" with another value in the tracker; `assync import PATH --theirs` takes the tracker's side")
	}
	v.Field("Other projects", ledger.Join(s.OtherProjects))
	v.section("Waiting for a person", s.Waiting, s.MoreWaiting)
	v.section("In progress", s.InProgress, s.MoreInProgress)
	v.section("Ready", s.Ready, s.MoreReady)
}

func (v *view) section(heading string, items []ledger.Summary, more int) {
	if len(items) > 0 {
		v.Heading(heading)
		v.summaries(items)
	}
	v.More(more)
}

func (v *view) statuses(statuses []query.Standing) {
	v.Row("PROJECT", "GIT", "READY", "ACTIVE", "BLOCKED", "WAITING", "LAST CHANGE")
	for _, s := range statuses {
		v.Row(s.ProjectID, describeGit(s), strconv.Itoa(len(s.Ready)+s.MoreReady),
			strconv.Itoa(s.Counts.Missions[ledger.Active]), strconv.Itoa(s.Counts.Missions[ledger.Blocked]),
			strconv.Itoa(len(s.Waiting)+s.MoreWaiting), describeAge(s))
	}
	for _, s := range statuses {
		if s.Unsynced != "" {
			v.Line("%s: %s", s.ProjectID, s.Unsynced)
		}
	}
}

func describeGit(s query.Standing) string {
	if s.Branch == "" && s.Head == "" {
		return "unavailable"
	}
	text := fmt.Sprintf("%s at %.12s", cmp.Or(s.Branch, "detached"), s.Head)
	if s.Head == "" {
		text = s.Branch + ", no commit yet"
	}
	switch {
	case s.Dirty == nil:
		return text + ", perhaps dirty"
	case *s.Dirty:
		return text + ", dirty"
	default:
		return text + ", clean"
	}
}

func describeAge(s query.Standing) string {
	switch {
	case s.LastChange.IsZero():
		return "never"
	case s.CommitsSince == nil:
		return layout.Time(s.LastChange)
	default:
		return layout.Time(s.LastChange) + ", " + termtext.Count(*s.CommitsSince, "commit") + " since"
	}
}
