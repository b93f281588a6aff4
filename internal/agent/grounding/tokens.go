package grounding

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"assync/internal/agent/evidence"
)

// token is a word, a quotation or a mark of punctuation.
type token struct {
	text string // as written, but without quotation marks
	key  string // in lower case
	meaning
	quoted  bool             // it is a quotation or a span of code, of several words
	code    bool             // it stands in backticks
	record  *evidence.Record // the one whose id or ref it is
	titleOf *evidence.Record
}

func (t token) isWord() bool { return !t.quoted && strings.ContainsFunc(t.key, isWordRune) }

// sentence is the tokens up to a full stop, a semicolon or the end of a line.
type sentence []token

// tokenPattern matches a quotation, a word with the marks inside it, or one other character.
var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	const letter = `[\p{Latin}\p{Cyrillic}\p{Greek}\pN]`
	return regexp.MustCompile("`[^`]+`" + `|"[^"]+"|[“„«「][^“”»」]+[“”»」]|` +
		`\d{1,3}(?:,\d{3})+\b|` + letter + `+(?:(?:[-_/.#']|\\_)` + letter + `+)*(?:…|\.\.\.)?|[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]+|\pL+|[^\s*_]`)
})

func tokenize(line string) []token {
	words := loadLexicon()
	if strings.ContainsFunc(line, isUnspaced) {
		line = words.spacer.Replace(line)
	}
	line = strings.NewReplacer("’", "'", "\u2011", "-", "current_branch", "current branch").Replace(line)
	var tokens []token
	for _, text := range tokenPattern().FindAllString(line, -1) {
		inner := strings.Trim(text, "`\"“”„«»「」")
		inner = strings.TrimSuffix(strings.ReplaceAll(inner, `\_`, "_"), "'s")
		next := token{text: inner, key: strings.ToLower(inner), quoted: inner != text && strings.Contains(inner, " "), code: text[0] == '`'}
		if strings.HasSuffix(next.key, "n't") || next.key == "cannot" {
			next.key = "not"
		}
		if last := len(tokens) - 1; last >= 0 && words.meanings[tokens[last].key+"-"+next.key] != nil {
			next.text, next.key, tokens = tokens[last].text+" "+next.text, tokens[last].key+"-"+next.key, tokens[:last]
		}
		if next.meaning = words.meanings[next.key]; next.text == "May" && len(tokens) > 0 {
			next.meaning = words.meanings["mayo"] // the month, and not the verb
		}
		if last := len(tokens) - 1; next.is("month") && last > 0 && tokens[last].key == "." && strings.Trim(tokens[last-1].key, "0123456789") == "" {
			tokens = tokens[:last] // the dot of "30. März" ends no sentence
		}
		tokens = append(tokens, next)
	}
	return tokens
}

func sentences(tokens []token) []sentence {
	var all []sentence
	start := 0
	for i, t := range tokens {
		if i == len(tokens)-1 || t.is("stop") && tokens[0].key != "|" { // a row of a table is one sentence
			all, start = append(all, tokens[start:i+1]), i+1
		}
	}
	return all
}

// has reports whether any token is of one of these classes.
func (s sentence) has(classes ...string) bool {
	return slices.ContainsFunc(s, func(t token) bool { return slices.ContainsFunc(classes, t.is) })
}

// parts splits text into runs of letters and digits, in lower case.
func parts(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) || isUnspaced(r) })
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
