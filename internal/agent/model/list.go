package model

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"
)

// Models lists the endpoint's models, which spends no tokens.
func (c *Client) Models(ctx context.Context) ([]string, error) {
	var x exchange
	options := []option.RequestOption{option.WithMiddleware(x.inspect), option.WithMaxRetries(0)}
	if c.endpoint.dialect().listsByAPIKey {
		options = append(options, option.WithHeaderDel("Authorization"), option.WithHeader("X-Api-Key", c.endpoint.Key),
			option.WithHeader("Anthropic-Version", "2023-06-01"), option.WithQuery("limit", "1000"))
	}
	_, err := c.models.List(ctx, options...)
	list := gjson.ParseBytes(x.body)
	if isBare := list.IsArray() && x.response.StatusCode == http.StatusOK; !isBare { // as Together's is
		if err = x.cause(err); err != nil {
			return nil, c.explain(ctx, err)
		}
		list = list.Get("data")
	}
	var names []string
	for _, id := range list.Get("#.id").Array() {
		names = append(names, strings.TrimPrefix(id.Str, "models/")) // Gemini's prefix, which a request leaves out
	}
	return names, nil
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
