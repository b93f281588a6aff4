package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// apiError is what the endpoint said against a request. Status is 0 for an
// error inside a reply that began well.
type apiError struct {
	status                     int
	code, kind, param, message string
}

const (
	largerContextHint = "Ask a shorter question, or give a local server a larger context: OLLAMA_CONTEXT_LENGTH=16384, or llama-server -c 16384."
	headerHint        = "If the endpoint wants a header, set ASSYNC_AGENT_HEADERS='Name: value'."
)

func readHTTPError(response *http.Response) error {
	if location, err := response.Location(); err == nil {
		location.RawQuery, location.User = "", nil
		return fault.New(fault.ModelFailed, "HTTP %d: the endpoint redirects to %s", response.StatusCode, location).
			WithHint("Redirects are not followed. If you trust that address, make it the base URL.")
	}
	const enough = 64 << 10
	body, _ := io.ReadAll(io.LimitReader(response.Body, enough)) // The status tells, even if the body breaks off.
	return readAPIError(response.StatusCode, string(body))
}

// readAPIError reads OpenAI's error object, and the shapes that gateways and
// local servers send in its place. OpenRouter wraps the provider's in its own.
func readAPIError(status int, body string) *apiError {
	outer := readErrorObject(status, body)
	if raw := gjson.Get(body, "error.metadata.raw").String(); raw != "" {
		cause := readErrorObject(status, raw)
		return &apiError{status, cmp.Or(cause.code, outer.code), cause.kind, cause.param, outer.message + ": " + cause.message}
	}
	return outer
}

func readErrorObject(status int, body string) *apiError {
	found := gjson.Parse(body)
	if found.IsArray() { // Gemini
		found = found.Get("0")
	}
	if inner := found.Get("error"); inner.IsObject() {
		found = inner
	}
	message := cmp.Or(found.Get("message").String(), found.Get("error").Str, found.Get("detail").String(), body)
	return &apiError{status, found.Get("code").String(), found.Get("type").Str, found.Get("param").Str, message}
}

func (e *apiError) Error() string {
	if e.status == 0 {
		return "the response failed: " + excerpt(e.message)
	}
	return strings.TrimSuffix(fmt.Sprintf("HTTP %d %s: %s", e.status, http.StatusText(e.status), excerpt(e.message)), ": ")
}

// is reports whether the error's code or type is one of names.
func (e *apiError) is(names ...string) bool {
	return slices.Contains(names, e.code) || slices.Contains(names, e.kind)
}

// mentions reports whether the error's parameter or message holds one of these
// phrases, which are in lower case.
func (e *apiError) mentions(phrases ...string) bool {
	text := strings.ToLower(e.param + " " + e.message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func (e *apiError) outOfQuota() bool {
	return e.status == http.StatusPaymentRequired || e.mentions("credit balance") ||
		e.is("insufficient_quota", "billing_hard_limit_reached", "billing_not_active", "credit_balance_exhausted", "budget_exceeded")
}

func (e *apiError) tooLong() bool {
	return e.status == http.StatusRequestEntityTooLarge || e.is("context_length_exceeded", "exceed_context_size_error") ||
		e.mentions("context length", "context window", "context size", "max_model_len", "prompt is too long", "input token count")
}

// transient reports whether the same request may yet succeed.
func (e *apiError) transient() bool {
	switch {
	case e.is("tool_use_failed"): // Groq refuses a reply in which the model miscalled a tool.
		return true
	case e.outOfQuota(), e.tooLong(), e.blamesRequest(), e.status == http.StatusNotImplemented:
		return false
	case e.status == 0:
		return e.is("server_error", "rate_limit_exceeded", "server_is_overloaded", "429", "502", "503")
	}
	return e.status >= http.StatusInternalServerError ||
		slices.Contains([]int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}, e.status)
}

// explain turns any failure of a call into a fault that shows no credential.
func (e Endpoint) explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	explained := *e.classify(err)
	explained.Message = e.hideCredentials(explained.Message)
	return &explained
}

func (e Endpoint) classify(err error) *fault.Error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	api, ok := errors.AsType[*apiError](err)
	failed := fault.New(fault.ModelFailed, "%w", err)
	switch {
	case !ok:
		return e.unreachable(err)
	case api.status == http.StatusUnauthorized:
		return e.unauthorized(api)
	case api.outOfQuota():
		return fault.New(fault.QuotaExceeded, "the account has no quota left: %w", api).
			WithHint("Check the account's billing. API use is billed apart from a chat subscription.")
	case api.tooLong():
		return fault.New(fault.ContextTooLong, "the request is too long for the model: %w", api).WithHint(largerContextHint)
	case api.blamesRequest() && api.lacksTools():
		return failed.WithHint("Drop --no-prefetch, which needs tools, or try another --model.")
	case api.status == http.StatusNotFound || api.is("model_not_found"):
		return failed.WithHint("Check --model and the base URL, which usually ends in /v1.")
	case api.transient() && !api.blamesRequest():
		return failed.WithHint("The endpoint is busy or failing. Try again later.")
	case api.mentions("header"):
		return failed.WithHint(headerHint)
	default:
		return failed.WithHint("Check --model and --effort, or run assync-agent --doctor.")
	}
}

// unauthorized gives the endpoint's own reason, because a 401 also stands for an
// address that is not allowed, a missing scope or a gateway's own rule.
func (e Endpoint) unauthorized(api *apiError) *fault.Error {
	rejected := fault.New(fault.KeyRejected, "%s refused the request: %w", e.URL.Host, api)
	switch {
	case e.Key == "":
		return rejected.WithHint("--local sends no key. Drop it, and set OPENAI_BASE_URL and OPENAI_API_KEY. " + headerHint)
	case api.mentions("header") && !api.mentions("key"):
		return rejected.WithHint(headerHint)
	default:
		return rejected.WithHint("If the key is at fault, set OPENAI_API_KEY to a valid one for this endpoint. For chat, run: assync chat key set")
	}
}

func (e Endpoint) unreachable(err error) *fault.Error {
	hint := "Check the network, the base URL and HTTPS_PROXY. A company's own certificate goes in SSL_CERT_FILE."
	if e.dialect().local {
		hint = "Start the local model server, or give its address with --base-url."
	}
	return fault.New(fault.ModelUnreachable, "no whole reply from %s: %w", e.URL.Host, err).WithHint("%s", hint)
}

// excerpt cuts between words, so that no piece of a key is left too short to spot.
func excerpt(text string) string {
	const limit = 300
	short := termtext.Line(text[:min(len(text), 8*limit)])
	if len(short) <= limit {
		return short
	}
	return short[:strings.LastIndexByte(short[:limit], ' ')+1] + "…"
}
