package exchange

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
	"assync/internal/shared/textfile"
)

// maxLine has room for a record with thousands of long edits in its history.
const maxLine = 256 << 20

// conflictMarker matches the lines that git puts around the sides of a conflict.
// All that lies between them is read, as any version of a record can be merged.
var conflictMarker = regexp.MustCompile(`^(<{7,}|\|{7,}|={7,}|>{7,})( |$)`)

// linesOf decodes a file, and refuses one that is empty or cut short. It passes over the lines with known sums.
func linesOf(in io.Reader, known map[string]bool) sequence {
	return func(visit func(line) error) error {
		lines := bufio.NewScanner(textfile.NewReader(in))
		lines.Buffer(make([]byte, bufferSize), maxLine)
		var progress cutDetector
		number := 1
		for ; lines.Scan(); number++ {
			data := bytes.TrimSpace(lines.Bytes())
			if len(data) == 0 || conflictMarker.Match(data) || len(known) > 0 && known[sumOf(data)] {
				continue
			}
			decoded, err := decodeLine(data)
			if err != nil {
				return atLine(number, err)
			}
			decoded.number, decoded.bytes = number, len(data)
			progress.see(decoded)
			if err := visit(decoded); err != nil {
				return err
			}
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return atLine(number, fault.New(ledger.Invalid, "the line is longer than the limit of %d MiB", maxLine>>20))
		}
		if lines.Err() != nil {
			return atLine(number, fault.New(ledger.Invalid, "%w", lines.Err()).WithHint("Check that the file can be read."))
		}
		return progress.check()
	}
}

var errStop = errors.New("read enough")

// firstLine decodes the first line of a file, and reads no further.
func firstLine(in io.Reader) (first line, err error) {
	err = linesOf(in, nil)(func(l line) error {
		first = l
		return errStop
	})
	if errors.Is(err, errStop) {
		return first, nil
	}
	return first, err
}

// atLine names the line that caused an error, unless it has no number.
func atLine(number int, err error) error {
	known, ok := errors.AsType[*fault.Error](err)
	if !ok || number == 0 {
		return err
	}
	return fault.New(known.Code, "line %d: %w", number, known).
		WithHint("Nothing was imported. %s", cmp.Or(known.Hint, "Mend that line, and run the command again."))
}
