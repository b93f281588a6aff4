package chat

import (
	"cmp"
	"path/filepath"
	"slices"

	"assync/internal/agent/config"
	"assync/internal/chat/session"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
)

// scopeOf returns what --continue finds a session by: the project's id if one is
// given, else the root of the repository, else the working directory.
func scopeOf(projectID string) string {
	if projectID != "" {
		return projectID
	}
	dir := cmp.Or(paths.WorkingDir(), ".")
	for root := dir; root != filepath.Dir(root); root = filepath.Dir(root) {
		if paths.Exists(filepath.Join(root, ".git")) {
			return root
		}
	}
	return dir
}

// openSession returns a new log, or the one that the flags ask to resume.
func (c *conversation) openSession() (*session.Log, error) {
	var id string
	var err error
	switch {
	case c.options.Resume != "":
		id, err = c.store.Find(c.options.Resume)
	case c.options.Continue:
		id, err = c.store.Latest(c.scope)
	default:
		return c.store.New()
	}
	if err != nil {
		return nil, err
	}
	return c.store.Resume(id)
}

// restoreSettings puts a resumed session's settings in force, except where a flag says otherwise.
func (c *conversation) restoreSettings() error {
	saved, flags := c.log, c.options.Flags
	if !saved.Saved() {
		return nil
	}
	if err := c.stayLocal(); err != nil {
		return err
	}
	// The name of a local model means nothing to a hosted endpoint, nor the other way round.
	if saved.Settings.Model != "" && c.settings.Local == (saved.Place.LocalURL != "") {
		if flags.Model == "" {
			c.settings.Model = saved.Settings.Model
		}
		if flags.Effort == "" {
			c.chosen.Effort = saved.Settings.Effort
		}
	}
	c.chosen.System = saved.Settings.System
	c.chosen.Tools = slices.DeleteFunc(slices.Clone(saved.Settings.Tools), func(name string) bool {
		return !slices.Contains(c.settings.OfferedTools(), name)
	})
	if flags.ProjectID == "" {
		c.chosen.Project = saved.Settings.Project
		if !session.SameScope(c.scope, saved.Place.Scope) {
			// Away from its folder, a session keeps the project that it was started with, or that the server chose.
			c.settings.ProjectID = saved.Place.Scope
			if isFolder := filepath.IsAbs(saved.Place.Scope) || saved.Place.Scope == "."; isFolder {
				c.settings.ProjectID = saved.Project
			}
		}
	}
	c.scope = saved.Place.Scope
	return nil
}

// stayLocal keeps the history of a local session from any other model. Only a
// flag counts as asking, since a variable or a file may be there for other work.
func (c *conversation) stayLocal() error {
	flags, was := c.options.Flags, c.log.Place
	wasLocal := was.LocalURL != ""
	askedToMove := flags.Local != nil && (!*flags.Local || flags.BaseURL != "")
	leavesMachine := (wasLocal || was.Loopback) && !c.settings.OnThisMachine()
	switch {
	case askedToMove:
		return nil
	case wasLocal && flags.BaseURL == "": // Go back to the same server.
		flags.Local, flags.BaseURL = new(true), was.LocalURL
		var err error
		c.settings, err = config.Load(flags)
		return err
	case leavesMachine, wasLocal && !c.settings.Local:
		host := c.settings.Endpoint.URL.Host
		return fault.New(fault.SessionUnavailable, "%s was held with a local model, and would go to %s", c.log.ID, host).
			WithHint("Add --local=false to send its history there, or give the local model's address with --local --base-url.")
	}
	return nil
}
