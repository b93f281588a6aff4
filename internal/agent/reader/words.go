package reader

import (
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"assync/internal/agent/adapter"
	"assync/internal/query"
)

//go:embed words.txt
var wordsFile string

// longestPhrase is the most words that one phrase or name has.
const longestPhrase = 6

// lexicon gives the senses of phrases, by their words in lower case with a space between them.
type lexicon map[string][]string

var vocabulary = sync.OnceValue(func() lexicon {
	all, senses := lexicon{}, []string(nil)
	for line := range strings.Lines(wordsFile) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "["):
			senses = strings.Fields(strings.Trim(line, "[]"))
		case line != "" && line[0] != '#':
			for phrase := range strings.SplitSeq(line, ", ") {
				all[phrase] = append(all[phrase], senses...)
			}
		}
	}
	return all
})

// word is a word or a phrase of a question. One with no sense and no record is left over.
type word struct {
	text   string
	senses []string
	record *adapter.Shown
}

func (w word) isLeft() bool { return len(w.senses) == 0 && w.record == nil }

// is reports whether the word has one of these cues. One that ends in a colon stands for any value.
func (w word) is(cues ...string) bool {
	return slices.ContainsFunc(w.senses, func(sense string) bool {
		return slices.Contains(cues, sense) || slices.Contains(cues, sense[:strings.IndexByte(sense, ':')+1])
	})
}

// value is what follows the colon in the word's sense of this name, or "".
func (w word) value(name string) string {
	for _, sense := range w.senses {
		if value, found := strings.CutPrefix(sense, name+":"); found {
			return value
		}
	}
	return ""
}

var patterns = sync.OnceValue(func() (p struct{ token, contraction, date *regexp.Regexp }) {
	p.token = regexp.MustCompile(`[<>≤≥]|!?[\pL\pN#+&](?:[\pL\pM\pN_~+#./-]*[\pL\pM\pN+#])?`)
	p.contraction = regexp.MustCompile(`(?i)([\pL\pN])['’](?:s|d|re|ve|ll|m)\b`)
	p.date = regexp.MustCompile(`^(?:19|20)\d\d(?:-\d\d){0,2}$`)
	return p
})

// tokens splits a text at spaces and punctuation, but keeps a ref or a date whole.
func tokens(text string) []string {
	text = strings.NewReplacer("’", "'", "can't", "can not", "won't", "will not", "n't", " not", "n’t", " not").Replace(text)
	return patterns().token.FindAllString(patterns().contraction.ReplaceAllString(text, "$1"), -1)
}

// keyOf is a text as a lexicon holds it.
func keyOf(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(strings.Join(tokens(text), " ")), func(r rune) bool { return strings.ContainsRune(" -/_", r) }), " ")
}

// namesOf gives each label and person the sense of its filter. A label also goes by its
// plural and by what follows a prefix, and a person by a first name that no other has.
func namesOf(status query.Standing) lexicon {
	names := lexicon{}
	for _, person := range status.People {
		names[keyOf(person)] = []string{"assignee:" + person}
	}
	for _, label := range status.Labels {
		key := keyOf(label[strings.IndexByte(label, ':')+1:])
		names[key] = append(names[key], "label:"+label)
		names[key+"s"] = append(names[key+"s"], "plural")
	}
	for _, label := range status.Labels {
		if plural := keyOf(label) + "s"; !(word{senses: names[plural]}).is("label:") {
			names[plural] = append(names[plural], "label:"+label)
		}
	}
	for _, person := range status.People {
		first, _, _ := strings.Cut(keyOf(person), " ")
		if names[first] == nil && !slices.ContainsFunc(status.People, func(other string) bool { return other != person && strings.HasPrefix(other, first) }) {
			names[first] = []string{"assignee:" + person}
		}
	}
	return names
}

// scan gives each word its senses, taking the longest phrase first. Our own words come
// before a ledger's names, and a person before a label, except beside a word such as "tagged".
func scan(parts []word, names lexicon) (words []word) {
	isBesideLabelCue := func(at, end int) bool {
		followsLabel := len(words) > 1 && words[len(words)-1].is("or") && words[len(words)-2].is("label:")
		return followsLabel || slices.ContainsFunc(parts[max(at-1, 0):min(end+1, len(parts))], func(w word) bool { return slices.Contains(vocabulary()[w.text], "field:labels") })
	}
	for at := 0; at < len(parts); {
		next, end := parts[at], min(at+longestPhrase, len(parts))
		for ; end > at && next.isLeft(); end-- {
			var texts []string
			for _, part := range parts[at:end] {
				texts = append(texts, part.text)
			}
			phrase := strings.Join(texts, " ")
			named := word{text: phrase, senses: names[phrase]}
			switch ours := vocabulary()[phrase]; {
			case named.is("label:") && isBesideLabelCue(at, end) && !slices.Contains(ours, "field:labels") && !slices.Contains(ours, "filler"):
				next = word{text: phrase, senses: []string{"label:" + named.value("label")}}
			case named.is("label:") && slices.Equal(ours, []string{"filler"}): // To ignore it might drop a filter.
				next = word{text: phrase, senses: []string{"unclear"}}
			case ours != nil:
				next = word{text: phrase, senses: ours}
			case !slices.ContainsFunc(texts, func(text string) bool { return vocabulary()[text] == nil }): // such as the label high-priority
			case named.is("assignee:"):
				next = word{text: phrase, senses: named.senses[:1]}
			case named.is("label:"):
				next = named
			}
		}
		words, at = append(words, next), at+max(strings.Count(next.text, " ")+1, 1)
	}
	return words
}

// partsOf splits a token that names no record. A date and a number have their sense at once.
func partsOf(token string) (parts []word) {
	switch isDate := patterns().date.MatchString(token); {
	case isDate && len(token) == len("2026"):
		return []word{{text: token, senses: []string{"year:" + token}}}
	case isDate:
		return []word{{text: token, senses: []string{"period:" + token}}}
	}
	for text := range strings.FieldsSeq(keyOf(token)) {
		parts = append(parts, word{text: text})
	}
	return parts
}

// mend gives a sense to a word that is left over, if it is a number, or a known word with one slip in it.
func (w *word) mend(names lexicon) {
	if number, err := strconv.Atoi(strings.TrimRight(w.text, "stndrh")); err == nil && number > 0 && number <= 100 {
		w.senses = []string{"number:" + strconv.Itoa(number)}
	}
	const shortest = 5 // A shorter word is a slip away from too many.
	for i := 1; i < len(w.text) && len(w.text) >= shortest && w.isLeft(); i++ {
		head, letter, tail := w.text[:i], w.text[i:i+1], w.text[i+1:]
		guesses := []string{head[:i-1] + letter + head[i-1:] + tail, head + letter + letter + tail}
		for _, vowel := range "aeiou" {
			guesses = append(guesses, head+string(vowel)+letter+tail)
		}
		for _, guess := range guesses {
			if senses := slices.Concat(vocabulary()[guess], names[guess]); len(senses) > 0 && !slices.Contains(senses, "filler") {
				w.senses = senses
			}
		}
	}
}

// sentence is the words of a question.
type sentence []word

func (s sentence) index(cues ...string) int {
	return slices.IndexFunc(s, func(w word) bool { return w.is(cues...) })
}

func (s sentence) has(cues ...string) bool { return s.index(cues...) >= 0 }

// values lists what follows the colon in each sense of this name, without repeats.
func (s sentence) values(name string) (values []string) {
	for _, w := range s {
		if value := w.value(name); value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// beyond returns the words that are neither filler nor a record, and have none of these cues.
func (s sentence) beyond(cues ...string) (texts []string) {
	for _, w := range s {
		if w.record == nil && !w.is("filler") && !w.is(cues...) {
			texts = append(texts, w.text)
		}
	}
	return texts
}

// before returns the nearest word before a place that is more than filler, or that has one of these cues.
func (s sentence) before(at int, cues ...string) word {
	for _, w := range slices.Backward(s[:at]) {
		if !w.is("filler") || w.is(cues...) {
			return w
		}
	}
	return word{}
}

// asksTwice reports whether "and" starts another question, other than one for a number.
func (s sentence) asksTwice() bool {
	for at, w := range s[1:] {
		if s[at].text == "and" && w.is("ask", "aux") && !w.is("count") {
			return true
		}
	}
	return false
}

// isYesOrNo reports whether a question starts or ends as one does that asks for a verdict.
func (s sentence) isYesOrNo() bool { return !s.has("ask") && (s[0].is("aux") || s[len(s)-1].is("aux")) }
