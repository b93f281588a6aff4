package agentrun

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"assync/internal/agent/answer"
	"assync/internal/agent/model"
	"assync/internal/query"
)

var (
	//go:embed prompts/instructions.txt
	defaultInstructions string
	//go:embed prompts/format.txt
	replyFormat string
	//go:embed prompts/schema_format.txt
	schemaFormat string
)

const (
	toolInstructions = "Call a tool only if you must read more before you can reply."
	// questionMark introduces the question, which is the last thing in a message.
	questionMark = "Question: "
)

// modelRequest puts what changes least first, so that a prefix cache hits, and the
// question last, so that a server which drops old messages keeps it.
func (r *run) modelRequest() model.Request {
	request := model.Request{
		Model:            r.settings.Model,
		Effort:           r.settings.Effort,
		Instructions:     strings.TrimSpace(cmp.Or(r.settings.SystemPrompt, defaultInstructions)) + "\n\n",
		ToolInstructions: toolInstructions,
		Input:            slices.Concat(slices.Concat(r.history...), r.input),
		NeedsTools:       r.settings.NoPrefetch,
		Usable: func(thinking string) bool {
			reply, err := answer.ParseReply(answer.Unwrap(thinking), r.teller.Now)
			return err == nil && reply.Writing == "" && r.request.Format == nil
		},
	}
	for _, t := range r.server.Tools {
		request.Tools = append(request.Tools, model.Tool{Name: t.Name, Description: t.Description, Schema: t.InputSchema})
	}
	if r.request.Stream {
		request.Draft = r.showDraft
	}
	switch {
	case r.request.Format != nil:
		request.Instructions += schemaFormat
	case r.agent.model.Local():
		r.fitToLocal(&request)
	default:
		request.Instructions += language()
	}
	return request
}

// language describes the replies, from the tables that the parser itself reads.
func language() string {
	var states []string
	for _, kind := range query.Kinds() {
		states = append(states, "a "+string(kind)+" is "+query.Join(kind.States(), "or"))
	}
	return strings.NewReplacer(
		"{parts}", strings.Join(query.StatusFields(), " "), "{fields}", strings.Join(answer.ShowFields(), " "),
		"{orders}", strings.Join(query.Orders(), " "), "{filters}", strings.Join(query.Filters(), "\n"), "{states}", strings.Join(states, "; "),
	).Replace(replyFormat)
}

// showDraft passes on writing as it streams. Queries never show.
func (r *run) showDraft(partial string) error {
	words, isMarked := answer.Writing(partial)
	if !isMarked || r.settings.Facts || words == r.drafted {
		return nil
	}
	r.drafted = words
	return r.emit(Draft{words})
}

// message is the user's message as the model sees it, after what was read from the ledger.
func (r *run) message(ledgerText string) model.Item {
	var text strings.Builder
	text.WriteString(ledgerBlock(ledgerText))
	for _, attached := range r.request.Attached {
		text.WriteString(attached + "\n\n")
	}
	if r.request.Format != nil {
		text.WriteString(r.request.Format.Describe() + "\n\n")
	}
	if r.settings.ProjectID != "" && r.settings.NoPrefetch {
		text.WriteString("The project is " + r.settings.ProjectID + " unless the question names another.\n")
	}
	if !r.isSmall() {
		text.WriteString(r.today() + "\n")
	}
	for _, q := range r.reading.Draft {
		text.WriteString("Draft: " + q.String() + "\n")
	}
	text.WriteString(questionMark + r.request.Question)
	return model.Item{Kind: model.User, Text: text.String(), Images: r.request.Images}
}

func (r *run) today() string { return r.teller.Now.Format("Today is Monday 2006-01-02.") }

// ledgerBlock marks ledger text as data. That text cannot end the block itself.
func ledgerBlock(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return "<ledger>\n" + strings.ReplaceAll(text, "</", "< /") + "\n</ledger>\n"
}
