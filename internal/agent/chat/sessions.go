package chat

import (
	"fmt"
	"path/filepath"
	"strconv"

	"assync/internal/agent/chat/session"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtable"
	"assync/internal/shared/termtext"
)

type sessionsCmd struct {
	List   sessionsListCmd   `cmd:"" default:"1" help:"List sessions, the latest first."`
	Show   sessionsShowCmd   `cmd:"" help:"Print a session as Markdown."`
	Delete sessionsDeleteCmd `cmd:"" help:"Delete sessions, and attachments that only they have."`
}

type sessionsListCmd struct{}

func (sessionsListCmd) Run(e *env) error {
	store, err := session.NewStore(e.settings.MediaStore)
	if err != nil {
		return err
	}
	entries, err := store.List()
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		fmt.Fprintln(e.stderr, "There are no sessions yet. Start one with: assync chat")
		return nil
	}
	rows := [][]string{{"ID", "UPDATED", "TURNS", "PROJECT", "FIRST MESSAGE"}}
	for _, entry := range entries {
		state, err := store.Summarize(entry.ID)
		if err != nil {
			state.Title = "(" + fault.From(err).Message + ")"
		}
		rows = append(rows, []string{
			termtext.Line(entry.ID), entry.Updated.Format("2006-01-02 15:04"), strconv.Itoa(state.Turns),
			termtext.Line(filepath.Base(state.Place.Scope)), termtext.Shorten(termtext.Line(secret.Hide(state.Title)), 60),
		})
	}
	return e.printf("%s", termtable.Align(rows))
}

type sessionsShowCmd struct {
	ID string `arg:"" help:"The session's id, or its start."`
}

func (s sessionsShowCmd) Run(e *env) error {
	return e.withSession(s.ID, func(store session.Store, id string) error {
		transcript, err := store.Transcript(id)
		if err != nil {
			return err
		}
		return e.printf("%s", transcript)
	})
}

type sessionsDeleteCmd struct {
	IDs []string `arg:"" name:"id" help:"Each session's id, or its start."`
}

func (s sessionsDeleteCmd) Run(e *env) error {
	for _, given := range s.IDs {
		err := e.withSession(given, func(store session.Store, id string) error {
			if err := store.Delete(id); err != nil {
				return err
			}
			return e.printf("Deleted %s\n", termtext.Line(id))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *env) withSession(given string, use func(store session.Store, id string) error) error {
	store, err := session.NewStore(e.settings.MediaStore)
	if err != nil {
		return err
	}
	id, err := store.Find(given)
	if err != nil {
		return err
	}
	return use(store, id)
}
