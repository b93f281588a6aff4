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

// restoreSettings puts a resumed session's settings in force, except where a flag says otherwise.
func (e *env) restoreSettings(c *conversation) error {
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
			c.chosen.Effort = saved.Settings.Effort
		}
	}
	c.chosen.System = saved.Settings.System
	c.chosen.Tools = slices.DeleteFunc(slices.Clone(saved.Settings.Tools), func(name string) bool {
		return !slices.Contains(e.settings.OfferedTools(), name)
	})
	if flags.ProjectID == "" {
		c.chosen.Project = saved.Settings.Project
		if !session.SameScope(c.scope, saved.Place.Scope) {
			e.settings.ProjectID = projectOf(saved)
		}
	}
	c.scope = saved.Place.Scope
	return nil
}

// projectOf is the project that a session was started with, or else the one
// that the server chose for its folder.
func projectOf(saved session.State) string {
	if isFolder := filepath.IsAbs(saved.Place.Scope) || saved.Place.Scope == "."; isFolder {
		return saved.Project
	}
	return saved.Place.Scope
}

// stayLocal keeps the history of a local session from any other model. Only a
// flag counts as asking, since a variable or a file may be there for other work.
func (e *env) stayLocal(log *session.Log) error {
	flags, was := e.options.Flags, log.Place
	wasLocal := was.LocalURL != ""
	askedToMove := flags.Local != nil && (!*flags.Local || flags.BaseURL != "")
	leavesMachine := (wasLocal || was.Loopback) && !e.settings.OnThisMachine()
	switch {
	case askedToMove:
		return nil
	case wasLocal && flags.BaseURL == "": // Go back to the same server.
		flags.Local, flags.BaseURL = new(true), was.LocalURL
		var err error
		e.settings, err = config.Load(flags)
		return err
	case leavesMachine, wasLocal && !e.settings.Local:
		return fault.New(fault.SessionUnavailable, "%s was held with a local model, and would go to %s", log.ID, e.settings.Endpoint.URL.Host).
			WithHint("Add --local=false to send its history there, or give the local model's address with --local --base-url.")
	}
	return nil
}
