package grounding

import (
	"strings"
	"unicode"

	"assync/internal/agent/evidence"
)

func (c *checker) checkHashes(t token) {
	for _, part := range parts(t.text) {
		if !isHash(part) || !strings.ContainsAny(part, digits) { // "defaced" is a word
			continue
		}
		isInID := t.holdsID() && strings.Contains(t.key, "_"+part)
		if !isInID && !c.known.hasPhrase(part) {
			c.report("no tool returned the id or commit hash %s", t.text)
		}
	}
}

func isHash(word string) bool { return len(word) >= evidence.MinHash && evidence.IsHex(word) }

// checkName wants a ref to be in the evidence exactly, and a name in some form.
func (c *checker) checkName(s sentence, at int) {
	t := s[at]
	isUnknownRef := t.isRef() && !c.known.words[t.key]
	if isUnknownRef || c.isName(s, at) && !c.known.hasName(t.key) {
		c.report("the evidence does not name %s", t.text)
	}
}

// isRef reports whether a word looks like SHOP-63 or gh#915.
func (t token) isRef() bool {
	return t.isWord() && strings.ContainsAny(t.key, "-#") && unicode.IsDigit(rune(t.key[len(t.key)-1]))
}

// isName reports whether a word names someone or something: it is a known name,
// or has a capital that its place does not explain.
func (c *checker) isName(s sentence, at int) bool {
	t := s[at]
	switch {
	case t.is("agent"), c.people[t.key], c.strict && t.is("day", "role"):
		return true
	case t.isListed(), !t.isWord():
		return false
	}
	followsWord := at > 0 && s[at-1].isWord()
	if !followsWord || !unicode.IsUpper([]rune(t.text)[0]) {
		return false
	}
	return !c.inGerman && !s.has("german")
}

// checkQuotation wants a quotation word for word. For words alone it is enough
// that the evidence holds each of its words.
func (c *checker) checkQuotation(t token) {
	words := strings.Fields(t.key)
	switch {
	case c.known.hasPhrase(t.key):
	case len(words) > 0 && meaningOf(words[0]).is("program"):
		if c.strict && t.holdsID() || c.hasUnknownVerb(words) {
			c.report("no tool returned the command %q", t.text)
		}
	case c.strict, !c.known.hasParts(t.key):
		c.report("the evidence does not hold the quotation %q", t.text)
	}
}

// hasUnknownVerb reports whether a command such as "assync handoff approve" has
// a verb that neither our CLI nor the evidence knows.
func (c *checker) hasUnknownVerb(command []string) bool {
	if len(command) < 3 || command[0] != "assync" {
		return false
	}
	noun, verb := command[1], command[2]
	if meaningOf(noun).is("subcommand") || meaningOf(verb).is("subcommand") {
		return false
	}
	return c.strict || meaningOf(noun).is("kind") && !c.known.hasParts(verb)
}
