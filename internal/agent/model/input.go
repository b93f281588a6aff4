package model

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"assync/internal/shared/secret"
)

// withoutSecrets is the one place where text bound for a model loses its secrets.
// Images and encrypted reasoning pass unchanged: they can look like a key by
// chance, and one changed byte would spoil them.
func (r Request) withoutSecrets(keys secret.Keys) Request {
	r.Instructions, r.ToolInstructions = keys.Hide(r.Instructions), keys.Hide(r.ToolInstructions)
	if r.Schema != nil {
		r.Schema = json.RawMessage(keys.Hide(string(r.Schema)))
	}
	r.Tools, r.Input = slices.Clone(r.Tools), slices.Clone(r.Input)
	for i, tool := range r.Tools {
		r.Tools[i].Description, r.Tools[i].Schema = keys.Hide(tool.Description), json.RawMessage(keys.Hide(string(tool.Schema)))
	}
	rawHoldsSecret := false
	for i, item := range r.Input {
		clean := &r.Input[i]
		clean.Text, clean.Arguments, clean.Attached = keys.Hide(item.Text), keys.Hide(item.Arguments), nil
		for _, text := range item.Attached {
			clean.Attached = append(clean.Attached, keys.Hide(text))
		}
		summary := gjson.GetBytes(item.Raw, "[summary,content]").Raw // the part of reasoning that is not encrypted
		changed := clean.Text != item.Text || clean.Arguments != item.Arguments || keys.Hide(summary) != summary
		rawHoldsSecret = rawHoldsSecret || changed && item.fromResponses()
	}
	if rawHoldsSecret {
		r.Input = withoutRaw(r.Input)
	}
	return r
}

// fromResponses reports whether Raw is an item of the Responses API.
func (item Item) fromResponses() bool {
	switch gjson.GetBytes(item.Raw, "type").Str {
	case "message", "reasoning", "function_call":
		return true
	}
	return false
}

// withoutRaw has every item rebuilt from its fields. It is all or none, because
// the API's ids tie each item to the reasoning before it.
func withoutRaw(items []Item) []Item {
	items = slices.Clone(items)
	for i := range items {
		items[i].Raw = nil
	}
	return items
}

// callsAsText replaces each chosen call, and its output, with a user's message
// that tells the result.
func callsAsText(items []Item, chosen func(call Item) bool) []Item {
	var kept []Item
	calls := map[string]Item{}
	for _, item := range items {
		call, replaced := calls[item.CallID]
		switch {
		case item.Kind == Call && chosen(item):
			calls[item.CallID] = item
		case item.Kind == Output && replaced:
			delete(calls, item.CallID)
			text := fmt.Sprintf("The tool %s, given %s, returned this data:\n%s", call.Tool, call.Arguments, item.Text)
			kept = append(kept, Item{Kind: User, Text: text, Images: item.Images})
		default:
			kept = append(kept, item)
		}
	}
	return kept
}

// replayable replaces broken arguments, since local servers parse those of
// earlier calls and fail the request.
func replayable(arguments string) string {
	if json.Valid([]byte(arguments)) {
		return arguments
	}
	return "{}"
}
