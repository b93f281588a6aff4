package chat

import (
	"cmp"
	"context"
	"strings"

	"assync/internal/agent/answer"
	"assync/internal/agentrun"
	"assync/internal/chat/session"
	"assync/internal/shared/fault"
)

// showStatus prints the brief. It is saved as a turn, so that the next message can ask about it.
func (c *conversation) showStatus(ctx context.Context) error {
	brief, err := c.brief(ctx, c.currentSettings().ProjectID)
	if err != nil {
		return err
	}
	message := session.Message{Text: "/status"}
	if err := c.begin(message); err != nil {
		return err
	}
	printed := session.FactsOf(&brief.Sheet)
	return c.finish(ctx, session.NewTurn(message.Text, printed.Text), printed, brief.Status.ProjectID)
}

// setProject changes to a project only once the server has confirmed it.
func (c *conversation) setProject(ctx context.Context, argument string) error {
	chosen := c.chosen.Project
	switch name := strings.ToLower(argument); name {
	case "":
	case defaultArgument:
		chosen = ""
	default:
		if chosen = argument; !strings.HasPrefix(name, "project_") {
			chosen = "project_" + name
		}
	}
	brief, err := c.brief(ctx, cmp.Or(chosen, c.configured.ProjectID))
	if err != nil {
		return err
	}
	if err := c.changeIfGiven(argument, func(s *session.Settings) { s.Project = chosen }); err != nil {
		return err
	}
	c.console.Note("Project: " + cmp.Or(brief.Status.ProjectID, "the one that the server chooses"))
	return nil
}

// brief sums up a project, with no model.
func (c *conversation) brief(ctx context.Context, project string) (answer.Brief, error) {
	c.agent.Settings = c.currentSettings()
	c.agent.Settings.ProjectID = project
	running, watch, done := c.startWork(ctx)
	defer done()
	brief, err := c.agent.Brief(running, agentrun.Request{Observe: watch.observe, Gate: c.askUser})
	if fault.Is(err, fault.ProjectNotFound) {
		err = fault.From(err).WithHint("Choose one with /project ID; Tab after project_ lists them. To add this repository: assync init")
	}
	return brief, err
}
