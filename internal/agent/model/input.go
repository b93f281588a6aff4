package model

import (
	"encoding/json"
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
		summary := gjson.GetBytes(item.raw, "[summary,content]").Raw // the part of reasoning that is not encrypted
		changed := clean.Text != item.Text || clean.Arguments != item.Arguments || keys.Hide(summary) != summary
		rawHoldsSecret = rawHoldsSecret || changed && item.raw != nil
	}
	if rawHoldsSecret {
		dropRaw(r.Input)
	}
	return r
}

// dropRaw has every item rebuilt from its fields. It is all or none, because
// the API's ids tie each item to the reasoning before it.
func dropRaw(items []Item) {
	for i := range items {
		items[i].raw = nil
	}
}

// replayable replaces broken arguments, since local servers parse those of
// earlier calls and fail the request.
func replayable(arguments string) string {
	if json.Valid([]byte(arguments)) {
		return arguments
	}
	return "{}"
}
