package model

import (
	"cmp"
	"net/http"
	"strings"
)

// localTokenLimit ends a small model that repeats itself. It leaves room for a
// summary of several pages.
const localTokenLimit = 2048

// dialect is what one model at one endpoint accepts. The zero value is OpenAI's.
// It starts from what the address tells, and learns from refusals.
type dialect struct {
	chat  bool // Chat Completions rather than Responses
	local bool // a small model on the user's own server

	schemaOrTools bool // a request may hold one of them, not both
	noSchema      bool
	noTools       bool
	noReasoning   bool // reasoning is neither asked for nor sent back
	noEffort      bool // no effort is sent but the user's own
	noTuning      bool // no temperature, token limit or template switch
	noStreamUsage bool
}

// localDialect uses Chat Completions because that is where local servers enforce
// a schema and report a reply that they cut short.
func localDialect() dialect { return dialect{chat: true, local: true, schemaOrTools: true} }

// dialect spares a known endpoint a failed first try. OpenAI, Azure and any
// unknown gateway start with Responses.
func (e Endpoint) dialect() dialect {
	const ollamaPort, lmStudioPort = "11434", "1234"
	usualPort := e.URL.Port() == ollamaPort || e.URL.Port() == lmStudioPort
	if e.Key == "" || usualPort && IsLoopback(e.URL) {
		return localDialect()
	}
	switch e.URL.Hostname() {
	case "generativelanguage.googleapis.com", "api.mistral.ai", "api.groq.com", "api.cerebras.ai", "ollama.com":
		return dialect{chat: true, schemaOrTools: true}
	case "api.anthropic.com", "api.together.xyz":
		return dialect{chat: true}
	case "api.deepseek.com":
		return dialect{chat: true, noSchema: true}
	}
	return dialect{}
}

// fit leaves out of a request what the endpoint does not take.
func (d dialect) fit(request Request) Request {
	keepTools := request.NeedsTools && len(request.Tools) > 0
	if d.noSchema || d.schemaOrTools && keepTools {
		request.Schema = nil
	}
	clashWithSchema := d.schemaOrTools && request.Schema != nil
	if clashWithSchema || d.noTools && !keepTools {
		request.Tools = nil
	}
	if len(request.Tools) == 0 { // some servers refuse calls of tools that they were not given
		request.Input = callsAsText(withoutRaw(request.Input), func(Item) bool { return true })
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

// tunes reports whether a request gets temperature 0, no thinking and localTokenLimit.
// A user who asks for thinking gets the server's own settings, which are made for it.
func (d dialect) tunes(request Request) bool {
	wantsThinking := request.Effort != "" && request.Effort != "none"
	return d.local && !d.noTuning && !wantsThinking
}

// without returns the dialect that leaves out what a refusal names. It returns d
// itself if the refusal names nothing that the request could do without. Servers
// share no codes for this, so it goes by their words.
func (d dialect) without(refusal *apiError, sent Request) dialect {
	if !refusal.blamesRequest() {
		return d
	}
	hasTools := len(sent.Tools) > 0
	namesTools := hasTools && refusal.mentions("tool", "function call")
	namesSchema := sent.Schema != nil && refusal.namesSchema()
	effortWasOurs := !d.noEffort && d.effort(sent) != sent.Effort
	switch {
	case d.tunes(sent) && refusal.mentions("temperature", "max_tokens", "max_output_tokens", "chat_template_kwargs"):
		d.noTuning = true
	case refusal.tooLong(): // such a message may list the request's parts, and blames none
	case namesSchema && namesTools:
		d.schemaOrTools = true
	case namesSchema:
		d.noSchema = true
	case effortWasOurs && refusal.mentions("effort", "think", "'reasoning'", `"reasoning"`):
		d.noEffort = true
	case namesTools && !sent.NeedsTools && refusal.lacksTools():
		d.noTools = true
	case refusal.mentions("stream_options"):
		d.noStreamUsage = true
	case refusal.namesReasoning():
		d.noReasoning = true
	}
	return d
}

// blamesRequest is false for a failure of the key, the account or the server's load.
func (e *apiError) blamesRequest() bool {
	switch e.status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		return true
	case http.StatusNotFound: // OpenRouter, when no provider has a feature
		return e.mentions("support")
	case http.StatusInternalServerError: // llama.cpp without --jinja
		return e.mentions("requires --")
	}
	return false
}

func (e *apiError) namesSchema() bool {
	return e.mentions("response_format", "response format", "text.format", "json_schema", "structured output", "json mode", "mime type", "grammar") ||
		e.mentions("schema") && !e.mentions("function")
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
