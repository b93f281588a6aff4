package search

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// MaxWords is the most words that one search takes.
const MaxWords = 64

// Word is one word of a search. A record holds it if its terms include Term,
// or, when Prefix is set, any term that starts with Prefix.
type Word struct {
	Term   string
	Prefix string
	// typed is the word before stemming.
	typed string
}

func (w Word) matches(term string) bool {
	return term == w.Term || w.Prefix != "" && strings.HasPrefix(term, w.Prefix)
}

func (w Word) isSlipOf(term string) bool {
	const shortest = 6 // A shorter word is one edit away from too many.
	return len(w.typed) >= shortest && term[0] == w.typed[0] && IsSpelled(w.typed) && levenshtein.ComputeDistance(term, w.typed) == 1
}

// Query is a search, as a store runs it.
type Query struct {
	Words []Word
	// Any is set if one of the words is enough. Otherwise a record needs all.
	Any bool
}

// Text finds the records that hold all the words of a text, in any order, letter
// case, accent or inflection, or as the start of a word.
func Text(text string) Query {
	all := split(text, func(string) bool { return true })
	for i := range all {
		all[i].Prefix = all[i].typed
	}
	return Query{Words: all}
}

//go:embed stopwords.txt
var stopWords string

// About finds the records that hold any telling word of a question.
func About(question string) Query {
	stops := strings.Fields(stopWords)
	all := split(question, func(typed string) bool { return !slices.Contains(stops, typed) })
	return Query{Words: all[:min(len(all), MaxWords)], Any: true}
}

// split returns the distinct words of a text that keep accepts. It stops at one
// more than MaxWords.
func split(text string, keep func(typed string) bool) (all []Word) {
	add := func(typed string, prefix string) {
		w := Word{Term: stem(typed), Prefix: prefix, typed: typed}
		if len(all) <= MaxWords && keep(typed) && !slices.Contains(all, w) {
			all = append(all, w)
		}
	}
	for w := range words(text) {
		switch {
		case !w.unspaced:
			add(clip(w.text), "")
		case utf8.RuneCountInString(w.text) == 1:
			add(w.text, w.text)
		default:
			pairs := w.terms(nil, nil)
			for _, pair := range pairs[:len(pairs)-1] {
				add(pair, "")
			}
		}
	}
	return all
}

// Held counts the words that some texts hold. A question's words may have a slip in them.
func (q Query) Held(texts ...string) (count int) {
	terms := Terms(texts...)
	for _, w := range q.Words {
		if slices.ContainsFunc(terms, w.matches) || q.Any && slices.ContainsFunc(terms, w.isSlipOf) {
			count++
		}
	}
	return count
}

// Common is the number of records that makes a word common: one that so many hold
// says little about which record is meant.
const Common = 10_000

// Counter counts the records that hold each word's term, and then those that hold
// each of the [Guesses]. A count stops at [Common]. One call does both steps,
// because a call can be a round trip to a server.
type Counter func(words []Word) map[string]int

// MaxGuesses is the most spellings that one question tries.
const MaxGuesses = 300

// Guesses lists the spellings near those words that no record holds.
func Guesses(words []Word, counts map[string]int) (terms []string) {
	for _, w := range words {
		if counts[w.Term] == 0 && len(terms) < MaxGuesses {
			terms = append(terms, w.Misspellings()...)
		}
	}
	return terms[:min(len(terms), MaxGuesses)]
}

// Refine fits a question to the ledger. A word that no record holds gives way to
// the spellings near it that some do. Common words are dropped if there are
// rarer ones, since they cost much and tell little.
func (q Query) Refine(count Counter) Query {
	counts := count(q.Words)
	var rare, common []Word
	for _, w := range q.Words {
		switch {
		case counts[w.Term] >= Common:
			common = append(common, w)
		case counts[w.Term] > 0 || w.Prefix != "":
			rare = append(rare, w)
		}
	}
	for _, term := range slices.Sorted(maps.Keys(counts)) {
		isGuess := !slices.ContainsFunc(q.Words, func(w Word) bool { return w.Term == term })
		if isGuess && counts[term] > 0 && counts[term] < Common {
			rare = append(rare, Word{Term: term})
		}
	}
	const maxCommon = 3
	if q.Words = rare; len(rare) == 0 {
		q.Words = common[:min(len(common), maxCommon)]
	}
	return q
}

// Misspellings lists the terms that one common slip would turn into this one: two
// letters swapped, one too many, a double typed once, or a vowel wrong or missing.
func (w Word) Misspellings() (near []string) {
	const shortest, longest, vowels = 5, 20, "aeiou"
	typed := w.typed
	if len(typed) < shortest || len(typed) > longest || !IsSpelled(typed) {
		return nil
	}
	add := func(guess string) { near = append(near, stem(guess)) }
	for i := 1; i < len(typed); i++ {
		head, letter, tail := typed[:i], typed[i:i+1], typed[i+1:]
		add(typed[:i-1] + letter + typed[i-1:i] + tail)
		add(head + tail)
		add(head + letter + letter + tail)
		for _, vowel := range vowels {
			add(head + string(vowel) + letter + tail)
			if strings.Contains(vowels, letter) {
				add(head + string(vowel) + tail)
			}
		}
	}
	return near
}

// Literals returns the words of a text that have a symbol as part of their name, such
// as C++, C# and .NET, in lower case. An index drops the symbol, so only the text of a match can confirm one.
func Literals(text string) (literals []string) {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		word = strings.Trim(strings.TrimRight(word, "."), `,;:?!()"'`)
		if name := strings.TrimPrefix(strings.TrimRight(word, "+#"), "."); name != word && name != "" && IsSpelled(name) {
			literals = append(literals, word)
		}
	}
	return literals
}

// HoldsAll reports whether each of the literals is in one of the texts.
func HoldsAll(texts, literals []string) bool {
	all := strings.ToLower(strings.Join(texts, "\n"))
	return !slices.ContainsFunc(literals, func(literal string) bool { return !strings.Contains(all, literal) })
}
