package agentrun

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/answer"
	"assync/internal/agent/grounding"
	"assync/internal/agent/model"
	"assync/internal/query"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// judge makes an answer of the model's reply, asks once for a better one, or fails the run.
func (r *run) judge(ctx context.Context, text string) error {
	if r.request.Format == nil {
		text = answer.Unwrap(text)
	}
	if text = strings.TrimSpace(termtext.Clean(text)); text == "" {
		return r.repair(noAnswer(), "the reply is empty")
	}
	if r.request.Format != nil {
		return r.judgeFormatted(text)
	}
	reply, err := answer.ParseReply(text, r.teller.Now)
	if reply.OK {
		reply.Queries = r.reading.Draft
	}
	switch {
	case err != nil:
		return r.repair(notGrounded(), err.Error())
	case len(reply.Queries) > 0:
		err = r.tell(ctx, reply.Queries)
		if mistake, ok := errors.AsType[answer.Mistake](err); ok {
			return r.repair(notGrounded(), string(mistake))
		}
		return err
	case reply.Writing == "":
		return r.repair(noAnswer(), "the reply holds neither a query nor writing, and there is no draft")
	}
	return r.judgeWriting(ctx, reply)
}

// tell makes the answer of some queries.
func (r *run) tell(ctx context.Context, queries []query.Query) error {
	if r.settings.NoPrefetch {
		r.server.ChooseProject(ctx, r.request.Question)
	}
	told, err := r.teller.Tell(ctx, queries)
	if err != nil {
		return err
	}
	r.result.Answer = strings.TrimSuffix(told.Sheet.String(), "\n")
	r.result.Sheet, r.result.Facts, r.result.NotVerified, r.result.Checked = &told.Sheet, told.Facts, told.NotVerified, true
	for _, fact := range told.Facts {
		err = r.emit(Answered{fact.Query}) // After an error, the observer hears no more.
	}
	return err
}

// judgeWriting prints the model's own words, if they may be printed and pass the check.
func (r *run) judgeWriting(ctx context.Context, reply answer.Reply) error {
	words, notVerified := answer.MarkNotVerified(reply.Writing)
	switch {
	case r.settings.Facts && notVerified:
		return r.tell(ctx, []query.Query{{Verb: query.Unknown}})
	case r.settings.Facts:
		return r.repair(notGrounded(), "writing is not shown to this user; reply with a query")
	case reply.Unmarked && !r.settings.NoVerify && r.result.Repairs == 0:
		return r.repair(notGrounded(), "the reply is no query; give a query, or the word write on a line of its own and then your text")
	}
	if problems := r.check(func(ev grounding.Evidence) []string { return grounding.Check(words, ev) }); len(problems) > 0 {
		return r.repair(notGrounded(), problems...)
	}
	r.result.Answer, r.result.Words, r.result.NotVerified = words, words, notVerified
	return nil
}

// judgeFormatted holds a reply to the caller's own format.
func (r *run) judgeFormatted(text string) error {
	mismatch := fault.New(fault.SchemaMismatch, "the answer does not match the schema").WithHint("Simplify the schema, or try another --model.")
	if answer.IsToolCall(text) && strings.Contains(text, "assync_") {
		return r.repair(mismatch, answer.ErrToolCall.Error())
	}
	text, notVerified := answer.MarkNotVerified(text)
	if !notVerified {
		conformed, err := r.request.Format.Conform(text)
		if err != nil {
			return r.repair(mismatch, err.Error())
		}
		text, notVerified = answer.MarkNotVerified(conformed)
	}
	problems := r.check(func(ev grounding.Evidence) []string {
		if notVerified {
			return grounding.Check(text, ev)
		}
		return grounding.CheckJSON(gjson.Parse(text), ev)
	})
	if len(problems) > 0 {
		return r.repair(notGrounded(), problems...)
	}
	r.result.Answer, r.result.NotVerified = text, notVerified
	return nil
}

// check holds the model's own text to all that it was given.
func (r *run) check(check func(grounding.Evidence) []string) []string {
	if r.settings.NoVerify {
		return nil
	}
	r.result.Checked = true
	given := *r.evidence()
	given.Texts = slices.Concat(given.Texts, r.teller.Context, []string{r.today(), r.settings.ProjectID, r.settings.SystemPrompt})
	return check(grounding.Evidence{Set: &given, Question: r.request.Question})
}

func noAnswer() *fault.Error {
	return fault.New(fault.ModelEmpty, "the model gave no answer").WithHint("Ask again, or try another --model or a higher --effort.")
}

func notGrounded() *fault.Error {
	return fault.New(fault.NotGrounded, "the answer says what the ledger does not").
		WithHint("Ask again, or try another --model. --no-verify prints the model's words unchecked.")
}

// repair gives the model its one chance to mend problems, or else returns failure with them.
func (r *run) repair(failure *fault.Error, problems ...string) error {
	list := "\n- " + strings.Join(problems, "\n- ")
	if r.result.Repairs > 0 {
		failure.Message += ", even after a repair turn:" + list
		return failure
	}
	r.result.Repairs++
	r.input = append(r.input, model.Item{Kind: model.User, Text: "An automatic check rejected that reply, and nobody saw it:" + list +
		"\nReply again in full, with that mended, and without mention of this check.\n" + questionMark + r.request.Question})
	return r.emit(Repairing{problems})
}
