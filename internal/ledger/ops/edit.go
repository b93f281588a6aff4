package ops

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
)

// overlay gives r each field that is not blank in given.
func overlay(r, given *ledger.Record) {
	given.Tidy()
	for _, f := range ledger.Fields() {
		if value := f.Get(given); len(value) > 0 {
			f.Set(r, value)
		}
	}
}

// refuseBlank refuses an edit that gives nothing but the record's id.
func refuseBlank(edit any) error {
	data, err := json.Marshal(edit)
	if err != nil {
		return err
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal(data, &given); err != nil {
		return err
	}
	delete(given, "id")
	for _, value := range given {
		if strings.Trim(string(value), `[]", `) != "" {
			return nil
		}
	}
	return fault.New(ledger.Invalid, "nothing to change: give a new value for a field").
		WithHint("A blank value changes nothing. To empty a field, name it: --clear goal (clear over MCP).")
}

// clearFields empties the fields that a caller names, as JSON or a flag spells them.
func clearFields(r *ledger.Record, names []string) error {
	flags := map[string]string{
		"criterion": "acceptance_criteria", "criteria": "acceptance_criteria", "met": "criteria_met",
		"label": "labels", "after": "depends_on", "parent": "parent_id", "option": "options", "mission": "mission_id",
	}
	clearable := r.Kind.FieldNames(func(f ledger.Field) bool { return !f.Required && f.Name != "superseded_by" })
	for _, name := range splitAll(names) {
		name = strings.ReplaceAll(strings.ToLower(name), "-", "_")
		if spelled, isFlag := flags[name]; isFlag {
			name = spelled
		} else if at := slices.IndexFunc(clearable, func(field string) bool { return strings.ReplaceAll(field, "_", "") == name }); at >= 0 {
			name = clearable[at] // It was in camelCase.
		}
		if !slices.Contains(clearable, name) {
			return fault.New(ledger.Invalid, "%q cannot be cleared; the fields that can are %s", ledger.Brief(name), ledger.Join(clearable))
		}
		field, _ := r.Kind.Field(name)
		field.Set(r, nil)
	}
	return nil
}

func (w *Write) mayEdit(r *ledger.Record) error {
	if r.State.Open() || !w.byAgent() {
		return nil
	}
	return fault.New(ledger.NeedsPerson, "%s is %s, so only a person can edit it", r.ID, r.State).
		WithHint("Add a comment or a new mission, or ask the user to run `assync mission edit %s`.", r.ID)
}

// Transition moves a mission or a handoff to another state.
type Transition struct {
	ID    string `json:"id"`
	State string `json:"state"`
	Note  string `json:"note,omitempty" jsonschema:"Why"`
}

// Transition applies a legal move that is the actor's to make.
func (s Service) Transition(ctx context.Context, kind ledger.Kind, in Transition) (Written, error) {
	to, err := kind.ParseState(in.State)
	if err != nil {
		return Written{}, err
	}
	return s.change(ctx, kind, in.ID, "transition", func(w *Write, r *ledger.Record) error {
		if to == ledger.Accepted {
			if err := w.refuseCancelled(r.MissionID); err != nil {
				return err
			}
		}
		return w.step(r, to, in.Note)
	})
}

// step moves a record, unless that is a person's call and the actor is an agent.
func (w *Write) step(r *ledger.Record, to ledger.State, note string) error {
	from := r.State
	if err := r.Move(to, note); err != nil || !w.byAgent() {
		return err
	}
	if !from.Open() {
		return fault.New(ledger.NeedsPerson, "only a person can reopen a %s; %s is still %s", r.Kind, r.ID, from).
			WithHint("Create a mission for new work, or ask the user to run `assync mission reopen %s`.", r.ID)
	}
	if action, guarded := r.Kind.Guard(to); guarded {
		return fault.New(ledger.NeedsPerson, "only a person can %s a %s; %s was not changed", action, r.Kind, r.ID).
			WithHint("Ask for it: call assync_authorization_request with the action %s.", action)
	}
	return nil
}

// NewComment is a remark on any record.
type NewComment struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Comment adds a comment. It changes no field, so it expires no request, and an
// agent may add one to a closed record.
func (s Service) Comment(ctx context.Context, in NewComment) (Written, error) {
	text := strings.TrimSpace(in.Text)
	if text == "" {
		return Written{}, fault.New(ledger.Invalid, "the comment is empty")
	}
	at, err := s.atRecord(ctx, in.ID, ledger.Kinds()...)
	if err != nil {
		return Written{}, err
	}
	return s.commit(ctx, at, func(w *Write) (*ledger.Record, error) {
		return w.edit(at.id, "comment", func(r *ledger.Record) error {
			comment := ledger.Comment{ID: ledger.NewID("comment", 8), Author: w.Actor.Name, At: w.Now, Text: text}
			repeats := func(c ledger.Comment) bool {
				return c.Author == comment.Author && c.Text == text && w.Now.Sub(c.At) < retryWindow
			}
			if w.byAgent() && slices.ContainsFunc(r.Comments, repeats) {
				w.notice = "You added this same comment moments ago, so no second one was made."
				return nil
			}
			// Comments are in the order of their times, and a reply must follow what it answers.
			if last := len(r.Comments) - 1; last >= 0 && !comment.At.After(r.Comments[last].At) {
				comment.At = r.Comments[last].At.Add(ledger.Tick)
			}
			r.Comments = append(r.Comments, comment)
			return nil
		})
	})
}
