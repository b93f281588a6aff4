package markdown

import "strings"

// The styles are attributes and the terminal's own colours. Those suit a light
// and a dark theme alike, so there is no need to ask which one is on.

// styled wraps text in the codes that turn one attribute on and off, so that styles nest.
func styled(on, off, text string) string { return "\x1b[" + on + "m" + text + "\x1b[" + off + "m" }

// Bold is for headings and the user's words.
func Bold(text string) string { return styled("1", "22", text) }

// Faint is for all that is neither a message nor an answer.
func Faint(text string) string { return styled("2", "22", text) }

// Accent is for the prompt and for code.
func Accent(text string) string { return styled("36", "39", text) }

// Yellow is for what needs attention.
func Yellow(text string) string { return styled("33", "39", text) }

// Red is for failures.
func Red(text string) string { return styled("31", "39", text) }

// WithoutColour takes the three colours out of text, and leaves the other styles.
func WithoutColour(text string) string {
	return strings.NewReplacer("\x1b[36m", "", "\x1b[33m", "", "\x1b[31m", "", "\x1b[39m", "").Replace(text)
}
