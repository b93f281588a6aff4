package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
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

func readHTTPError(response *http.Response, body []byte) error {
	if location, err := response.Location(); err == nil {
		location.RawQuery, location.User = "", nil
		return fault.New(fault.ModelFailed, "HTTP %d: the endpoint redirects to %s", response.StatusCode, location).
			WithHint("Redirects are not followed. If you trust that address, make it the base URL.")
	}
	const enough = 64 << 10
	return readAPIError(response.StatusCode, string(body[:min(len(body), enough)]))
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

func (e *apiError) overloaded() bool {
	return e.status == http.StatusTooManyRequests || e.status >= http.StatusInternalServerError
}

// permanent reports whether the same request would fail again, whatever the status suggests.
func (e *apiError) permanent() bool {
	return e.outOfQuota() || e.tooLong() || e.blamesRequest() || e.status == http.StatusNotImplemented
}

// transient reports whether an error inside a reply is one that HTTP would retry.
func (e *apiError) transient() bool {
	return e.is("server_error", "rate_limit_exceeded", "server_is_overloaded", "429", "502", "503") && !e.permanent()
}

// explain turns any failure of a call into a fault that shows no credential.
func (c *Client) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if callers, ok := errors.AsType[draftError](err); ok {
		return callers.error
	}
	explained := c.classify(err)
	explained.Message = c.endpoint.hideCredentials(explained.Message)
	return explained
}

func (c *Client) classify(err error) *fault.Error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	api, ok := errors.AsType[*apiError](err)
	switch {
	case !ok:
		return c.unreachable(err)
	case api.status == http.StatusUnauthorized:
		return c.unauthorized(api)
	case api.outOfQuota():
		return fault.New(fault.QuotaExceeded, "the account has no quota left: %w", api).
			WithHint("Check the account's billing. API use is billed apart from a chat subscription.")
	case api.tooLong():
		return fault.New(fault.ContextTooLong, "the request is too long for the model: %w", api).WithHint(largerContextHint)
	case api.blamesRequest() && api.lacksTools():
		return fault.New(fault.ModelFailed, "%w", api).WithHint("Drop --no-prefetch, which needs tools, or try another --model.")
	case api.status == http.StatusNotFound || api.is("model_not_found"):
		return fault.New(fault.ModelFailed, "%w", api).WithHint("Check --model and the base URL, which usually ends in /v1.")
	case api.overloaded() || api.transient():
		return fault.New(fault.ModelFailed, "%w", api).WithHint("The endpoint is busy or failing. Try again later.")
	case api.mentions("header"):
		return fault.New(fault.ModelFailed, "%w", api).WithHint(headerHint)
	default:
		return fault.New(fault.ModelFailed, "%w", api).WithHint("Check --model and --effort, or run assync-agent --doctor.")
	}
}

// unauthorized gives the endpoint's own reason, because a 401 also stands for an
// address that is not allowed, a missing scope or a gateway's own rule.
func (c *Client) unauthorized(api *apiError) *fault.Error {
	rejected := fault.New(fault.KeyRejected, "%s refused the request: %w", c.endpoint.URL.Host, api)
	switch {
	case c.endpoint.Key == "":
		return rejected.WithHint("--local sends no key. Drop it, and set OPENAI_BASE_URL and OPENAI_API_KEY. " + headerHint)
	case api.mentions("header") && !api.mentions("key"):
		return rejected.WithHint(headerHint)
	default:
		return rejected.WithHint("If the key is at fault, set OPENAI_API_KEY to a valid one for this endpoint. For chat, run: assync chat key set")
	}
}

func (c *Client) unreachable(err error) *fault.Error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err // the URL's query may hold a gateway's token
	}
	hint := "Check the network, the base URL and HTTPS_PROXY. A company's own certificate goes in SSL_CERT_FILE."
	if c.Local() {
		hint = "Start the local model server, or give its address with --base-url."
	}
	return fault.New(fault.ModelUnreachable, "no whole reply from %s: %w", c.endpoint.URL.Host, err).WithHint("%s", hint)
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
