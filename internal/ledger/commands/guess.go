package commands

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
)

// guesses maps the words that people bring from other tools to our commands. The
// first of a word's commands that the group has is the one that was meant.
func guesses() map[string][]string {
	return map[string][]string{
		"task issue ticket todo":              {"mission"},
		"adr question":                        {"decision"},
		"auth request approval":               {"authorization"},
		"log history":                         {"audit"},
		"serve server":                        {"mcp"},
		"pull push":                           {"sync"},
		"note":                                {"comment"},
		"new add create propose":              {"create", "propose", "register"},
		"ls":                                  {"list"},
		"ready next":                          {"list --ready"},
		"search find":                         {"list --text WORDS"},
		"view get info":                       {"show"},
		"update set rename modify":            {"edit", "register"},
		"assign":                              {"edit ID --assignee NAME"},
		"take":                                {"claim", "accept"},
		"move mv":                             {"transition", "register PATH --id ID"},
		"start begin activate resume unblock": {"transition ID active", "accept"},
		"block":                               {"transition ID blocked"},
		"reopen":                              {"transition ID planned"},
		"done complete finish close":          {"transition ID completed", "complete", "resolve"},
		"cancel delete rm remove drop":        {"transition ID cancelled", "reject", "supersede", "deny", "remove"},
		"approve allow accept":                {"grant", "accept", "resolve"},
		"decline reject deny":                 {"deny", "reject", "supersede"},
		"decide answer":                       {"resolve"},
	}
}

// withGuess gives the fault for an unknown command a hint that names the one
// that was probably meant. It never runs that command, since it may be a write.
func withGuess(err error) error {
	mistake, ok := errors.AsType[*kong.ParseError](err)
	if !ok {
		return err
	}
	parsed := mistake.Context
	group := cmp.Or(parsed.Selected(), parsed.Model.Node)
	unread := parsed.Path[len(parsed.Path)-1].Remainder()
	if len(group.Children) == 0 || len(unread) == 0 {
		return err
	}
	// `assync mission comment` has a group too many, and `assync list` lacks one, which is most likely that of missions.
	places := []*kong.Node{group, parsed.Model.Node}
	if group.Parent == nil {
		missions := slices.IndexFunc(group.Children, func(child *kong.Node) bool { return child.Name == "mission" })
		places = append(append(places, group.Children[missions]), group.Children...)
	}
	for _, place := range places {
		if command := commandMeant(place, strings.ToLower(unread[0])); command != "" {
			return fault.From(err).WithHint("Try: %s %s", place.FullPath(), command)
		}
	}
	return err
}

// commandMeant returns the group's command for a word, or "" if it has none.
func commandMeant(group *kong.Node, word string) string {
	if word == "help" || word == "version" {
		return "--" + word
	}
	singular := strings.TrimSuffix(word, "s")
	candidates := []string{word, singular}
	for words, commands := range guesses() {
		if known := strings.Fields(words); slices.Contains(known, word) || slices.Contains(known, singular) {
			candidates = append(candidates, commands...)
		}
	}
	for _, candidate := range candidates {
		if name, _, _ := strings.Cut(candidate, " "); slices.Contains(cli.Commands(group), name) {
			return candidate
		}
	}
	return ""
}
