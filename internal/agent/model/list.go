package model

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"
)

// Models lists the endpoint's models, which spends no tokens.
func (c *Client) Models(ctx context.Context) (names []string, err error) {
	x := exchange{method: http.MethodGet, path: "models", options: []option.RequestOption{option.WithMaxRetries(0)}}
	if c.endpoint.dialect().listsByAPIKey {
		x.options = append(x.options, option.WithHeaderDel("Authorization"), option.WithHeader("X-Api-Key", c.endpoint.Key),
			option.WithHeader("Anthropic-Version", "2023-06-01"), option.WithQuery("limit", "1000"))
	}
	x.read = func(response *http.Response) error {
		body, err := io.ReadAll(response.Body)
		if err == nil && !json.Valid(body) {
			return notAReply(string(body))
		}
		for _, id := range gjson.GetBytes(body, "[data.#.id,#.id]|@flatten").Array() { // Together's list is a bare array.
			names = append(names, strings.TrimPrefix(id.Str, "models/")) // Gemini's prefix, which a request leaves out
		}
		return err
	}
	err = c.endpoint.do(ctx, c.transport, x)
	return names, c.endpoint.explain(ctx, err)
}

// ListsAll reports whether a model that Models leaves out is sure to be refused.
// Most endpoints take other names too: an alias, an Azure deployment, or any at all.
func (e Endpoint) ListsAll() bool { return e.dialect().listsAll }

// OnlyListFailed reports whether an error of Models says nothing about questions:
// the endpoint answered, and has no list, or none for this key.
func OnlyListFailed(err error) bool {
	api, ok := errors.AsType[*apiError](err)
	return ok && (api.status != http.StatusUnauthorized || api.mentions("scope", "permission"))
}
