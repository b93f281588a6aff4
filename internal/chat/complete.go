package chat

import (
	"context"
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
func (c *conversation) complete(word string) (all []console.Candidate, partial bool) {
	word = strings.ToLower(word)
	kind, _, isID := strings.Cut(word, "_")
	isID = isID && (kind == "project" || slices.Contains(query.Kinds(), query.Kind(kind)))
	if console.StartsWithCommand(word) {
		for _, command := range c.commands() {
			all = append(all, console.Candidate{Word: command.name, About: []string{command.help}})
		}
	} else if isID && !c.options.Approve { // Under --approve, no tool is called without a question.
		ctx, cancel := context.WithTimeout(c.ctx, completionTime)
		defer cancel()
		_ = c.agent.Browse(ctx, func(ctx context.Context, server *adapter.Server) (err error) { // After a failure, Tab has nothing to offer.
			all, partial, err = idsStartingWith(ctx, server, kind, word)
			return err
		})
	}
	differs := func(candidate console.Candidate) bool {
		return !strings.HasPrefix(strings.ToLower(candidate.Word), word)
	}
	return slices.DeleteFunc(all, differs), partial
}

// idsStartingWith reads one page of the records of a kind. If that is not the whole
// list, it asks the show tool, which takes any start that is unique.
func idsStartingWith(ctx context.Context, server *adapter.Server, kind, start string) (all []console.Candidate, partial bool, err error) {
	if kind == "project" {
		statuses, err := server.Statuses(ctx)
		for _, status := range statuses {
			all = append(all, console.Candidate{Word: status.ProjectID, About: []string{status.Name}})
		}
		return all, false, err
	}
	page, err := server.List(ctx, query.Query{Verb: query.List, Kind: query.Kind(kind), Limit: completionPage})
	if err != nil {
		return nil, false, err
	}
	if partial = page.AtLeast || *page.Total > len(page.Items); partial {
		if record, err := server.Show(ctx, start, "", false); err == nil {
			page.Items, partial = []query.Summary{record.Summary}, false
		}
	}
	for _, item := range page.Items {
		all = append(all, console.Candidate{Word: item.ID, About: []string{string(item.State), item.Title}})
	}
	return all, partial, nil
}
