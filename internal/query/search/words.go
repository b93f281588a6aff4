// Package search says what a search means: how text is cut into terms, and which
// terms a user's words stand for. A store only keeps and matches those terms.
package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxWord is the most characters of a word that count. It keeps a pasted blob
// within the size that a database allows a term.
const maxWord = 64

// word is a run of letters and digits, folded, and where it starts in its text.
type word struct {
	text  string
	start int
	// unspaced is set for scripts such as Chinese, where a run holds many words.
	unspaced bool
}

// words cuts text at everything but letters, digits and their marks, and where
// it passes between spaced and unspaced scripts.
func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		start, unspaced := -1, false
		flush := func(end int) bool {
			if start < 0 {
				return true
			}
			w := word{fold(text[start:end]), start, unspaced}
			start = -1
			return w.text == "" || yield(w)
		}
		for i, r := range text {
			if r >= utf8.RuneSelf && unicode.IsMark(r) {
				continue
			}
			inWord := unicode.IsLetter(r) || unicode.IsNumber(r)
			if (!inWord || isUnspaced(r) != unspaced) && !flush(i) {
				return
			}
			if inWord && start < 0 {
				start, unspaced = i, isUnspaced(r)
			}
		}
		flush(len(text))
	}
}

// isUnspaced includes Korean, whose words carry their particles with no space.
func isUnspaced(r rune) bool {
	const firstThai = 0x0e00
	// Unicode gives the long-vowel and voicing signs of Japanese to no one script.
	return r >= firstThai && (strings.ContainsRune("ーｰﾞﾟ", r) ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// fold removes the differences of letter case, width and accent.
func fold(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	// Unicode does not take these letters apart, but people type them without the stroke.
	const stroked, plain = "øłđı", "oldi"
	return norm.NFC.String(strings.Map(func(r rune) rune {
		// The marks of other scripts are vowels and the like, which tell words apart.
		accent := r >= 0x0300 && r <= 0x036f
		if accent || !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
			return -1
		}
		if at := strings.IndexRune(stroked, r); at >= 0 {
			return rune(plain[utf8.RuneCountInString(stroked[:at])])
		}
		return r
	}, cases.Fold().String(strings.ToLower(norm.NFKD.String(text)))))
}

// IsSpelled reports whether a term has only the letters a to z. Only such terms
// are stemmed, or taken for typos.
func IsSpelled(term string) bool {
	return !strings.ContainsFunc(term, func(r rune) bool { return r < 'a' || r > 'z' })
}

// stem is the part that the inflections of an English word share.
func stem(text string) string {
	if len(text) < 4 || !IsSpelled(text) {
		return text
	}
	env := snowballstem.NewEnv(text)
	english.Stem(env)
	root := env.Current()
	// This stemmer takes "adding" for "ad", as it takes "hopping" for "hop".
	if len(root) == 2 && text[2] == text[1] {
		return text[:3]
	}
	return root
}

// Stems remembers the stems of words, since finding them is most of the work of indexing
// many texts. A nil Stems remembers none.
type Stems map[string]string

const maxStems = 20_000

func (s Stems) of(text string) string {
	root, known := s[text]
	switch {
	case known:
		return root
	case s == nil || len(s) == maxStems:
		return stem(text)
	}
	text = strings.Clone(text) // A part of a text would keep all of it in memory.
	s[text] = stem(text)
	return s[text]
}

func clip(text string) string {
	if len(text) <= maxWord {
		return text
	}
	runes := []rune(text)
	return string(runes[:min(len(runes), maxWord)])
}

// terms is what an index keeps of a word: the word, and its stem if that
// differs. Of an unspaced run it keeps each pair of neighbours, and the last
// character, so that every character starts a term.
func (w word) terms(into []string, stems Stems) []string {
	if w.unspaced {
		runes := []rune(w.text)
		for i := range runes {
			into = append(into, string(runes[i:min(i+2, len(runes))]))
		}
		return into
	}
	text := clip(w.text)
	if root := stems.of(text); root != text {
		return append(into, text, root)
	}
	return append(into, text)
}

// Terms is what an index keeps of some texts. A term holds only letters, digits
// and marks, so it is never syntax in any query language.
func Terms(texts ...string) []string { return Stems(nil).Terms(texts...) }

// Terms is [Terms], with the stems that s remembers.
func (s Stems) Terms(texts ...string) (terms []string) {
	for _, text := range texts {
		for w := range words(text) {
			terms = w.terms(terms, s)
		}
	}
	return terms
}
