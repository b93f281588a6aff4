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

// refuseRepeats fails if a flag that holds one value was given twice. The
// parser would keep the last one, and say nothing.
func refuseRepeats(parsed *kong.Context) error {
	seen := map[*kong.Flag]bool{}
	for _, step := range parsed.Path {
		flag := step.Flag
		if flag == nil || flag.IsBool() || flag.IsCumulative() {
			continue
		}
		if seen[flag] {
			return fault.New(fault.Usage, "--%s is given more than once, but holds one value", flag.Name).
				WithHint("Give it once. Quoted text can have several lines.")
		}
		seen[flag] = true
	}
	return nil
}

// ReadPipedText puts the text of stdin in the place of a value that is "-". In
// a list, each line becomes an item. A flag or an argument that names a file
// keeps its "-" with the tag stdin:"no". It reports whether it read stdin.
func ReadPipedText(parsed *kong.Context, stdin io.Reader) (bool, error) {
	var reader *kong.Value
	for _, value := range givenValues(parsed) {
		for _, text := range textsOf(value.Target) {
			if text.String() != "-" || !TakesPipedText(value) {
				continue
			}
			if reader != nil {
				return false, fault.New(fault.Usage, "both %s and %s are -, but stdin holds one text", reader.ShortSummary(), value.ShortSummary()).
					WithHint(`Pipe in one of them, and give the other as "$(cat FILE)".`)
			}
			reader = value
		}
	}
	if reader == nil {
		return false, nil
	}
	piped, err := readText(stdin, reader.ShortSummary())
	if err == nil {
		replaceDash(reflect.Indirect(reader.Target), piped)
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
// read. It takes none and never blocks, so it misses a writer that is yet to write.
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
