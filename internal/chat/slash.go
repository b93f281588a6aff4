package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"assync/internal/agent/model"
	"assync/internal/chat/console"
	"assync/internal/chat/session"
	"assync/internal/shared/termtext"
)

// defaultArgument undoes a choice, as in /effort default.
const defaultArgument = "default"

// slashCommand is a command that the user can type in a chat.
type slashCommand struct {
	name, argument, help string
	run                  func(argument string) error
}

func (c *conversation) commands(ctx context.Context) []slashCommand {
	return []slashCommand{
		{"/status", "", "sum up the project, with no model", func(string) error { return c.showStatus(ctx) }},
		{"/project", "[ID]", "show or change the project", func(id string) error { return c.setProject(ctx, id) }},
		{"/model", "[NAME]", "show or change the model", c.setModel},
		{"/effort", "[LEVEL]", "show or change the reasoning effort", c.setEffort},
		{"/system", "[TEXT]", "show or replace the instructions", c.setSystem},
		{"/tools", "[NAME...]", "show or narrow the read tools", c.setTools},
		{"/image", "PATH", "attach an image to the next message", c.attachImages},
		{"/file", "PATH", "attach a text file to the next message", c.attachFiles},
		{"/new", "", "start a new session", c.startOver},
		{"/clear", "", "clear the screen and start a new session", c.clear},
		{"/usage", "", "count this session's tokens", c.showUsage},
		{"/export", "[PATH]", "save this session as Markdown", c.export},
		{"/help", "", "show this list", func(string) error { return c.showHelp(ctx) }},
		{"/exit", "", "leave", func(string) error { return console.ErrEnded }},
	}
}

// command runs a line that starts with a slash command.
func (c *conversation) command(ctx context.Context, line string) error {
	word := strings.Fields(line)[0]
	name, argument := strings.ToLower(word), strings.TrimSpace(line[len(word):])
	if name == "/quit" {
		name = "/exit"
	}
	var names []string
	for _, command := range c.commands(ctx) {
		switch {
		case command.name != name:
			names = append(names, command.name)
		case command.argument == "" && argument != "":
			return usage("%s takes no argument", name).WithHint("Send the message on a line of its own.")
		default:
			return command.run(argument)
		}
	}
	return usage("there is no command %s", name).WithHint("The commands are %s.", strings.Join(names, ", "))
}

// changeIfGiven applies edit to the session's settings. With no argument, a
// command only shows its setting.
func (c *conversation) changeIfGiven(argument string, edit func(*session.Settings)) error {
	if argument == "" {
		return nil
	}
	settings := c.chosen
	edit(&settings)
	return c.saveSettings(settings)
}

func (c *conversation) setModel(name string) error {
	if err := checkModel(name, c.keys); err != nil {
		return err
	}
	if err := c.changeIfGiven(name, func(s *session.Settings) { s.Model, c.historyBudget = name, 0 }); err != nil {
		return err
	}
	c.console.Note("Model: " + c.chosen.Model)
	return nil
}

func (c *conversation) setEffort(argument string) error {
	level := strings.ToLower(argument)
	if level == defaultArgument {
		level = c.configured.Effort
	} else if level != "" && !slices.Contains(model.Efforts(), level) {
		return usage("there is no effort %q", argument).WithHint("Choose from %s or %s.", strings.Join(model.Efforts(), ", "), defaultArgument)
	}
	if err := c.changeIfGiven(argument, func(s *session.Settings) { s.Effort = level }); err != nil {
		return err
	}
	c.console.Note("Effort: " + cmp.Or(c.chosen.Effort, "the lowest that the model takes"))
	return nil
}

func (c *conversation) setSystem(argument string) error {
	text := argument
	if strings.EqualFold(text, defaultArgument) {
		text = ""
	}
	if err := c.changeIfGiven(argument, func(s *session.Settings) { s.System = text }); err != nil {
		return err
	}
	c.console.Note("Instructions: " + cmp.Or(c.currentSettings().SystemPrompt, "Assync's own"))
	return nil
}

func (c *conversation) setTools(argument string) error {
	allowed := c.configured.OfferedTools()
	var chosen []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(argument), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		switch name := "assync_" + strings.TrimPrefix(word, "assync_"); {
		case word == defaultArgument || word == "all":
		case slices.Contains(allowed, name):
			chosen = append(chosen, name)
		default:
			return usage("/tools only narrows the read tools, and %q is not one of them", word).
				WithHint("Choose from %s, or %s.", strings.Join(allowed, ", "), defaultArgument)
		}
	}
	if err := c.changeIfGiven(argument, func(s *session.Settings) { s.Tools = chosen }); err != nil {
		return err
	}
	settings := c.currentSettings()
	c.console.Note("Tools: " + strings.Join(settings.OfferedTools(), ", "))
	return nil
}

func (c *conversation) startOver(string) error {
	fresh, err := c.store.New()
	if err != nil {
		return err
	}
	c.sayHowToResume()
	c.log.Close()
	fresh.Keys = c.keys
	c.log, c.history, c.historyBudget, c.next = fresh, nil, 0, session.Message{}
	c.console.Note("This is a new session, with the same settings.")
	return nil
}

func (c *conversation) clear(argument string) error {
	c.console.Clear()
	return c.startOver(argument)
}

func (c *conversation) showUsage(string) error {
	used := c.log.Usage
	c.console.Note(fmt.Sprintf("%s, %s: %d input tokens (%d cached), %d output tokens",
		termtext.Count(c.log.Turns, "turn"), termtext.Count(c.log.Requests, "request"), used.InputTokens, used.CachedTokens, used.OutputTokens))
	return nil
}

func (c *conversation) showHelp(ctx context.Context) error {
	var help strings.Builder
	for _, command := range c.commands(ctx) {
		fmt.Fprintf(&help, "%-17s %s\n", command.name+" "+command.argument, command.help)
	}
	c.console.Note(help.String() + "\nThe argument `default` undoes /project, /effort, /system or /tools.\n" +
		"Alt-Enter adds a line, Tab completes a command or an id, Ctrl-C stops a turn, Ctrl-D leaves.")
	return nil
}
