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

// readPiped returns the text of stdin. For a list it returns the first line, and leaves the others to the parser as more items.
func (t *Text) readPiped(ctx *kong.DecodeContext) (string, error) {
	name := ctx.Value.ShortSummary()
	if t.Piped != nil {
		return "", fault.New(fault.Usage, "both %s and %s are -, but stdin holds one text", t.Piped.ShortSummary(), name).
			WithHint(`Pipe in one of them, and give the other as "$(cat FILE)".`)
	}
	t.Piped = ctx.Value
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(t.Stdin), maxPipedText+1))
	text := strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
	switch {
	case err != nil:
		return "", fault.New(fault.Usage, "cannot read %s from stdin: %w", name, err)
	case len(data) > maxPipedText:
		return "", fault.New(fault.InputTooLarge, "the text for %s is over the limit of %d MiB", name, maxPipedText>>20).WithHint("Shorten it.")
	case text == "":
		// The command before the pipe has probably failed, and a blank would erase the field.
		return "", fault.New(fault.Usage, "%s is -, but stdin holds no text", name).WithHint("Pipe the text in, or give it in place of the dash.")
	case !ctx.Value.IsSlice():
		return text, nil
	}
	var items []kong.Token
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			items = append(items, kong.Token{Value: textMark + line})
		}
	}
	*ctx.Scan = *kong.ScanFromTokens(append(items, ctx.Scan.PeekAll()...)...)
	return ctx.Scan.Pop().String(), nil
}

// TextWaits reports whether stdin is a pipe or a file with text that nobody has
// read. It takes none and never blocks. So it misses a writer that is yet to write,
// which looks the same as the idle pipe that ssh or a CI runner gives every command.
func TextWaits(stdin *os.File) bool {
	info, err := stdin.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0 && holdsUnread(stdin)
}
