package grounding

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"assync/internal/agent/adapter"
)

// token is a word, a quotation or a mark of punctuation.
type token struct {
	text string // as written, but without quotation marks
	key  string // the text in lower case, by which it is looked up
	meaning
	quoted  bool            // it is a quotation or a span of code, of several words
	code    bool            // it stands in backticks
	record  *adapter.Record // the record whose id or ref it is
	titleOf *adapter.Record // the record whose title it is
}

// number is the value of a token in the class "number".
func (t token) number() int {
	number, _ := strconv.Atoi(t.value("number"))
	return number
}

func (t token) isUnlisted() bool { return t.isWord() && t.meaning == nil }

func (t token) isWord() bool { return !t.quoted && strings.ContainsFunc(t.key, isWordRune) }

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		bullet        = `(^\s*(?:[-*+•]|\d+[.)])\s)`
		quotation     = "`[^`]+`" + `|"[^"]+"|[“„«「][^“”»」]+[“”»」]`
		groupedNumber = `\d{1,3}(?:,\d{3})+\b`
		letters       = `[\p{Latin}\p{Cyrillic}\p{Greek}\pN]+`
		// A word keeps the marks inside it, as feat/pay does, and the ellipsis of a shortened id.
		word = letters + `(?:[-_/.#']` + letters + `)*(?:…|\.\.\.)?|[^\PL\p{Latin}]+`
		mark = `[^\s*_]` // Markdown's emphasis is left out
	)
	return regexp.MustCompile(strings.Join([]string{bullet, quotation, groupedNumber, word, mark}, "|"))
})

// tokenize splits a line into tokens. Any bullet is "-", and a listed phrase such as "in progress" is one token.
func tokenize(line string) (tokens sentence) {
	meanings, spacer := lexicon()
	line = strings.NewReplacer("’", "'", "\u2011", "-", `\_`, "_").Replace(spacer.Replace(line))
	for _, match := range tokenPattern().FindAllStringSubmatch(line, -1) {
		text := strings.TrimSuffix(strings.Trim(match[0], "`\"“”„«»「」"), "'s")
		if match[1] != "" {
			text = "-"
		}
		t := token{text: text, key: strings.ToLower(text), quoted: strings.Contains(text, " "), code: match[0][0] == '`'}
		if strings.HasSuffix(t.key, "n't") {
			t.key = "not"
		}
		if last := len(tokens) - 1; last >= 0 && meanings[tokens[last].key+"-"+t.key] != nil {
			t.text, t.key, tokens = tokens[last].text+" "+t.text, tokens[last].key+"-"+t.key, tokens[:last]
		}
		t.meaning = meanings[t.key]
		if t.text == "May" && len(tokens) > 0 { // Inside a sentence this is the month, and not the verb.
			t.meaning = meanings["mai"]
		}
		if figure := strings.ReplaceAll(t.key, ",", ""); figure != "" && strings.Trim(figure, digits) == "" {
			t.meaning = meaning{"number": {figure}, "digits": {}}
		}
		tokens = append(tokens, t)
	}
	return tokens
}

const digits = "0123456789"

// parts splits text into runs of letters and digits, in lower case.
func parts(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) || isUnspaced(r) })
}

// plain is text in lower case, without its punctuation.
func plain(text string) string { return strings.Join(parts(text), " ") }

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isUnspaced reports whether a letter is of a script in which spaces do not set each word apart.
func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
