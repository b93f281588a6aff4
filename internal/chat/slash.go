package chat

import (
	"fmt"
	"strings"

	"assync/internal/chat/console"
	"assync/internal/chat/session"
	"assync/internal/shared/termtext"
)

// slashCommand is a command that the user can type in a chat.
type slashCommand struct {
	name, argument, help string
	run                  func(argument string) error
}

func (c *conversation) commands() []slashCommand {
	return []slashCommand{
		{"/status", "", "sum up the project, with no model", c.showStatus},
		{"/project", "[ID]", "show or change the project", c.setting(c.setProject)},
		{"/model", "[NAME]", "show or change the model", c.setting(c.setModel)},
		{"/effort", "[LEVEL]", "show or change the reasoning effort", c.setting(c.setEffort)},
		{"/system", "[TEXT]", "show or replace the instructions", c.setting(c.setSystem)},
		{"/tools", "[NAME...]", "show or narrow the read tools", c.setting(c.setTools)},
		{"/image", "PATH", "attach an image to the next message", c.attachImages},
		{"/file", "PATH", "attach a text file to the next message", c.attachFiles},
		{"/new", "", "start a new session", c.startOver},
		{"/clear", "", "clear the screen and start a new session", c.clear},
		{"/usage", "", "count this session's tokens", c.showUsage},
		{"/export", "[PATH]", "save this session as Markdown", c.export},
		{"/help", "", "show this list", c.showHelp},
		{"/exit", "", "leave", func(string) error { return console.ErrEnded }},
	}
}

// command runs a line that starts with a slash command.
func (c *conversation) command(line string) error {
	word := strings.Fields(line)[0]
	name, argument := strings.ToLower(word), strings.TrimSpace(line[len(word):])
	if name == "/quit" {
		name = "/exit"
	}
	var names []string
	for _, command := range c.commands() {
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

func (c *conversation) startOver(string) error {
	fresh, err := c.store.New()
	if err != nil {
		return err
	}
	c.sayHowToResume()
	c.log.Close()
	fresh.Keys = c.Keys
	c.log, c.historyBudget, c.next = fresh, 0, session.Message{}
	c.say("This is a new session, with the same settings.")
	return nil
}

func (c *conversation) clear(argument string) error {
	c.console.Clear()
	return c.startOver(argument)
}

func (c *conversation) showUsage(string) error {
	used := c.log.Usage
	c.say(fmt.Sprintf("%s, %s: %d input tokens (%d cached), %d output tokens",
		termtext.Count(c.log.Turns, "turn"), termtext.Count(c.log.Requests, "request"),
		used.InputTokens, used.CachedTokens, used.OutputTokens))
	return nil
}

func (c *conversation) showHelp(string) error {
	var help strings.Builder
	for _, command := range c.commands() {
		fmt.Fprintf(&help, "%-17s %s\n", command.name+" "+command.argument, command.help)
	}
	c.say(help.String() + "\nThe argument `default` undoes /project, /effort, /system or /tools.\n" +
		"Alt-Enter adds a line, Tab completes a command or an id, Ctrl-C stops a turn, Ctrl-D leaves.")
	return nil
}
