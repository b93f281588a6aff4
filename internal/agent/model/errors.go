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
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

// apiError is what the endpoint said against a request. Status is 0 for an
// error inside a reply that began well.
type apiError struct {
	status                     int
	code, kind, param, message string
}

// readAPIError reads OpenAI's error object, and the shapes that gateways and
// local servers send in its place.
func readAPIError(status int, body string) *apiError {
	found := gjson.Parse(body)
	if inner := found.Get("error"); inner.IsObject() {
		found = inner
	}
	message := cmp.Or(found.Get("message").Str, found.Get("error").Str, found.Get("detail").String(), body)
	return &apiError{status, found.Get("code").String(), found.Get("type").Str, found.Get("param").Str, message}
}

func (e *apiError) Error() string {
	if e.status == 0 {
		return "the response failed: " + excerpt(e.message)
	}
	return strings.TrimSuffix(fmt.Sprintf("HTTP %d %s: %s", e.status, http.StatusText(e.status), excerpt(e.message)), ": ")
}

func (e *apiError) is(names ...string) bool {
	return slices.Contains(names, e.code) || slices.Contains(names, e.kind)
}

func (e *apiError) outOfQuota() bool {
	return e.is("insufficient_quota", "billing_hard_limit_reached") || e.status == http.StatusPaymentRequired
}

// passing reports whether an error inside a reply is one that HTTP would retry.
func (e *apiError) passing() bool {
	return e.is("server_error", "rate_limit_exceeded", "server_is_overloaded")
}

func (e *apiError) tooLong() bool {
	message := strings.ToLower(e.message)
	return e.is("context_length_exceeded", "exceed_context_size_error") || e.status == http.StatusRequestEntityTooLarge ||
		strings.Contains(message, "maximum context length") || strings.Contains(message, "exceeds the context window") ||
		strings.Contains(message, "exceeds the max_model_len")
}

// againstReasoning reports whether the request would pass without reasoning:
// it is another model's or another account's, or the model has none.
func (e *apiError) againstReasoning() bool {
	return e.is("invalid_encrypted_content") || e.param == "include"
}

// explain turns any failure of a call into a fault that shows nothing of the key.
func (c *Client) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if final, ok := errors.AsType[finalError](err); ok {
		return final.error
	}
	explained := c.classify(err)
	explained.Message = secret.HideParts(explained.Message, c.endpoint.Key)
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
	case api.status == http.StatusUnauthorized && c.endpoint.Key == "":
		return fault.New(fault.KeyRejected, "%s wants a key, and --local sends none (HTTP 401)", c.endpoint.URL.Host).
			WithHint("Drop --local, and set OPENAI_BASE_URL and OPENAI_API_KEY.")
	case api.status == http.StatusUnauthorized: // its message quotes part of the key
		return fault.New(fault.KeyRejected, "%s rejected the API key (HTTP 401)", c.endpoint.URL.Host).
			WithHint("Set OPENAI_API_KEY to a valid key for this endpoint. For chat, run: assync chat key set")
	case api.outOfQuota():
		return fault.New(fault.QuotaExceeded, "the account has no quota left: %v", api).
			WithHint("Check the account's billing. API use is billed apart from a ChatGPT plan.")
	case api.tooLong():
		return fault.New(fault.ContextTooLong, "the request is too long for the model: %v", api).
			WithHint("Ask a shorter question, try --no-prefetch, or give a local server a larger context.")
	case api.status == http.StatusNotFound || api.is("model_not_found"):
		return fault.New(fault.ModelFailed, "%v", api).
			WithHint("Check --model, and that the base URL serves the Responses API; it usually ends in /v1.")
	case api.status == http.StatusTooManyRequests || api.status >= http.StatusInternalServerError || api.passing():
		return fault.New(fault.ModelFailed, "%v", api).WithHint("The endpoint is busy or failing. Try again later.")
	default:
		return fault.New(fault.ModelFailed, "%v", api).WithHint("Check --model and --effort, or run assync-agent --doctor.")
	}
}

func (c *Client) unreachable(err error) *fault.Error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err // the URL's query may hold a gateway's token
	}
	hint := "Check the network, the base URL and HTTPS_PROXY. A company's own certificate goes in SSL_CERT_FILE."
	if c.endpoint.Key == "" {
		hint = "Start the local model server, or give its address with --base-url."
	}
	return fault.New(fault.ModelUnreachable, "no whole reply from %s: %v", c.endpoint.URL.Host, err).WithHint("%s", hint)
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
