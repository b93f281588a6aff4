package session

import (
	"fmt"
	"slices"
	"strings"

	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

// Transcript returns a session's messages and checked answers as Markdown.
func (s Store) Transcript(id string) (string, error) {
	session, err := s.Read(id)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "# Assync chat %s\n", id)
	for _, e := range session.Exchanges {
		fmt.Fprintf(&text, "\n## You\n\n%s\n", e.Message.Text)
		for _, attachment := range slices.Concat(e.Message.Files, e.Message.Images) {
			fmt.Fprintf(&text, "\nAttached: `%s`\n", attachment.Name)
		}
		switch {
		case e.Failure != "":
			fmt.Fprintf(&text, "\n*No answer: `%s`*\n", e.Failure)
		case e.Answer != nil && e.Answer.Facts != "":
			fmt.Fprintf(&text, "\n## Assync\n\n%s\n", fenced(e.Answer.Text))
		case e.Answer != nil:
			fmt.Fprintf(&text, "\n## Assync\n\n%s\n", strings.TrimSpace(e.Answer.Text))
		}
	}
	return secret.Hide(termtext.Clean(text.String())), nil
}

// fenced puts text in a code block, whose fence is longer than any inside it.
func fenced(text string) string {
	fence := "```"
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		fence = max(fence, run+"`")
	}
	return fence + "text\n" + text + "\n" + fence
}
