package markdown

// Palette styles text with attributes and the terminal's own colours. Those suit
// a light and a dark theme alike, so there is no need to ask which one is on.
type Palette struct {
	Plain bool // no colours, as NO_COLOR asks
}

// attribute wraps text in the codes that turn one attribute on and off, so that styles nest.
func attribute(on, off, text string) string {
	if text == "" {
		return ""
	}
	return "\x1b[" + on + "m" + text + "\x1b[" + off + "m"
}

func (p Palette) colour(code, text string) string {
	if p.Plain {
		return text
	}
	return attribute(code, "39", text)
}

// Bold is for headings and the user's words.
func (Palette) Bold(text string) string { return attribute("1", "22", text) }

// Faint is for all that is neither a message nor an answer.
func (Palette) Faint(text string) string { return attribute("2", "22", text) }

// Accent is for the prompt and for code.
func (p Palette) Accent(text string) string { return p.colour("36", text) }

// Yellow is for what needs attention.
func (p Palette) Yellow(text string) string { return p.colour("33", text) }

// Red is for failures.
func (p Palette) Red(text string) string { return p.colour("31", text) }
