package chat

import (
	"cmp"
	"path/filepath"
	"slices"

	"assync/internal/agent/chat/session"
	"assync/internal/agent/config"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
)

// scope names the project whose sessions --continue chooses from.
func scope(projectID string) string {
	if projectID != "" {
		return projectID
	}
	dir := cmp.Or(paths.WorkingDir(), ".")
	for root := dir; root != filepath.Dir(root); root = filepath.Dir(root) {
		if exists(filepath.Join(root, ".git")) {
			return root
		}
	}
	return dir
}

// adopt puts a resumed session's settings in force, except where a flag says otherwise.
func (e *env) adopt(c *conversation) error {
	saved, flags := c.log.State, e.options.Flags
	if err := e.stayLocal(c.log); err != nil {
		return err
	}
	// The name of a local model means nothing to a hosted endpoint, nor the other way round.
	if saved.Settings.Model != "" && e.settings.Local == (saved.Place.LocalURL != "") {
		if flags.Model == "" {
			e.settings.Model = saved.Settings.Model
		}
		if flags.Effort == "" {
			e.settings.Effort = saved.Settings.Effort
		}
	}
	c.chosen.System = saved.Settings.System
	c.chosen.Tools = slices.DeleteFunc(slices.Clone(saved.Settings.Tools), func(name string) bool {
		return !slices.Contains(e.settings.OfferedTools(), name)
	})
	if flags.ProjectID == "" && c.scope != saved.Place.Scope {
		e.settings.ProjectID = saved.Project
		if !filepath.IsAbs(saved.Place.Scope) && saved.Place.Scope != "." {
			e.settings.ProjectID = saved.Place.Scope
		}
	}
	c.scope = saved.Place.Scope
	return nil
}

// stayLocal keeps the history of a local session from any other model. Only a
// flag counts as asking, since a variable or a file may be there for other work.
func (e *env) stayLocal(log *session.Log) error {
	flags, was := e.options.Flags, log.Place
	switch {
	case flags.Local != nil && (!*flags.Local || flags.BaseURL != ""):
		return nil
	case was.LocalURL != "" && flags.BaseURL == "":
		flags.Local, flags.BaseURL = new(true), was.LocalURL
		var err error
		e.settings, err = config.Load(flags)
		return err
	case was.LocalURL != "" && !e.settings.Local, (was.LocalURL != "" || was.Loopback) && !e.settings.OnThisMachine():
		return fault.New(fault.SessionUnavailable, "%s was held with a local model, and would go to %s", log.ID, e.settings.Endpoint.URL.Host).
			WithHint("Add --local=false to send its history there, or give the local model's address with --local --base-url.")
	}
	return nil
}
