package agentrun

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"assync/internal/agent/answer"
	"assync/internal/agent/grounding"
	"assync/internal/agent/model"
)

var (
	//go:embed prompts/instructions.txt
	defaultInstructions string
	//go:embed prompts/format.txt
	replyFormat string
	//go:embed prompts/schema_format.txt
	schemaFormat string
	//go:embed prompts/examples.txt
	exampleText string
)

// questionMark introduces the question, which is the last thing in a message.
const questionMark = "Question: "

// exampleDay is fixed, so that the examples stay in the cache.
const exampleDay = "Today is Tuesday 2024-04-16."

// modelRequest puts what changes least first, so that a prefix cache hits, and the
// question last, so that a server which drops old messages keeps it.
func (r *run) modelRequest() model.Request {
	request := model.Request{
		Model:      r.settings.Model,
		Effort:     r.settings.Effort,
		Input:      slices.Concat(r.examples(), slices.Concat(r.history...), r.input),
		NeedsTools: r.settings.NoPrefetch,
	}
	format := schemaFormat
	if r.request.Format == nil {
		format, request.Schema = replyFormat, answer.Schema(r.tools, r.teachesByExample())
	}
	request.Instructions = strings.TrimSpace(cmp.Or(r.settings.SystemPrompt, defaultInstructions)) + "\n\n" + format
	for _, t := range r.tools {
		request.Tools = append(request.Tools, model.Tool{Name: t.Name, Description: t.Description, Schema: t.InputSchema})
	}
	if r.request.Stream {
		request.Draft = r.draft
	}
	return request
}

func (r *run) draft(partial string) error {
	words := answer.Draft(partial)
	if r.settings.Facts || words == r.drafted {
		return nil
	}
	r.drafted = words
	return r.emit(Draft{words})
}

// teachesByExample reports whether the model is likely to be small, and has only to
// choose facts. It learns that from examples far better than from a description.
func (r *run) teachesByExample() bool {
	return r.agent.model.Local() && r.request.Format == nil && r.settings.SystemPrompt == ""
}

// examples are made-up earlier turns.
func (r *run) examples() []model.Item {
	if !r.teachesByExample() {
		return nil
	}
	var turns []model.Item
	for example := range strings.SplitSeq(strings.TrimSpace(exampleText), "\n\n") {
		lines := strings.Split(example, "\n")
		records, question, reply := lines[:len(lines)-2], lines[len(lines)-2], lines[len(lines)-1]
		message := ledgerBlock(answer.Briefing{Particular: strings.Join(records, "\n")}) + asking(exampleDay, question)
		turns = append(turns, model.Item{Kind: model.User, Text: message}, model.Item{Kind: model.Assistant, Text: reply})
	}
	return turns
}

// message is the user's message as the model sees it.
func (r *run) message(briefing answer.Briefing) model.Item {
	var text strings.Builder
	text.WriteString(ledgerBlock(briefing))
	for _, attached := range r.request.Attached {
		text.WriteString(attached + "\n\n")
	}
	if r.request.Format != nil {
		text.WriteString(r.request.Format.Describe() + "\n\n")
	}
	if r.settings.ProjectID != "" && r.settings.NoPrefetch {
		text.WriteString("The project is " + r.settings.ProjectID + " unless the question names another.\n")
	}
	text.WriteString(asking(r.today(), r.request.Question))
	return model.Item{Kind: model.User, Text: text.String(), Images: r.request.Images}
}

// asking ends a message. Only a question in another language gets a reminder about
// language, since a small model that is always reminded drifts out of English.
func asking(today, question string) string {
	if grounding.IsForeign(question) {
		today += " Add one short sentence of words, in the language of the question."
	}
	return today + "\n" + questionMark + question
}

func (r *run) today() string { return r.teller.Now.Format("Today is Monday 2006-01-02.") }

// ledgerBlock marks ledger text as data. That text cannot end the block itself.
func ledgerBlock(briefing answer.Briefing) string {
	text := briefing.General + briefing.Particular
	if briefing.General != "" && briefing.Particular != "" {
		text = briefing.General + "\n\nClosest to the question:\n" + briefing.Particular
	}
	if text == "" {
		return ""
	}
	return "<ledger>\n" + strings.ReplaceAll(strings.TrimSpace(text), "</", "< /") + "\n</ledger>\n"
}
