package agentrun

import (
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/agent/grounding"
	"assync/internal/agent/model"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// NotVerified begins an answer that says that the ledger does not tell.
const NotVerified = "NOT_VERIFIED"

// judge accepts an answer, asks once for a better one, or fails the run.
func (r *run) judge(reply model.Reply) error {
	// Clean first: the check must see the text that is printed.
	answer := strings.TrimSpace(termtext.Clean(reply.Text))
	if answer == "" {
		return fault.New(fault.ModelEmpty, "the model gave no answer").WithHint("Ask again, or try another --model or a higher --effort.")
	}
	answer, notVerified := markNotVerified(answer)
	if r.request.Format != nil && !notVerified {
		var err error
		if answer, err = r.request.Format.Conform(answer); err != nil {
			return r.repair([]string{err.Error()},
				fault.New(fault.SchemaMismatch, "the answer does not match the schema").WithHint("Simplify the schema, or try another --model."))
		}
		answer, notVerified = markNotVerified(answer)
	}
	if problems := r.check(answer); len(problems) > 0 {
		return r.repair(problems,
			fault.New(fault.NotGrounded, "the answer says what the ledger does not").WithHint("Ask again, or try another --model. --no-verify prints answers unchecked."))
	}
	r.result.Answer, r.result.NotVerified = answer, notVerified
	r.result.Turn = append(r.kept, reply.Items...) //nolint:gocritic // the run is over, and hands its slice on
	return nil
}

// markNotVerified undoes the Markdown that models put around the marker, so
// that a script can test how the answer begins.
func markNotVerified(answer string) (string, bool) {
	const dressing = "*_`\"# "
	rest, found := strings.CutPrefix(strings.TrimLeft(answer, dressing), NotVerified)
	if !found || strings.HasPrefix(answer, NotVerified+":") {
		return answer, found
	}
	rest = strings.TrimLeft(rest, "*_`:")
	return strings.TrimSpace(NotVerified + ": " + strings.TrimSpace(rest)), true
}

func (r *run) check(answer string) []string {
	if r.settings.NoVerify {
		return nil
	}
	if !r.result.Checked {
		r.recall()
	}
	r.result.Checked = true
	if value := gjson.Parse(answer); r.request.Format != nil && value.Type == gjson.String {
		answer = value.Str // in its quotes it would pass for a quotation, which asserts nothing
	}
	asked := strings.Join(append([]string{r.request.Question, r.settings.ProjectID}, r.request.Attached...), "\n")
	var problems []string
	for _, finding := range grounding.Check(answer, asked, &r.evidence) {
		problems = append(problems, finding.String())
	}
	return problems
}

// recall lets the answer repeat the ids of earlier answers.
func (r *run) recall() {
	for _, turn := range r.history {
		for i := len(turn) - 1; i >= 0 && turn[i].Kind == model.Assistant; i-- {
			r.evidence.Recall(turn[i].Text)
		}
	}
}

// repair gives the model its one chance to mend problems, or else returns failure with them.
func (r *run) repair(problems []string, failure *fault.Error) error {
	list := "\n- " + strings.Join(problems, "\n- ")
	if r.result.Repairs > 0 {
		failure.Message += ", even after a repair turn:" + list
		return failure
	}
	r.result.Repairs++
	r.input = append(r.input, model.Item{Kind: model.User, Text: "An automatic check rejected that answer, and nobody saw it:" + list +
		"\nAnswer the question again in full, from the tool results alone, without mention of this check. " +
		"If they do not tell, begin with " + NotVerified + ":"})
	return r.emit(Repairing{problems})
}
