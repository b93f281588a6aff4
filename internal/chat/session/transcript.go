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
	var text strings.Builder
	fmt.Fprintf(&text, "# Assync chat %s\n", id)
	var state State
	asked := 0
	ask := func(turn int, message storedMessage) {
		if turn <= asked {
			return
		}
		asked = turn
		fmt.Fprintf(&text, "\n## You\n\n%s\n", message.Text)
		for _, attachment := range slices.Concat(message.Files, message.Images) {
			fmt.Fprintf(&text, "\nAttached: `%s`\n", attachment.Name)
		}
	}
	err := s.read(id, func(r record) bool {
		switch answered := state.apply(r); {
		case r.Type == typeMessage:
			ask(r.Turn, storedMessage{Text: r.Text, Files: r.Files, Images: r.Images})
		case r.Type == typeFailure:
			fmt.Fprintf(&text, "\n*No answer: `%s`*\n", r.Error)
		case answered:
			ask(r.Turn, *r.Message) // if the message's own record is lost
			if r.Facts != "" {
				r.Text = fenced(r.Text)
			}
			fmt.Fprintf(&text, "\n## Assync\n\n%s\n", strings.TrimSpace(r.Text))
		}
		return true
	})
	return secret.Hide(termtext.Clean(text.String())), err
}

// fenced puts text in a code block, whose fence is longer than any inside it.
func fenced(text string) string {
	longest := 2
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "text\n" + text + "\n" + fence
}
