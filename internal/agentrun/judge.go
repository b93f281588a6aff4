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
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// judge makes an answer of the model's reply, asks once for a better one, or fails the run.
func (r *run) judge(ctx context.Context, text string) error {
	if text = strings.TrimSpace(termtext.Clean(text)); text == "" {
		return noAnswer()
	}
	if r.request.Format != nil {
		return r.judgeFormatted(text)
	}
	reply, err := answer.Parse(text)
	if err != nil {
		return r.repair(notGrounded(), err.Error())
	}
	// JSON can hide a control character behind an escape, and the check must see what is printed.
	words, notVerified := answer.MarkNotVerified(strings.TrimSpace(termtext.Clean(reply.Words)))
	switch {
	case len(reply.Facts) > 0:
		return r.judgeFacts(ctx, reply.Facts, words)
	case r.settings.Facts && notVerified:
		return r.judgeFacts(ctx, []answer.Fact{{Op: answer.Unknown}}, "")
	case r.settings.Facts:
		return r.repair(notGrounded(), "the reply has no facts, and its words are not shown")
	case words == "":
		return r.repair(noAnswer(), "the reply has neither facts nor words")
	}
	if problems := r.checkAlone(func(ev grounding.Evidence) []string { return grounding.Check(words, ev) }); len(problems) > 0 {
		return r.repair(notGrounded(), problems...)
	}
	r.result.Answer, r.result.Words, r.result.NotVerified = words, words, notVerified
	return nil
}

// judgeFacts prints the facts, and above them the words if the facts bear them out.
func (r *run) judgeFacts(ctx context.Context, facts []answer.Fact, words string) error {
	sheet, err := r.teller.Tell(ctx, facts)
	if unresolved, ok := errors.AsType[*answer.Unresolved](err); ok {
		return r.repair(notGrounded(), unresolved.Problems...)
	}
	if err != nil {
		return err
	}
	r.result.Checked = !r.settings.NoVerify || r.settings.Facts
	checksWords := !r.settings.NoVerify && !r.settings.Facts
	words = strings.TrimSpace(strings.TrimPrefix(words, answer.NotVerified+":"))
	if words != "" && checksWords {
		ev := sheet.Evidence(r.request.Question)
		ev.Facts.People = r.evidence.People
		r.result.Withheld = grounding.Check(words, ev)
	}
	if r.settings.Facts || len(r.result.Withheld) > 0 {
		words = ""
	}
	parts := []string{words, sheet.Text}
	if sheet.NotVerified {
		slices.Reverse(parts)
	}
	r.result.Answer = strings.Trim(strings.Join(parts, "\n\n"), "\n")
	r.result.Words, r.result.Sheet, r.result.Facts, r.result.NotVerified = words, sheet.Text, sheet.Facts, sheet.NotVerified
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
	problems := r.checkAlone(func(ev grounding.Evidence) []string {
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

// checkAlone checks text that has no facts below it, against all that the model was given.
func (r *run) checkAlone(check func(grounding.Evidence) []string) []string {
	if r.settings.NoVerify {
		return nil
	}
	r.result.Checked = true
	given := r.evidence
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
