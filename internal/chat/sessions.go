package chat

import (
	"path/filepath"
	"slices"
	"strconv"

	"assync/internal/chat/session"
	"assync/internal/query/layout"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

type sessionsCmd struct {
	List   sessionsListCmd   `cmd:"" default:"1" help:"List sessions, the latest first."`
	Show   sessionsShowCmd   `cmd:"" help:"Print a session as Markdown."`
	Delete sessionsDeleteCmd `cmd:"" help:"Delete sessions, and attachments that only they have."`
}

type sessionsListCmd struct{}

func (sessionsListCmd) Run(e *env, store session.Store) error {
	entries, err := store.List()
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		e.Note("There are no sessions yet. Start one with: assync chat")
		return nil
	}
	var sheet layout.Sheet
	sheet.Row("ID", "UPDATED", "TURNS", "PROJECT", "FIRST MESSAGE")
	for _, entry := range entries {
		state, err := store.Read(entry.ID)
		if err != nil {
			sheet.Row(entry.ID, layout.Time(entry.Updated), "", "", "("+fault.From(err).Message+")")
			continue
		}
		var first string
		if len(state.Exchanges) > 0 {
			first = termtext.Shorten(termtext.Line(secret.Hide(state.Exchanges[0].Message.Text)), 60)
		}
		sheet.Row(entry.ID, layout.Time(entry.Updated), strconv.Itoa(state.Turns), filepath.Base(state.Place.Scope), first)
	}
	return e.Printf(e.ctx, "%s", sheet.String())
}

type sessionsShowCmd struct {
	ID string `arg:"" help:"The session's id, or its start."`
}

func (s sessionsShowCmd) Run(e *env, store session.Store) error {
	id, err := store.Find(s.ID)
	if err != nil {
		return err
	}
	transcript, err := store.Transcript(id)
	if err != nil {
		return err
	}
	return e.Printf(e.ctx, "%s", transcript)
}

type sessionsDeleteCmd struct {
	IDs []string `arg:"" optional:"" name:"id" help:"Each session's id, or its start."`
	All bool     `help:"Delete every session, of every project."`
}

// Run goes on past a session that is in use, so that as little as possible is left.
func (s sessionsDeleteCmd) Run(e *env, store session.Store) error {
	if s.All == (len(s.IDs) > 0) {
		return usage("name the sessions to delete, or else give --all").WithHint("List them with: assync chat sessions")
	}
	ids, err := s.choose(store)
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		e.Note("There are no sessions.")
	}
	var failure error
	for _, id := range ids {
		if err := store.Delete(id); err != nil {
			fault.Report(e.Err, failure) // The caller reports only the last one.
			failure = err
		} else if err := e.Printf(e.ctx, "Deleted %s\n", termtext.Line(id)); err != nil {
			return err
		}
	}
	return failure
}

// choose returns the whole ids. If one is mistyped, nothing is deleted.
func (s sessionsDeleteCmd) choose(store session.Store) (ids []string, err error) {
	if s.All {
		entries, err := store.List()
		for _, entry := range entries {
			ids = append(ids, entry.ID)
		}
		return ids, err
	}
	for _, given := range s.IDs {
		id, err := store.Find(given)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
