package console

import (
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"
)

// editor is the text at the prompt. We have our own because the ready-made ones
// build on Lip Gloss, which runs tmux at start-up and so hands it the API key.
type editor struct {
	before, after string // the text on each side of the cursor
	killed        string // what Ctrl-Y brings back
	// growing holds before with room to spare, since a paste that is not marked comes key by key.
	growing strings.Builder

	history  []string // oldest first
	recalled int      // how far back the text is from; 0 for the user's new text
	unsent   string   // that new text, while an older one shows
}

func (e *editor) text() string { return e.before + e.after }

func (e *editor) isEmpty() bool { return e.before == "" && e.after == "" }

func (e *editor) insert(text string) {
	if e.growing.String() != e.before { // Two strings that share their bytes compare at once.
		e.growing.Reset()
		e.growing.WriteString(e.before)
	}
	e.growing.WriteString(text)
	e.before = e.growing.String()
}

// take returns the text, and empties the editor.
func (e *editor) take() string {
	text := e.text()
	e.before, e.after, e.recalled = "", "", 0
	return text
}

func (e *editor) remember(text string) {
	if len(e.history) == 0 || e.history[len(e.history)-1] != text {
		e.history = append(e.history, text)
	}
}

// press applies one of readline's editing keys.
func (e *editor) press(key string) {
	lineStart := strings.LastIndexByte(e.before, '\n') + 1
	restOfLine, _, _ := strings.Cut(e.after, "\n")
	switch key {
	case "left", "ctrl+b":
		e.move(-lastCharacter(e.before))
	case "right", "ctrl+f":
		e.move(firstCharacter(e.after))
	case "alt+left", "ctrl+left", "alt+b":
		e.move(-lastWord(e.before))
	case "alt+right", "ctrl+right", "alt+f":
		e.move(firstWord(e.after))
	case "home", "ctrl+a":
		e.move(lineStart - len(e.before))
	case "end", "ctrl+e":
		e.move(len(restOfLine))
	case "backspace", "ctrl+h":
		e.cut(-lastCharacter(e.before))
	case "delete", "ctrl+d":
		e.cut(firstCharacter(e.after))
	case "ctrl+w", "alt+backspace":
		e.killed = e.cut(-lastWord(e.before))
	case "alt+d":
		e.killed = e.cut(firstWord(e.after))
	case "ctrl+u":
		e.killed = e.cut(lineStart - len(e.before))
	case "ctrl+k":
		e.killed = e.cut(len(restOfLine))
	case "ctrl+y":
		e.insert(e.killed)
	case "alt+enter", "shift+enter":
		e.insert("\n")
	case "up", "ctrl+p":
		if lineStart > 0 {
			e.move(lineStart - len(e.before) - 1)
		} else {
			e.recall(e.recalled + 1)
		}
	case "down", "ctrl+n":
		if restOfLine != e.after {
			e.move(len(restOfLine) + 1)
		} else {
			e.recall(e.recalled - 1)
		}
	}
}

// recall shows the message that was sent this many messages ago, if there is one.
func (e *editor) recall(to int) {
	if to < 0 || to > len(e.history) {
		return
	}
	if e.recalled == 0 {
		e.unsent = e.text()
	}
	e.before, e.after, e.recalled = e.unsent, "", to
	if to > 0 {
		e.before = e.history[len(e.history)-to]
	}
}

func (e *editor) move(offset int) {
	text, at := e.text(), len(e.before)+offset
	e.before, e.after = text[:at], text[at:]
}

// cut removes the bytes between the cursor and an offset from it.
func (e *editor) cut(offset int) (removed string) {
	if offset < 0 {
		e.before, removed = e.before[:len(e.before)+offset], e.before[len(e.before)+offset:]
	} else {
		removed, e.after = e.after[:offset], e.after[offset:]
	}
	return removed
}

// firstCharacter, lastCharacter, firstWord and lastWord return sizes in bytes. A
// character is what a reader sees as one, such as a letter with its accent.
func firstCharacter(text string) int {
	cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(text, -1)
	return len(cluster)
}

func lastCharacter(text string) (size int) {
	const longest = 64 // bytes of an emoji sequence
	for text = text[max(len(text)-longest, 0):]; text != ""; text = text[size:] {
		size = firstCharacter(text)
	}
	return size
}

func inWord(r rune) bool { return !unicode.IsSpace(r) }

func firstWord(text string) int {
	return len(text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(text, unicode.IsSpace), inWord))
}

func lastWord(text string) int {
	return len(text) - len(strings.TrimRightFunc(strings.TrimRightFunc(text, unicode.IsSpace), inWord))
}

// view lays out the rows around the cursor. Its work does not grow with the text.
func (e *editor) view(prompt string, width, height int) frame {
	reach := 4 * width * height // bytes, so at least a screenful of characters
	before := strings.ToValidUTF8(e.before[max(len(e.before)-reach, 0):], "")
	after := strings.ToValidUTF8(e.after[:min(len(e.after), reach)], "")

	wrap := func(text string) []string {
		return strings.Split(ansi.Hardwrap(strings.NewReplacer("\t", " ", "\n", "\n  ").Replace(text), width-1, true), "\n")
	}
	above := wrap(prompt + before)
	row := len(above) - 1
	rows := slices.Concat(above[:row], wrap(above[row]+after))
	first := max(row-height+1, 0)
	return frame{rows: rows[first:min(first+height, len(rows))], row: row - first, column: ansi.StringWidth(above[row])}
}
