package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"assync/internal/agent/evidence"
	"assync/internal/agent/toolschema"
	"assync/internal/chat/console"
	"assync/internal/toolfilter"
)

const (
	// completionTime is how long Tab may keep the user from typing on.
	completionTime = 2 * time.Second
	// completionPage is the most records that one call of a list tool gives.
	completionPage = "200"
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
		list := c.recordsFor(ctx, word)
		partial = isPartial(list)
		for _, record := range list.Records {
			all = append(all, console.Candidate{Word: record.ID, Description: describe(record)})
		}
	}
	differs := func(candidate console.Candidate) bool {
		return !strings.HasPrefix(strings.ToLower(candidate.Word), word)
	}
	return slices.DeleteFunc(all, differs), partial
}

func isPartial(list evidence.List) bool { return list.Partial || list.Total > len(list.Records) }

func describe(record evidence.Record) string {
	const longestState = len("superseded")
	return strings.TrimSpace(fmt.Sprintf("%-*s  %s", longestState, record.State, record.Title))
}

// recordsFor reads the records of the kind that the start of an id names.
func (c *conversation) recordsFor(ctx context.Context, start string) evidence.List {
	prefix, _, isID := strings.Cut(start, "_")
	if !isID {
		return evidence.List{}
	}
	switch kind := evidence.Kind(prefix); kind {
	case evidence.Mission:
		return c.listOrShow(ctx, kind, toolfilter.MissionList, toolfilter.MissionShow, start)
	case evidence.Handoff:
		return c.listOrShow(ctx, kind, toolfilter.HandoffList, toolfilter.HandoffShow, start)
	case evidence.Decision:
		return c.listOrShow(ctx, kind, toolfilter.DecisionList, toolfilter.DecisionShow, start)
	case evidence.Project:
		return c.projects(ctx)
	default:
		return evidence.List{}
	}
}

// listOrShow reads one page of the list. If that is not the whole, it asks
// the show tool, which takes any start that is unique.
func (c *conversation) listOrShow(ctx context.Context, kind evidence.Kind, listTool, showTool, start string) evidence.List {
	page := c.read(ctx, listTool, func(tool toolschema.Tool) (name, value string) { return tool.Argument("limit"), completionPage })
	list := evidence.ReadList(page, kind)
	if !isPartial(list) {
		return list
	}
	shown := c.read(ctx, showTool, func(tool toolschema.Tool) (name, value string) { return tool.IDArgument(kind), start })
	if record, found := evidence.ReadRecord(shown, kind); found {
		return evidence.List{Records: []evidence.Record{record}}
	}
	return list
}

func (c *conversation) projects(ctx context.Context) evidence.List {
	statuses := c.read(ctx, toolfilter.StatusShow, func(tool toolschema.Tool) (name, value string) { return tool.Argument("all"), "true" })
	return evidence.ReadList(statuses, evidence.Project)
}

// read calls a tool that this session offers, with one argument if the tool has
// it. Any failure gives "", since Tab then simply has nothing to offer.
func (c *conversation) read(ctx context.Context, toolName string, argument func(toolschema.Tool) (name, value string)) string {
	settings := c.currentSettings()
	server, err := c.agent.Connect(ctx)
	if err != nil || !slices.Contains(settings.OfferedTools(), toolName) {
		return ""
	}
	at := slices.IndexFunc(server.Tools, func(tool toolfilter.Tool) bool { return tool.Name == toolName })
	if at < 0 {
		return ""
	}
	tool := toolschema.New(server.Tools[at])
	arguments := tool.WithProject("{}", settings.ProjectID)
	if name, value := argument(tool); name != "" {
		arguments = tool.With(arguments, name, value)
	}
	result, err := server.Call(ctx, toolName, json.RawMessage(arguments))
	if err != nil || result.Failed {
		return ""
	}
	return result.Text
}
