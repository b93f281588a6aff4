package cli

import (
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"assync/internal/shared/fault"
	"assync/internal/shared/textfile"
)

const maxPipedText = 1 << 20

// replaceDash returns the text of stdin, or before that is read, notes who wants it.
// For a list it returns the first line, and leaves the others to the parser as more items.
func (t *Text) replaceDash(ctx *kong.DecodeContext) (string, error) {
	switch {
	case t.Piped == nil:
		t.Piped = ctx.Value
		return "-", nil
	case t.stdinText == "":
		return "", fault.New(fault.Usage, "both %s and %s are -, but stdin holds one text", t.Piped.ShortSummary(), ctx.Value.ShortSummary()).
			WithHint(`Pipe in one of them, and give the other as "$(cat FILE)".`)
	case !ctx.Value.IsSlice():
		return t.stdinText, nil
	}
	var items []kong.Token
	for line := range strings.Lines(t.stdinText) {
		if line = strings.TrimSpace(line); line != "" {
			items = append(items, kong.Token{Value: textMark + line})
		}
	}
	*ctx.Scan = *kong.ScanFromTokens(append(items, ctx.Scan.PeekAll()...)...)
	return ctx.Scan.Pop().String(), nil
}

func readText(stdin io.Reader, name string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(stdin), maxPipedText+1))
	text := strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
	switch {
	case err != nil:
		return "", fault.New(fault.Usage, "cannot read %s from stdin: %w", name, err)
	case len(data) > maxPipedText:
		return "", fault.New(fault.InputTooLarge, "the text for %s is over the limit of %d MiB", name, maxPipedText>>20).WithHint("Shorten it.")
	case text == "":
		// The command before the pipe has probably failed, and a blank would erase the field.
		return "", fault.New(fault.Usage, "%s is -, but stdin holds no text", name).WithHint("Pipe the text in, or give it in place of the dash.")
	}
	return text, nil
}

// TextWaits reports whether stdin is a pipe or a file with text that nobody has
// read. It takes none and never blocks. So it misses a writer that is yet to write,
// which looks the same as the idle pipe that ssh or a CI runner gives every command.
func TextWaits(stdin *os.File) bool {
	info, err := stdin.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0 && holdsUnread(stdin)
}
