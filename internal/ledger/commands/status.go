package commands

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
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
		status, err := e.service.Status(e.ctx, "")
		if err != nil {
			return err
		}
		return cmp.Or(e.print(status, func(v *view) { v.status(status) }), checkGates(gates, status))
	}
	all, err := e.service.StatusOfAll(e.ctx)
	if err != nil {
		return err
	}
	return cmp.Or(e.print(all, func(v *view) { v.statuses(all.Projects) }), checkGates(gates, all.Projects...))
}

func parseGates(names []string) (gates []ops.Class, err error) {
	if names != nil && len(names) == 0 {
		// An unset shell variable must not turn the gate off.
		names = []string{""}
	}
	classes := ops.WaitingClasses()
	known := make([]string, len(classes))
	for i, class := range classes {
		known[i] = class.String()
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

func checkGates(gates []ops.Class, statuses ...ops.Status) error {
	var matches []string
	for _, status := range statuses {
		for _, gate := range gates {
			if count := status.Counts.Of(gate.Kind)[gate.State]; count > 0 {
				matches = append(matches, status.ProjectID+" has "+termtext.Count(count, string(gate.State)+" "+string(gate.Kind)))
			}
		}
	}
	if len(matches) == 0 {
		return nil
	}
	return fault.New(fault.GateMatched, "%s", strings.Join(matches, "; "))
}

func (v *view) status(s ops.Status) {
	v.field("Project", s.ProjectID+" ("+s.Name+")")
	v.field("Folder", s.Path)
	v.field("Worktree", s.Worktree)
	if s.Branch == "" && s.Head == "" {
		v.field("Git", s.GitError)
	} else {
		v.field("Git", describeGit(s), s.GitError)
	}
	for _, kind := range ledger.Kinds() {
		var parts []string
		for _, state := range kind.States() {
			if count := s.Counts.Of(kind)[state]; count > 0 {
				parts = append(parts, fmt.Sprint(count, " ", state))
			}
		}
		if len(parts) > 0 || kind != ledger.Authorization {
			v.field(capital(string(kind))+"s", cmp.Or(ledger.Join(parts), "none"))
		}
	}
	v.field("Last change", describeAge(s))
	v.field("Not synced", s.Unsynced)
	v.field("Other projects", ledger.Join(s.OtherProjects))
	v.section("Waiting for a person", s.Waiting, s.MoreWaiting)
	v.section("In progress", s.InProgress, s.MoreInProgress)
	v.section("Ready", s.Ready, s.MoreReady)
}

func (v *view) section(heading string, items []ledger.Summary, more int) {
	if len(items) > 0 {
		v.heading(heading)
		v.summaries(items)
	}
	if more > 0 {
		v.line("and %d more", more)
	}
}

func (v *view) statuses(statuses []ops.Status) {
	v.row("PROJECT", "GIT", "READY", "ACTIVE", "BLOCKED", "WAITING", "LAST CHANGE")
	for _, s := range statuses {
		v.row(s.ProjectID, describeGit(s), strconv.Itoa(len(s.Ready)+s.MoreReady),
			strconv.Itoa(s.Counts.Missions[ledger.Active]), strconv.Itoa(s.Counts.Missions[ledger.Blocked]),
			strconv.Itoa(len(s.Waiting)+s.MoreWaiting), describeAge(s))
	}
	for _, s := range statuses {
		if s.Unsynced != "" {
			v.line("%s: %s", s.ProjectID, s.Unsynced)
		}
	}
}

func describeGit(s ops.Status) string {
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

func describeAge(s ops.Status) string {
	switch {
	case s.LastChange.IsZero():
		return "never"
	case s.CommitsSince == nil:
		return localTime(s.LastChange)
	default:
		return localTime(s.LastChange) + ", " + termtext.Count(*s.CommitsSince, "commit") + " since"
	}
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
