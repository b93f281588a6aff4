package grounding

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// token is a word or a mark of punctuation. Emphasis and emoji make none.
type token struct {
	sense
	text    string // as written; for an id, as the ledger writes it
	lower   string
	code    bool // in backticks
	quoted  bool
	elided  bool   // an ellipsis follows
	tail    bool   // an ellipsis comes before
	apposed bool   // an id that stood in brackets after its description
	inner   tokens // of an aside
}

type tokens []token

func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{sense: sense{class: edge}}
	}
	return ts[i]
}

// No rule looks further than these many tokens, which keeps the check linear.
const (
	maxLookBack = 16
	maxSkip     = 64
)

// skip returns the first index from i, in steps of step, of a token not in c.
func (ts tokens) skip(i, step int, c class) int {
	for n := 0; n < maxSkip && i >= 0 && i < len(ts) && ts[i].is(c); n++ {
		i += step
	}
	return i
}

func (ts tokens) has(c class) bool {
	for i := range ts {
		if ts[i].is(c) {
			return true
		}
	}
	return false
}

func tokenize(line string) tokens {
	ts := make(tokens, 0, len(line)/5+1)
	code, quoteEnd := false, 0
	for i := 0; i < len(line); {
		r, size := utf8.DecodeRuneInString(line[i:])
		t := token{code: code, quoted: i < quoteEnd}
		switch {
		case isWordRune(r) || isClitic(line, i):
			size = wordLength(line[i:])
			t.text, t.lower = line[i:i+size], strings.ToLower(line[i:i+size])
			t.sense = lookup(t.lower)
			t.elided = strings.HasPrefix(line[i+size:], "…") || strings.HasPrefix(line[i+size:], "...")
			t.tail = strings.HasSuffix(line[:i], "…")
			ts = ts.appendWord(t)
		case r == '`':
			code = !code
		case i >= quoteEnd && quotation(line, i) > 0:
			quoteEnd = i + quotation(line, i)
		default:
			t.text = line[i : i+size]
			if t.class = punctuation(r, line[:i], line[i+size:]); t.class != 0 {
				ts = append(ts, t)
			}
		}
		i += size
	}
	return ts
}

// appendWord joins t to the word before it if the two are a known phrase.
func (ts tokens) appendWord(t token) tokens {
	if last := ts.at(len(ts) - 1); last.lower != "" {
		if phrase, ok := lexicon()[last.lower+"-"+t.lower]; ok {
			t.sense, t.text, t.lower = phrase, last.text+" "+t.text, last.lower+"-"+t.lower
			ts = ts[:len(ts)-1]
		}
	}
	return append(ts, t)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isClitic reports whether 's, 're, 've or 'll starts at i.
func isClitic(line string, i int) bool {
	return line[i] == '\'' && i > 0 && line[i-1] != ' ' && lookup(line[i:i+wordLength(line[i:])]).class&(link|modal) != 0
}

// wordLength keeps ids, paths and branch names whole.
func wordLength(text string) int {
	first, end := utf8.DecodeRuneInString(text)
	if isUnspaced(first) {
		return max(end, longestKnown(text))
	}
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		if r == '\'' && strings.HasPrefix(text[end-1:], "n't") || strings.ContainsRune("_-/.", r) {
			r, _ = utf8.DecodeRuneInString(text[end+1:])
		}
		if !isWordRune(r) || isUnspaced(r) {
			break
		}
		end += size
	}
	return end
}

// longestKnown finds the words of a script that has no spaces.
func longestKnown(text string) int {
	const longest = 24
	for n := min(len(text), longest); n > 0; n-- {
		if _, ok := lexicon()[text[:n]]; ok {
			return n
		}
	}
	return 0
}

func isUnspaced(r rune) bool { return r >= 0x2e80 }

// maxQuotation bounds the search for a closing mark, and so keeps it linear.
const maxQuotation = 600

// quotation returns the length of the quotation that opens at i, or 0.
func quotation(line string, i int) int {
	for _, marks := range [...][2]string{{`"`, `"`}, {"“", "”"}, {"„", "“"}, {"«", "»"}, {"「", "」"}, {"~~", "~~"}, {"'", "'"}, {"‘", "'"}} {
		rest, opens := strings.CutPrefix(line[i:min(len(line), i+maxQuotation)], marks[0])
		if !opens || marks[0] == "'" && i > 0 && line[i-1] != ' ' && line[i-1] != '(' {
			continue
		}
		if end := strings.Index(rest, marks[1]); end >= 0 {
			return len(marks[0]) + end + len(marks[1])
		}
	}
	return 0
}

func punctuation(r rune, before, after string) class {
	switch r {
	case '(', '[', '{', '（':
		return opening
	case ')', ']', '}', '）':
		return closing
	case ':', '=', '：':
		return colon
	case '—', '–', '|', '·', '•', '\t':
		return dash
	case '-':
		if strings.HasSuffix(before, " ") && strings.HasPrefix(strings.TrimPrefix(after, "-"), " ") {
			return dash
		}
	case '→', '⇒', '➜', '>':
		return dash | arrow
	case ',', '，', '、', '/':
		return comma
	case '.':
		if !strings.HasSuffix(before, ".") && !strings.HasPrefix(after, ".") {
			return stop
		}
	case ';', '!', '。', '；':
		return stop
	case '?', '？':
		return stop | query
	case '@', '&', '$':
		return lookup(string(r)).class
	case '❌', '✗', '✘', '≠':
		if strings.Trim(after, " |") == "" || r == '≠' {
			return negation
		}
	}
	return 0
}
