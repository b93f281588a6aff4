package cli

import (
	"bytes"
	"io"
	"os"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"assync/internal/shared/fault"
	"assync/internal/shared/textfile"
)

const maxPipedText = 1 << 20

// ReadPipedText puts the text of stdin in the place of a value that is "-". In
// a list, each line becomes an item. A flag or an argument that names a file
// keeps its "-" with the tag stdin:"no". It reports whether it read stdin.
func ReadPipedText(parsed *kong.Context, stdin io.Reader) (bool, error) {
	var dashed *kong.Value // the one whose value is "-"
	for _, value := range givenValues(parsed) {
		for _, text := range textsOf(value.Target) {
			if text.String() != "-" || !TakesPipedText(value) {
				continue
			}
			if dashed != nil {
				return false, fault.New(fault.Usage, "both %s and %s are -, but stdin holds one text", dashed.ShortSummary(), value.ShortSummary()).
					WithHint(`Pipe in one of them, and give the other as "$(cat FILE)".`)
			}
			dashed = value
		}
	}
	if dashed == nil {
		return false, nil
	}
	piped, err := readText(stdin, dashed.ShortSummary())
	if err == nil {
		replaceDash(reflect.Indirect(dashed.Target), piped)
	}
	return true, err
}

// TakesPipedText reports whether "-" stands for stdin in this flag or argument.
func TakesPipedText(value *kong.Value) bool {
	held := value.Target.Type()
	if held.Kind() == reflect.Pointer || held.Kind() == reflect.Slice {
		held = held.Elem()
	}
	return held.Kind() == reflect.String && value.Tag.Get("stdin") != "no"
}

// TextWaits reports whether stdin is a pipe or a file with text that nobody has
// read. It takes none and never blocks. So it misses a writer that is yet to write,
// which looks the same as the idle pipe that ssh or a CI runner gives every command.
func TextWaits(stdin *os.File) bool {
	info, err := stdin.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0 && holdsUnread(stdin)
}

func readText(stdin io.Reader, name string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(stdin), maxPipedText+1))
	switch {
	case err != nil:
		return "", fault.New(fault.Usage, "cannot read %s from stdin: %w", name, err)
	case len(data) > maxPipedText:
		return "", fault.New(fault.InputTooLarge, "the text for %s is over the limit of %d MiB", name, maxPipedText>>20).WithHint("Shorten it.")
	case !utf8.Valid(data):
		return "", fault.New(fault.Usage, "the text for %s is not valid UTF-8", name).WithHint("Convert it to UTF-8.")
	case len(bytes.TrimSpace(data)) == 0:
		// The command before the pipe has probably failed, and a blank would erase the field.
		return "", fault.New(fault.Usage, "%s is -, but stdin holds no text", name).WithHint("Pipe the text in, or give it in place of the dash.")
	}
	return strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n")), nil
}

func replaceDash(field reflect.Value, piped string) {
	if field.Kind() == reflect.String {
		field.SetString(piped)
		return
	}
	items := reflect.Zero(field.Type())
	for _, item := range textsOf(field) {
		if item.String() != "-" {
			items = reflect.Append(items, item)
			continue
		}
		for line := range strings.Lines(piped) {
			if line = strings.TrimSpace(line); line != "" {
				items = reflect.Append(items, reflect.ValueOf(line).Convert(item.Type()))
			}
		}
	}
	field.Set(items)
}
