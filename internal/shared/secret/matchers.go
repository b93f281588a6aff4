package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// These are the alphabets that credentials are made of.
const (
	upperOrDigit = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	alphanumeric = upperOrDigit + "abcdefghijklmnopqrstuvwxyz"
	base64URL    = alphanumeric + "-_"
	base64       = alphanumeric + "+/="
)

// anyOf compiles its patterns when they are first needed, which in most runs is never.
func anyOf(patterns ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) })
}

var (
	// A word can also start after a colour code, or after an escape such as \n, %20 or \u0020.
	wordEnd     = anyOf(`^$`, `[^[:alnum:]]$`, `(?s:\[.{0,4}m|\\.|%..?|\\u....)$`)
	placeholder = anyOf(`(?i)example|placeholder|redacted|xxxxxx|0000000000`)
	// An escape is passed whole, since half of one would break JSON.
	assignment = anyOf(`^([ \t=:"']|\\([bfnrt/]|u[[:xdigit:]]{4})?)*`)

	keyLabel = anyOf(`^[A-Z0-9 ]*PRIVATE KEY[A-Z0-9 ]*-----`)
	keyLine  = anyOf(`[[:alnum:]+/=]{48,}`)
	// Between its lines, a key may have the quotes of source code or of a mail.
	keyBody = anyOf(
		`^[[:alnum:]+/=\s\\',>#"]*-----END [A-Z0-9 ]*-----`,
		`^[[:alnum:]+/=\s\\',>#]*[[:alnum:]+/=]{16}`, // It is cut off, and ends with its last long line.
	)

	// A user's name with [ or ^ is part of a pattern, and not of a URL.
	userAndPassword = anyOf(`^([^\x00- /?"\x60\\<>:[^]*):([^\x00- /?"\x60\\<>]+)@`)
	notAPassword    = anyOf(
		`^\d+[,;|)\]']`, // a port, as in http://host:8080,me@example.com
		`^[*.…xX]+$`,
		`^\$(\P{Ll}*|\P{Lu}*)$|[}\]]$`, // a template's $NAME, ${name}, {{name}} or [name]
		`(?i:(^|[-_])(password|mypassword|pass|passwd|secret|token|change|changeme|postgres|test|dev)($|[-_]))`,
	)
)

// leading returns the start of the text, as far as it is in the alphabet.
func leading(text, alphabet string) string {
	return text[:len(text)-len(strings.TrimLeft(text, alphabet))]
}

func head(text string, length int) string { return text[:min(length, len(text))] }

// token matches a word that is the prefix and then at least length random characters.
func token(alphabet string, length int) matcher {
	const longestEscape = len(`\u0020`)
	return func(text string, start, end int) (from, to int) {
		if !startsRandom(text[end:], alphabet, length) || !wordEnd().MatchString(text[max(0, start-longestEscape):start]) {
			return 0, 0
		}
		return start, end + len(leading(text[end:], alphabet))
	}
}

// assigned matches a random value that is known only by the name it is assigned to.
func assigned(alphabet string, length int) matcher {
	const maxGap = 16
	return func(text string, _, end int) (from, to int) {
		from = end + len(assignment().FindString(head(text[end:], maxGap)))
		if !startsRandom(text[from:], alphabet, length) {
			return 0, 0
		}
		return from, from + len(leading(text[from:], alphabet))
	}
}

// startsRandom reports whether a run of the alphabet starts the text, and is not
// shorter than length, a placeholder, or a name such as fix-login-page.
func startsRandom(text, alphabet string, length int) bool {
	const judged = 80 // more than any length in the table
	const longestWord = 15
	sample := leading(head(text, judged), alphabet)
	if len(sample) < length {
		return false
	}
	parts := strings.FieldsFunc(sample, func(r rune) bool { return r == '-' || r == '_' })
	isRandom := slices.ContainsFunc(parts, func(part string) bool { return len(part) > longestWord || mixesCase(part[1:]) })
	return isRandom && !placeholder().MatchString(sample)
}

func mixesCase(text string) bool {
	return text != strings.ToLower(text) && text != strings.ToUpper(text)
}

// privateKey matches a PEM or PGP block, whole or cut off. The first line of
// one, with no key after it, is only a mention.
func privateKey(text string, start, end int) (from, to int) {
	const maxHeaders = 315
	label := keyLabel().FindString(text[end:])
	end += len(label)
	headers, _, _ := strings.Cut(head(text[end:], maxHeaders), "-----")
	headers, _, _ = strings.Cut(headers, `":`) // What follows is another field of a JSON object.
	line := keyLine().FindString(headers)
	if label == "" || !mixesCase(line) {
		return 0, 0
	}
	end += strings.Index(headers, line)
	return start, end + len(keyBody().FindString(text[end:]))
}

// webToken matches header.payload.signature. It is found by its payload, as
// both that and the header are JSON objects in base64, which start with eyJ.
func webToken(text string, start, end int) (from, to int) {
	const minSignature = 20
	word := len(strings.TrimRight(text[:start], base64URL))
	header := strings.Index(text[word:start], "eyJ")
	dot := end + len(leading(text[end:], base64URL))
	afterDot, signed := strings.CutPrefix(text[dot:], ".")
	if header < 0 || !signed || !startsRandom(afterDot, base64URL, minSignature) {
		return 0, 0
	}
	return word + header, dot + len(".") + len(leading(afterDot, base64URL))
}

// urlPassword matches the password in scheme://user:password@host, unless it is what docs and templates put there.
func urlPassword(text string, _, end int) (from, to int) {
	const shortest = 4 // Shorter ones are verbs such as %s, and stand-ins such as pw.
	authority, _, _ := strings.Cut(text[end:], "/")
	found := userAndPassword().FindStringSubmatch(authority)
	if found == nil {
		return 0, 0
	}
	user, password := found[1], found[2]
	if len(password) < shortest || password == user || placeholder().MatchString(password) || notAPassword().MatchString(password) {
		return 0, 0
	}
	from = end + len(user) + len(":")
	return from, from + len(password)
}
