package query

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"assync/internal/shared/fault"
)

// token is a word of a query: a bare one, a text in quotes, or a field with its values.
type token struct {
	Term
	// text is a word's whole text. It is as it was typed, unless it was in quotes.
	text     string
	isQuoted bool
}

func tokenize(line string) (tokens []token, err error) {
	for rest := strings.TrimSpace(line); rest != ""; rest = strings.TrimSpace(rest) {
		var next token
		start := rest
		name, values, found := strings.Cut(rest, ":")
		if found && isFieldName(name) {
			name, next.Not = strings.CutPrefix(strings.ToLower(name), "-")
			next.Field = strings.ReplaceAll(name, "_", "-")
			next.Values, rest, err = cutValues(values)
			next.text = start[:len(start)-len(rest)]
		} else {
			next.isQuoted = closingQuote(rest) != 0
			next.text, rest, err = cutValue(rest, unicode.IsSpace)
		}
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, next)
	}
	return tokens, nil
}

func isFieldName(name string) bool {
	return strings.Trim(name, "-_") != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz-_") == ""
}

func cutValues(text string) (values []string, rest string, err error) {
	for more := true; more; {
		var value string
		if value, text, err = cutValue(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }); err != nil {
			return nil, "", err
		}
		if value = strings.TrimSpace(value); value != "" {
			values = append(values, value)
		}
		text, more = strings.CutPrefix(text, ",")
	}
	return values, text, nil
}

// cutValue takes a text in quotes from the start of text, or else all up to the first rune that ends a value.
func cutValue(text string, ends func(rune) bool) (value, rest string, err error) {
	closing := closingQuote(text)
	if closing == 0 {
		end := strings.IndexFunc(text+" ", ends)
		return text[:end], text[end:], nil
	}
	var inner strings.Builder
	isEscaped := false
	for at, r := range text {
		switch {
		case at == 0:
		case !isEscaped && r == closing:
			return inner.String(), text[at+utf8.RuneLen(r):], nil
		case !isEscaped && r == '\\':
			isEscaped = true
		default:
			isEscaped = false
			inner.WriteRune(r)
		}
	}
	return "", "", fault.New(Invalid, "%s lacks its closing quotation mark", Brief(text))
}

// closingQuote is the mark that ends the quotation with which text starts, or 0.
func closingQuote(text string) rune {
	switch first, _ := utf8.DecodeRuneInString(text); first {
	case '"', '\'':
		return first
	case '“':
		return '”'
	}
	return 0
}
