package chat

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"assync/internal/agent/adapter"
	"assync/internal/chat/console"
	"assync/internal/query"
)

const (
	// completionTime is how long Tab may keep the user from typing on.
	completionTime = 2 * time.Second
	// completionPage is the most records that one call of a list tool gives.
	completionPage = 200
)

// complete returns the commands or the ids that start with word.
func (c *conversation) complete(ctx context.Context, word string) (all []console.Candidate, partial bool) {
	word = strings.ToLower(word)
	if console.StartsWithCommand(word) {
		for _, command := range c.commands(ctx) {
			all = append(all, console.Candidate{Word: command.name, Description: command.help})
		}
	} else if !c.approve { // Under --approve, no tool is called without a question.
		ctx, cancel := context.WithTimeout(ctx, completionTime)
		defer cancel()
		c.agent.Settings = c.currentSettings()
		_ = c.agent.Browse(ctx, func(ctx context.Context, server *adapter.Server) (err error) { // After a failure, Tab has nothing to offer.
			all, partial, err = idsStartingWith(ctx, server, word)
			return err
		})
	}
	differs := func(candidate console.Candidate) bool {
		return !strings.HasPrefix(strings.ToLower(candidate.Word), word)
	}
	return slices.DeleteFunc(all, differs), partial
}

// idsStartingWith reads one page of the records of the kind that the start of an id names. If that
// is not the whole list, it asks the show tool, which takes any start that is unique.
func idsStartingWith(ctx context.Context, server *adapter.Server, start string) (all []console.Candidate, partial bool, err error) {
	prefix, _, isID := strings.Cut(start, "_")
	if isID && prefix == "project" {
		statuses, err := server.Statuses(ctx)
		for _, status := range statuses {
			all = append(all, console.Candidate{Word: status.ProjectID, Description: status.Name})
		}
		return all, false, err
	}
	if !isID || !slices.Contains(query.Kinds(), query.Kind(prefix)) {
		return nil, false, nil
	}
	page, err := server.List(ctx, query.Query{Verb: query.List, Kind: query.Kind(prefix), Limit: completionPage})
	if err != nil {
		return nil, false, err
	}
	if partial = page.AtLeast || *page.Total > len(page.Items); partial {
		if record, err := server.Show(ctx, start, "", false); err == nil {
			page.Items, partial = []query.Summary{record.Summary}, false
		}
	}
	for _, item := range page.Items {
		const longestState = len("superseded")
		all = append(all, console.Candidate{Word: item.ID, Description: strings.TrimSpace(fmt.Sprintf("%-*s  %s", longestState, item.State, item.Title))})
	}
	return all, partial, nil
}
