package chat

import (
	"cmp"
	"slices"
	"strings"

	"assync/internal/agent/config"
	"assync/internal/agent/model"
	"assync/internal/chat/session"
)

// defaultArgument undoes a choice, as in /effort default.
const defaultArgument = "default"

// settingsWith is the configuration with a session's own choices laid over it.
func (c *conversation) settingsWith(chosen session.Settings) config.Settings {
	settings := c.settings
	settings.Model, settings.Effort = chosen.Model, chosen.Effort
	settings.SystemPrompt = cmp.Or(chosen.System, settings.SystemPrompt)
	settings.ProjectID = cmp.Or(chosen.Project, settings.ProjectID)
	if len(chosen.Tools) > 0 {
		settings.Tools = chosen.Tools
	}
	return settings
}

// choose saves a session's choices, and then puts them in force.
func (c *conversation) choose(chosen session.Settings) error {
	place := session.Place{Scope: c.scope, Loopback: c.settings.OnThisMachine()}
	if c.settings.Local {
		place.LocalURL = c.address()
	}
	if err := c.log.Configure(place, chosen); err != nil {
		return err
	}
	c.chosen, c.agent.Settings = chosen, c.settingsWith(chosen)
	return nil
}

// setting makes the command that shows a setting, or changes it to the argument. edit is
// given a copy of the choices, and returns how the setting then reads.
func (c *conversation) setting(edit func(chosen *session.Settings, argument string) (string, error)) func(string) error {
	return func(argument string) error {
		chosen := c.chosen
		shown, err := edit(&chosen, argument)
		if err == nil && argument != "" {
			err = c.choose(chosen)
		}
		if err == nil {
			c.say(shown)
		}
		return err
	}
}

func (c *conversation) setModel(chosen *session.Settings, name string) (string, error) {
	err := c.checkModel(name)
	if err == nil && name != "" {
		chosen.Model, c.historyBudget = name, 0
	}
	return "Model: " + chosen.Model, err
}

func (c *conversation) setEffort(chosen *session.Settings, argument string) (string, error) {
	switch level := strings.ToLower(argument); {
	case level == defaultArgument:
		chosen.Effort = c.settings.Effort
	case slices.Contains(model.Efforts(), level):
		chosen.Effort = level
	case level != "":
		return "", usage("there is no effort %q", argument).WithHint("Choose from %s or default.", strings.Join(model.Efforts(), ", "))
	}
	return "Effort: " + cmp.Or(chosen.Effort, "the lowest that the model takes"), nil
}

func (c *conversation) setSystem(chosen *session.Settings, text string) (string, error) {
	if chosen.System = cmp.Or(text, chosen.System); strings.EqualFold(text, defaultArgument) {
		chosen.System = ""
	}
	return "Instructions: " + cmp.Or(c.settingsWith(*chosen).SystemPrompt, "Assync's own"), nil
}

func (c *conversation) setTools(chosen *session.Settings, argument string) (string, error) {
	allowed := c.settings.OfferedTools()
	if argument != "" {
		chosen.Tools = nil
	}
	for word := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(argument), ",", " ")) {
		if name := "assync_" + strings.TrimPrefix(word, "assync_"); slices.Contains(allowed, name) {
			chosen.Tools = append(chosen.Tools, name)
		} else if word != defaultArgument && word != "all" {
			return "", usage("/tools only narrows the read tools, and %q is not one of them", word).
				WithHint("Choose from %s, or default.", strings.Join(allowed, ", "))
		}
	}
	settings := c.settingsWith(*chosen)
	return "Tools: " + strings.Join(settings.OfferedTools(), ", "), nil
}

// setProject changes to a project only once the server has confirmed it.
func (c *conversation) setProject(chosen *session.Settings, argument string) (string, error) {
	switch name := strings.ToLower(argument); {
	case name == defaultArgument:
		chosen.Project = ""
	case strings.HasPrefix(name, "project_"):
		chosen.Project = argument
	case name != "":
		chosen.Project = "project_" + name
	}
	c.agent.Settings = c.settingsWith(*chosen)
	brief, err := c.brief()
	c.agent.Settings = c.settingsWith(c.chosen)
	return "Project: " + cmp.Or(brief.Status.ProjectID, "the one that the server chooses"), err
}
