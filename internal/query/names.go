package query

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// UnknownNames returns the labels and people that a query names and that are not in use.
// inUse lists the names of one field, in the form of [NameKey] and the most used first.
func (q Query) UnknownNames(inUse func(field string) []string) (unknown []UnknownName) {
	for _, t := range q.Terms {
		if t.Field != "label" && t.Field != "assignee" {
			continue
		}
		names := inUse(t.Field)
		for _, value := range t.Values {
			isPronoun := value == None || value == Me && t.Field == "assignee"
			if key := Brief(NameKey(value)); !isPronoun && !slices.Contains(names, key) {
				unknown = append(unknown, UnknownName{t.Field, Brief(value), Nearest(key, names)})
			}
		}
	}
	return unknown
}

// Nearest returns the name that a word was most likely meant for, or "": one that
// holds it or is held in it, as kim-lee holds kim, or else one that is a slip or two away.
func Nearest(word string, names []string) (nearest string) {
	const telling = 3 // A shorter name is part of too many.
	fewest := 1 + min(len(word)/4, 2)
	for _, name := range names {
		edits := levenshtein.ComputeDistance(word, name)
		if min(len(word), len(name)) >= telling && (strings.Contains(name, word) || strings.Contains(word, name)) {
			edits = 0
		}
		if edits < fewest {
			nearest, fewest = name, edits
		}
	}
	return nearest
}

// Chain returns the ids that can be reached from one by steps, each of which gives
// the ids that come directly after some others.
func Chain(start string, step func(ids []string) []string) map[string]bool {
	reached := map[string]bool{}
	for ids := []string{start}; len(ids) > 0; {
		next := step(ids)
		ids = nil
		for _, id := range next {
			if !reached[id] && id != start {
				reached[id], ids = true, append(ids, id)
			}
		}
	}
	return reached
}
