package grounding

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"assync/internal/agent/evidence"
)

// class is a set of the parts that a token can play.
type class uint64

// lexicon.txt gives these, and says what they are. The order is that of classNames.
const (
	state class = 1 << iota
	noun
	link
	be
	have
	past
	plural
	pronoun
	relative
	article
	definite
	field
	current
	preposition
	agent
	on
	opener
	thing
	number
	and
	but
	negation
	condition
	modal
	branch
	repository
	commit
	trunk
	nameless
	command
	opening
	closing
	colon
	dash
	arrow
	comma
	stop
	query
	unknown

	id
	title // a title, quotation or command: it asserts nothing
	aside // a pair of brackets with what they hold
	edge  // beyond either end of a sentence

	verb       = be | have
	determiner = noun | article | title // may stand right before an id
	introducer = colon | dash | opening
	boundary   = introducer | closing | aside | comma | stop | edge | and | but
	name       = id | title
	hedge      = negation | condition | modal
)

func (c class) is(other class) bool { return c&other != 0 }

const classNames = "state noun link be have past plural pronoun relative article definite field current preposition " +
	"agent on opener thing number and but negation condition modal branch repository commit trunk nameless command " +
	"opening closing colon dash arrow comma stop query unknown"

// sense is what the lexicon says of a word.
type sense struct {
	class
	kind   evidence.Kind // of a noun or an id
	states []string      // of a state word: what it means, then what else it is true of
}

// suits reports whether a state word is one that records of a kind have.
func (s sense) suits(kind evidence.Kind) bool { return slices.Contains(kind.States(), s.states[0]) }

//go:embed lexicon.txt
var lexiconText string

// lexicon is keyed by words in lower case, and by phrases joined with a hyphen.
var lexicon = sync.OnceValue(func() map[string]sense {
	words := make(map[string]sense, 1024)
	names := strings.Fields(classNames)
	for line := range strings.Lines(lexiconText) {
		head, list, found := strings.Cut(line, ":")
		if !found || line[0] == '#' {
			continue
		}
		var shared sense
		for label := range strings.FieldsSeq(head) {
			switch {
			case shared.is(state):
				shared.states = append(shared.states, label)
			case shared.is(noun):
				shared.kind = evidence.Kind(label)
			default:
				shared.class |= 1 << slices.Index(names, label)
			}
		}
		for word := range strings.FieldsSeq(list) {
			entry := words[word]
			if shared.is(state | noun) {
				entry.kind, entry.states = shared.kind, shared.states
			}
			entry.class |= shared.class
			words[word] = entry
		}
	}
	return words
})

// lookup returns the sense of a word in lower case.
func lookup(word string) sense {
	if entry, ok := lexicon()[strings.ReplaceAll(word, "_", "-")]; ok {
		return entry
	}
	switch {
	case strings.HasSuffix(word, "n't"):
		return sense{class: negation}
	case strings.HasSuffix(word, "ly") && !strings.ContainsAny(word, "_-/"):
		return sense{class: link} // the adverbs that hedge are in the lexicon
	case strings.Trim(word, "0123456789-/.") == "":
		return sense{class: number}
	}
	return sense{class: unknown}
}
