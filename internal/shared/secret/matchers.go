package secret

import (
	"slices"
	"strings"
)

// An alphabet says which bytes a credential is made of.
type alphabet func(byte) bool

func digit(c byte) bool        { return '0' <= c && c <= '9' }
func upper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func lower(c byte) bool        { return 'a' <= c && c <= 'z' }
func upperOrDigit(c byte) bool { return upper(c) || digit(c) }
func alphanumeric(c byte) bool { return lower(c) || upperOrDigit(c) }
func base64URL(c byte) bool    { return alphanumeric(c) || c == '-' || c == '_' }
func base64(c byte) bool       { return alphanumeric(c) || strings.IndexByte("+/=", c) >= 0 }

// leading returns the start of the text, as far as it is in the alphabet.
func (a alphabet) leading(text string) string {
	end := 0
	for end < len(text) && a(text[end]) {
		end++
	}
	return text[:end]
}

// trailing returns the end of the text, as far as it is in the alphabet.
func (a alphabet) trailing(text string) string {
	start := len(text)
	for start > 0 && a(text[start-1]) {
		start--
	}
	return text[start:]
}

func head(text string, length int) string { return text[:min(length, len(text))] }

// token matches a word that is the prefix and then at least length random characters.
func token(letters alphabet, length int) matcher {
	return func(text string, start, end int) (from, to int) {
		if !endsWord(text[:start]) {
			return 0, 0
		}
		body := randomRun(text[end:], letters, length)
		if body == "" {
			return 0, 0
		}
		return start, end + len(body)
	}
}

// assigned matches a random value that is known only by the name it is assigned to.
func assigned(letters alphabet, length int) matcher {
	const maxGap = 16
	return func(text string, _, end int) (from, to int) {
		gap := head(text[end:], maxGap)
		from = end + len(gap) - len(strings.TrimLeft(gap, " \t=:\"'\\"))
		return from, from + len(randomRun(text[from:], letters, length))
	}
}

// endsWord reports whether a new word can start after the text. Some escapes
// end in a letter or a digit, though they stand for a space or the like.
func endsWord(text string) bool {
	fromEnd := func(n int) string { return text[max(0, len(text)-n):] }
	switch {
	case text == "", !alphanumeric(text[len(text)-1]):
		return true
	case strings.HasSuffix(text, "m") && strings.Contains(fromEnd(6), "["): // a terminal's colour code
		return true
	}
	// These are the escapes \n, %20 and \u0020.
	return fromEnd(2)[0] == '\\' || fromEnd(3)[0] == '%' || strings.HasPrefix(fromEnd(6), `\u`)
}

// randomRun returns the run of the alphabet that starts the text, unless it is
// shorter than length, a placeholder, or a name such as fix-login-page.
func randomRun(text string, letters alphabet, length int) string {
	const judged = 80 // more than any length in the table
	sample := letters.leading(head(text, judged))
	if len(sample) < length || isPlaceholder(sample) {
		return ""
	}
	for part := range strings.FieldsFuncSeq(sample, isSeparator) {
		if !couldBeWord(part) {
			return letters.leading(text)
		}
	}
	return ""
}

func isSeparator(r rune) bool { return r == '-' || r == '_' }

func couldBeWord(part string) bool {
	const longestWord = 15
	return len(part) <= longestWord && !mixesCase(part[1:])
}

func mixesCase(text string) bool {
	return text != strings.ToLower(text) && text != strings.ToUpper(text)
}

func isPlaceholder(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"example", "placeholder", "redacted", "xxxxxx", "0000000000"},
		func(word string) bool { return strings.Contains(text, word) })
}

// privateKey matches a PEM or PGP block, whole or cut off. The first line of
// one, with no key after it, is only a mention.
func privateKey(text string, start, end int) (from, to int) {
	const maxHeaders, minLine, minLastLine = 320, 48, 16
	label := alphabet(func(c byte) bool { return upperOrDigit(c) || c == ' ' }).leading(text[end:])
	headers, closed := strings.CutPrefix(head(text[end+len(label):], maxHeaders), "-----")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return 0, 0
	}
	headers, _, _ = strings.Cut(headers, "-----")
	headers, _, _ = strings.Cut(headers, `":`) // What follows is another field of a JSON object.
	lines := base64Runs(headers, minLine)
	if len(lines) == 0 || !mixesCase(headers[lines[0].from:lines[0].to]) {
		return 0, 0
	}
	bodyStart := end + len(label) + len("-----") + lines[0].from

	// Between its lines, a key may have the quotes of source code or of a mail.
	inBlock := alphabet(func(c byte) bool { return base64(c) || strings.IndexByte(" \t\r\n\\\"',>#", c) >= 0 })
	body := inBlock.leading(text[bodyStart:])
	if footer := "-----END " + label + "-----"; strings.HasPrefix(text[bodyStart+len(body):], footer) {
		return start, bodyStart + len(body) + len(footer)
	}
	body, _, _ = strings.Cut(body, `"`)
	lines = base64Runs(body, minLastLine)
	return start, bodyStart + lines[len(lines)-1].to
}

// base64Runs finds the runs of base64 that have at least the given length.
func base64Runs(text string, length int) []match {
	var runs []match
	for at := 0; at < len(text); at++ {
		run := len(alphabet(base64).leading(text[at:]))
		if run >= length {
			runs = append(runs, match{from: at, to: at + run})
		}
		at += run
	}
	return runs
}

// webToken matches header.payload.signature. It is found by its payload, as
// both that and the header are JSON objects in base64, which start with eyJ.
func webToken(text string, start, end int) (from, to int) {
	const minSignature = 20
	letters := alphabet(base64URL)
	before := letters.trailing(text[:start])
	header := strings.Index(before, "eyJ")
	dot := end + len(letters.leading(text[end:]))
	afterDot, signed := strings.CutPrefix(text[dot:], ".")
	signature := randomRun(afterDot, letters, minSignature)
	if header < 0 || !signed || signature == "" {
		return 0, 0
	}
	return start - len(before) + header, dot + len(".") + len(signature)
}

// urlPassword matches the password in scheme://user:password@host.
func urlPassword(text string, _, end int) (from, to int) {
	inAuthority := alphabet(func(c byte) bool { return c > ' ' && strings.IndexByte("/?\"`\\<>", c) < 0 })
	authority := inAuthority.leading(text[end:])
	userInfo := authority[:max(0, strings.LastIndexByte(authority, '@'))]
	user, password, _ := strings.Cut(userInfo, ":")
	isURL := !strings.ContainsAny(user, "[^") && !isPortInList(password) // A user with those marks is a pattern.
	if !isURL || password == user || isSamplePassword(password) {
		return 0, 0
	}
	from = end + len(user) + len(":")
	return from, from + len(password)
}

// isPortInList recognises what only looks like a password in "http://host:8080,me@example.com".
func isPortInList(text string) bool {
	rest := strings.TrimLeft(text, "0123456789")
	return rest != text && strings.ContainsAny(head(rest, 1), ",;|)]'")
}

// isSamplePassword recognises what docs and templates put in a password's place.
func isSamplePassword(password string) bool {
	const shortest = 4 // Shorter ones are verbs such as %s, and stand-ins such as pw.
	if len(password) < shortest || isPlaceholder(password) {
		return true
	}
	if isTemplateVariable(password) || strings.Trim(password, "*.…xX") == "" {
		return true
	}
	standIns := []string{"password", "mypassword", "pass", "passwd", "secret", "token", "change", "changeme", "postgres", "test", "dev"}
	words := strings.FieldsFunc(strings.ToLower(password), isSeparator)
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(standIns, word) })
}

// isTemplateVariable recognises $NAME, ${name}, {{name}}, [name] and the like.
func isTemplateVariable(text string) bool {
	if name, found := strings.CutPrefix(text, "$"); found && !mixesCase(name) {
		return true
	}
	return strings.HasSuffix(text, "}") || strings.HasSuffix(text, "]")
}
