package suite

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// smallNumbers are the English words for 0 to 12, as alternatives of a pattern.
const smallNumbers = "zero|no|none one two three four five six seven eight nine ten eleven twelve"

var (
	startsWord = regexp.MustCompile(`^\w`)
	endsWord   = regexp.MustCompile(`\w$`)
)

// said tells whether the pattern matches and is not denied: "not blocked" does not say blocked.
func said(pattern *regexp.Regexp, text string) bool {
	return slices.ContainsFunc(pattern.FindAllStringIndex(text, -1), func(at []int) bool { return !endsInDenial(text[:at[0]]) })
}

func endsInDenial(text string) bool {
	const longest = 32
	text = text[max(0, len(text)-longest):]
	words := strings.Fields(strings.ToLower(text[strings.LastIndexByte(text, '\n')+1:]))
	for _, word := range slices.Backward(words) {
		if !slices.Contains([]string{"has", "been", "yet", "currently"}, word) {
			return slices.Contains([]string{"not", "never", "nothing"}, word) || strings.HasSuffix(word, "n't")
		}
	}
	return false
}

// literal matches text as whole words.
func literal(text string) *regexp.Regexp {
	text = plain(text)
	edge := func(at *regexp.Regexp) string {
		if at.MatchString(text) {
			return `\b`
		}
		return ""
	}
	return regexp.MustCompile("(?i)" + edge(startsWord) + regexp.QuoteMeta(text) + edge(endsWord))
}

// number matches n in digits or, if small, as an English word, but not within an id, a date or a decimal.
func number(n int) *regexp.Regexp {
	forms := strings.Join(strings.Split(strconv.Itoa(n), ""), ",?")
	if words := strings.Fields(smallNumbers); n < len(words) {
		forms += "|" + words[n]
	}
	return regexp.MustCompile(`(?i)(?:^|[^\w.,:/#-])(?:` + forms + `)(?:$|[^\w.,:/-]|[.,:](?:$|\D))`)
}

// holdsStart tells whether printed holds the start of value, since code may shorten a long one.
func holdsStart(printed, value string) bool {
	const enough = 40
	start := []rune(squeeze(value))
	return strings.Contains(squeeze(printed), string(start[:min(len(start), enough)]))
}

func squeeze(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(plain(text)), " "))
}
