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

// longLine ends a batch, which keeps its memory small.
const longLine = 64 << 10

// conflictMarker matches the lines that git puts around the sides of a conflict.
// All that lies between them is read, as any version of a record can be merged.
var conflictMarker = regexp.MustCompile(`^(<{7,}|\|{7,}|={7,}|>{7,})( |$)`)

// eachLine decodes a file for visit, and refuses one that is empty or cut short.
// It passes over the known lines. Each batch of the others is first shown to expect.
func eachLine(in io.Reader, known knownLines, expect func([]line) error, visit func(line) error) error {
	lines := bufio.NewScanner(textfile.NewReader(in))
	lines.Buffer(make([]byte, longLine), maxLine)
	ahead := batch[line]{visit: func(next []line) error {
		err := expect(next)
		for i := 0; i < len(next) && err == nil; i++ {
			err = atLine(next[i].number, visit(next[i]))
		}
		return err
	}}
	var progress cutDetector
	number := 1
	for ; lines.Scan(); number++ {
		data := bytes.TrimSpace(lines.Bytes())
		if len(data) == 0 || conflictMarker.Match(data) || known.has(data) {
			continue
		}
		decoded, err := decodeLine(data)
		if err != nil {
			return cmp.Or(ahead.flush(), atLine(number, err))
		}
		decoded.number = number
		progress.see(decoded)
		if err = ahead.add(decoded); err == nil && len(data) > longLine {
			err = ahead.flush()
		}
		if err != nil {
			return err
		}
	}
	if err := ahead.flush(); err != nil {
		return err
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return atLine(number, fault.New(ledger.Invalid, "the line is longer than the limit of %d MiB", maxLine>>20))
	}
	if lines.Err() != nil {
		return atLine(number, fault.New(ledger.Invalid, "%w", lines.Err()).WithHint("Check that the file can be read."))
	}
	return progress.check()
}

var errStop = errors.New("read enough")

// firstLine decodes the first line of a file, and reads no further.
func firstLine(in io.Reader) (first line, err error) {
	err = eachLine(in, nil, func([]line) error { return nil }, func(l line) error {
		first = l
		return errStop
	})
	if errors.Is(err, errStop) {
		return first, nil
	}
	return first, err
}

func atLine(number int, err error) error {
	known, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	return fault.New(known.Code, "line %d: %w", number, known).
		WithHint("Nothing was imported. %s", cmp.Or(known.Hint, "Mend that line, and run the command again."))
}
