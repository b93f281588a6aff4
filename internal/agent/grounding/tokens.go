package grounding

import (
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"assync/internal/agent/evidence"
)

// token is a word, a quotation or a mark of punctuation.
type token struct {
	text string // as written, but without quotation marks
	key  string // the text in lower case, by which it is looked up
	meaning
	quoted  bool             // it is a quotation or a span of code, of several words
	code    bool             // it stands in backticks
	record  *evidence.Record // the record whose id or ref it is
	titleOf *evidence.Record // the record whose title it is
}

func (t token) isWord() bool { return !t.quoted && strings.ContainsFunc(t.key, isWordRune) }

func (t token) holdsID() bool { return len(evidence.IDs(t.text)) > 0 }

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		quotation     = "`[^`]+`" + `|"[^"]+"|[“„«「][^“”»」]+[“”»」]`
		groupedNumber = `\d{1,3}(?:,\d{3})+\b`
		letters       = `[\p{Latin}\p{Cyrillic}\p{Greek}\pN]+`
		// A word keeps the marks inside it, as feat/pay does, and the ellipsis of a shortened id.
		word          = letters + `(?:(?:[-_/.#']|\\_)` + letters + `)*(?:…|\.\.\.)?`
		unspacedWords = `[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]+`
		otherWord     = `\pL+`
		mark          = `[^\s*_]` // Markdown's emphasis is left out
	)
	return regexp.MustCompile(strings.Join([]string{quotation, groupedNumber, word, unspacedWords, otherWord, mark}, "|"))
})

// tokenize splits text into tokens. A listed phrase such as "in progress" is one token.
func tokenize(text string) sentence {
	var tokens sentence
	for _, match := range tokenPattern().FindAllString(normalize(text), -1) {
		t := newToken(match)
		if last := len(tokens) - 1; last >= 0 {
			switch phrase := tokens[last].key + "-" + t.key; {
			case meaningOf(phrase).isListed():
				t.text, t.key, t.meaning = tokens[last].text+" "+t.text, phrase, meaningOf(phrase)
				tokens = tokens[:last]
			case t.text == "May": // inside a sentence this is the month, and not the verb
				t.meaning = meaning{classes: []string{"month"}, month: time.May}
			}
		}
		if t.is("month") && endsInDayWithDot(tokens) {
			tokens = tokens[:len(tokens)-1] // the dot of "30. März" ends no sentence
		}
		tokens = append(tokens, t)
	}
	return tokens
}

func normalize(text string) string {
	if strings.ContainsFunc(text, isUnspaced) {
		text = loadLexicon().spacer.Replace(text)
	}
	text = strings.ReplaceAll(text, "’", "'")
	text = strings.ReplaceAll(text, "\u2011", "-")
	return strings.ReplaceAll(text, "current_branch", "current branch")
}

func newToken(match string) token {
	text := strings.Trim(match, "`\"“”„«»「」")
	text = strings.TrimSuffix(strings.ReplaceAll(text, `\_`, "_"), "'s")
	key := strings.ToLower(text)
	if strings.HasSuffix(key, "n't") || key == "cannot" {
		key = "not"
	}
	return token{text: text, key: key, meaning: meaningOf(key), quoted: text != match && strings.Contains(text, " "), code: match[0] == '`'}
}

func endsInDayWithDot(tokens sentence) bool {
	last := len(tokens) - 1
	return last > 0 && tokens[last].key == "." && strings.Trim(tokens[last-1].key, digits) == ""
}

const digits = "0123456789"

// parts splits text into runs of letters and digits, in lower case.
func parts(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) || isUnspaced(r) })
}

func firstPart(text string) string {
	if all := parts(text); len(all) > 0 {
		return all[0]
	}
	return ""
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isUnspaced reports whether a letter is of a script in which spaces do not set each word apart.
func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
