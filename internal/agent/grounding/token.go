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
	lower   string // empty for a mark
	inner   tokens // of an aside
	literal bool   // in backticks, or quoted by itself
	masked  bool   // part of a title, a quotation or a command
	elided  bool   // an ellipsis adjoins it
	apposed bool   // an id that stood in brackets after its description
}

type tokens []token

func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{sense: sense{class: edge}}
	}
	return ts[i]
}

// maxSkip is as far as any rule looks, which keeps the check linear.
const maxSkip = 32

// skip returns the first index from i, in steps of step, of a token not in c.
func (ts tokens) skip(i, step int, c class) int {
	for n := 0; n < maxSkip && i >= 0 && i < len(ts) && ts[i].is(c); n++ {
		i += step
	}
	return i
}

// classes returns all the parts that the tokens can play.
func (ts tokens) classes() (all class) {
	for i := range ts {
		all |= ts[i].class
	}
	return all
}

func (ts tokens) has(c class) bool { return ts.classes().is(c) }

func (c *checker) tokenize(line string) tokens {
	ts := make(tokens, 0, len(line)/5+1)
	code, maskEnd, quoteEnd := false, 0, 0
	for i, size := 0, 0; i < len(line); i += size {
		if size = 1; line[i] == ' ' {
			continue
		}
		if i >= max(maskEnd, quoteEnd) {
			quote := quotation(line, i)
			quoteEnd = i + len(quote)
			if isSpeech(quote) {
				maskEnd = quoteEnd
			} else {
				maskEnd = i + max(c.titleLength(line[i:]), commandLength(line[i:], code, i == 0))
			}
		}
		r, _ := utf8.DecodeRuneInString(line[i:])
		t := token{literal: code || i < quoteEnd, masked: i < maskEnd}
		if size = wordLength(line[i:]); isWordRune(r) || isClitic(line, i) || isRootedPath(line, i) {
			t.text, t.lower = line[i:i+size], strings.ToLower(line[i:i+size])
			t.sense = lookup(t.lower)
			t.elided = strings.HasPrefix(line[i+size:], "…") || strings.HasPrefix(line[i+size:], "...") || strings.HasSuffix(line[:i], "…")
			ts = ts.appendWord(t)
			continue
		}
		_, size = utf8.DecodeRuneInString(line[i:])
		code = code != (r == '`')
		if t.text, t.class = line[i:i+size], punctuation(line, i, size); t.class != 0 {
			ts = append(ts, t)
		}
	}
	return ts
}

// appendWord joins t to the word before it if the two are a known phrase.
func (ts tokens) appendWord(t token) tokens {
	if last := ts.at(len(ts) - 1); last.lower != "" && last.masked == t.masked {
		if phrase, ok := lexicon()[last.lower+"-"+t.lower]; ok {
			t.sense, t.text, t.lower = phrase, last.text+" "+t.text, last.lower+"-"+t.lower
			ts = ts[:len(ts)-1]
		}
	}
	return append(ts, t)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isUnspaced(r rune) bool { return r >= 0x2e80 }

// isClitic reports whether 's, 're, 've or 'll starts at i.
func isClitic(line string, i int) bool {
	return line[i] == '\'' && i > 0 && line[i-1] != ' ' && lookup(line[i:i+wordLength(line[i:])]).is(verb|modal)
}

// isRootedPath reports whether the slash at i starts a path, and parts no list.
func isRootedPath(line string, i int) bool {
	return line[i] == '/' && (i == 0 || line[i-1] == ' ') && strings.Count(line[i:i+wordLength(line[i:])], "/") > 1
}

// wordLength keeps ids, paths and branch names whole. In a script that has no
// spaces it takes the longest known word.
func wordLength(text string) int {
	const longestUnspaced = 24
	first, end := utf8.DecodeRuneInString(text)
	if isUnspaced(first) {
		n := min(len(text), longestUnspaced)
		for n > end && lexicon()[text[:n]].class == 0 {
			n--
		}
		return n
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

// punctuation returns the class of the mark at i, if it has one there.
func punctuation(line string, i, size int) class {
	before, mark, after := line[:i], line[i:i+size], line[i+size:]
	switch {
	case mark == "\t", mark == "-" && strings.HasSuffix(before, " ") && strings.HasPrefix(strings.TrimPrefix(after, "-"), " "):
		return dash
	case mark == "." && (strings.HasSuffix(before, ".") || strings.HasPrefix(after, ".")), mark == "❌" && after != "":
		return 0
	}
	return lexicon()[mark].class
}
