package model

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// dialect is what one model at one endpoint accepts. The zero value is that of a
// gateway which follows OpenAI. It starts from what the address tells, and learns
// from refusals.
type dialect struct {
	chat           bool // Chat Completions rather than Responses
	local          bool // see localDialect
	thinkingSwitch bool // it thinks unless a field of its own says not to
	listsAll       bool // it serves no model under a name that its list lacks
	listsByAPIKey  bool // its list takes Anthropic's headers, and no bearer key

	noSchema         bool
	noTools          bool
	noSystem         bool // the instructions go in the first message
	noReasoning      bool // reasoning is neither asked for nor sent back
	noEffort         bool // no effort is sent but the user's own
	noTuning         bool // no temperature, token limit or template switch
	noTemplateSwitch bool
	noStreamUsage    bool
	noPhase          bool
}

// dialect is the one table of what differs between vendors.
func (e Endpoint) dialect() dialect {
	const ollamaPort, lmStudioPort = "11434", "1234"
	if port := e.URL.Port(); e.Key == "" || IsLoopback(e.URL) && (port == ollamaPort || port == lmStudioPort) {
		d := localDialect()
		d.listsAll = port == ollamaPort
		return d
	}
	switch e.URL.Hostname() {
	case "api.openai.com":
		return dialect{listsAll: true}
	case "api.anthropic.com":
		return dialect{chat: true, listsByAPIKey: true}
	case "api.deepseek.com":
		return dialect{chat: true, thinkingSwitch: true}
	case "generativelanguage.googleapis.com", "api.mistral.ai", "api.groq.com", "api.cerebras.ai", "ollama.com",
		"api.together.ai", "api.together.xyz":
		return dialect{chat: true}
	}
	return dialect{}
}

// fit leaves out of a request what the endpoint does not take, and completes its instructions.
func (d dialect) fit(request Request) Request {
	// The schema would displace the tools, and some servers refuse earlier calls of tools that they are not given.
	hasCalls := slices.ContainsFunc(request.Input, func(item Item) bool { return item.Kind == Call })
	if hasCalls || !d.takesSchema(request) {
		request.Schema = nil
	}
	if request.Schema != nil || d.noTools && !request.NeedsTools {
		request.Tools = nil
	}
	if len(request.Tools) > 0 {
		request.Instructions = strings.TrimSpace(request.Instructions + "\n" + request.ToolInstructions)
	}
	if d.noSystem && len(request.Input) > 0 {
		request.Input = slices.Clone(request.Input)
		request.Input[0].Text, request.Instructions = request.Instructions+"\n\n"+request.Input[0].Text, ""
	}
	return request
}

// effort is the user's, or else the lowest that the model is known to take.
func (d dialect) effort(request Request) string {
	switch {
	case d.noEffort:
		return request.Effort
	case d.local:
		return cmp.Or(request.Effort, "none") // Ollama's switch for thinking
	default:
		return cmp.Or(request.Effort, lowestEffort(request.Model))
	}
}

// without returns the dialect that leaves out what a refusal names. It returns d
// itself if the refusal names nothing that the request could do without. Servers
// share no codes for this, so it goes by their words.
func (d dialect) without(refusal *apiError, sent Request) dialect {
	if !refusal.blamesRequest() {
		return d
	}
	effortWasOurs := !d.noEffort && d.effort(sent) != sent.Effort
	switch {
	case d.tunes(sent) && refusal.mentions("temperature", "max_tokens", "max_output_tokens"):
		d.noTuning = true
	case refusal.tooLong(): // such a message may list the request's parts, and blames none
	case sent.Instructions != "" && refusal.namesSystemRole():
		d.noSystem = true
	case d.tunes(sent) && !d.noTemplateSwitch && refusal.mentions("chat_template"):
		d.noTemplateSwitch = true
	case sent.Schema != nil && refusal.mentions("schema", "response_format", "response format", "structured output", "grammar"):
		d.noSchema = true
	case effortWasOurs && refusal.mentions("effort", "think", "'reasoning'", `"reasoning"`):
		d.noEffort = true
	case len(sent.Tools) > 0 && !sent.NeedsTools && refusal.lacksTools():
		d.noTools = true
	case refusal.mentions("stream_options"):
		d.noStreamUsage = true
	case !d.noPhase && refusal.mentions("phase"):
		d.noPhase = true
	case refusal.namesReasoning():
		d.noReasoning = true
	}
	return d
}

// blamesRequest is false for a failure of the key, the account or the server's load.
func (e *apiError) blamesRequest() bool {
	switch e.status {
	case 0: // OpenRouter, when a provider refuses after the reply has begun
		return e.is("400", "invalid_request_error")
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		return true
	case http.StatusNotFound: // OpenRouter, when no provider has a feature
		return e.mentions("support")
	case http.StatusInternalServerError: // llama.cpp without --jinja, or when the template raises an error
		return e.mentions("requires --") || e.namesSystemRole()
	}
	return false
}

// namesSystemRole knows the words of Mistral's and Gemma's chat templates, and Google's for Gemma.
func (e *apiError) namesSystemRole() bool {
	return e.mentions("roles must alternate", "only user and assistant roles", "system role", "developer instruction")
}

func (e *apiError) lacksTools() bool {
	return e.mentions("tool", "function call") && e.mentions("support", "requires --", "not enabled")
}

// namesReasoning reports whether the request would pass without reasoning: it is
// another model's or another account's, or the endpoint has none.
func (e *apiError) namesReasoning() bool {
	return e.is("invalid_encrypted_content") || e.mentions("include", "encrypted", "reasoning_content")
}

// lacksRoute reports whether the endpoint may serve the other wire instead.
func (e *apiError) lacksRoute(model string) bool {
	switch e.status {
	case http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented:
		lacksModel := e.is("model_not_found") || e.mentions("model") && e.mentions(strings.ToLower(model))
		return !lacksModel && !e.lacksTools()
	case http.StatusBadRequest:
		return e.mentions("/responses", "responses api")
	}
	return false
}
