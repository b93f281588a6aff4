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

// eachLine decodes a file for visit, and refuses one that is empty or cut short.
// It passes over the known lines.
func eachLine(in io.Reader, known knownLines, visit func(line) error) error {
	lines := bufio.NewScanner(textfile.NewReader(in))
	lines.Buffer(make([]byte, 64<<10), maxLine)
	var whole wholeness
	number := 1
	for ; lines.Scan(); number++ {
		data := bytes.TrimSpace(lines.Bytes())
		if len(data) == 0 || conflictMarker.Match(data) || known.has(data) {
			continue
		}
		decoded, err := decodeLine(data)
		if err == nil {
			whole.see(decoded)
			err = visit(decoded)
		}
		if err != nil {
			return atLine(number, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return atLine(number, fault.New(ledger.Invalid, "the line is longer than the limit of %d MiB", maxLine>>20))
	}
	if lines.Err() != nil {
		return atLine(number, fault.New(ledger.Invalid, "%w", lines.Err()).WithHint("Check that the file can be read."))
	}
	return whole.check()
}

var errStop = errors.New("read enough")

// firstLine decodes the first line of a file, and reads no further.
func firstLine(in io.Reader) (first line, err error) {
	err = eachLine(in, nil, func(l line) error {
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

// wholeness tells from a file's lines whether it has all been read.
type wholeness struct {
	lines int
	// awaited is the kind of line that the file has yet to show.
	awaited ledger.Kind
}

func (w *wholeness) see(l line) {
	w.lines++
	switch {
	case l.project != nil && l.Format >= 2:
		w.awaited = endKind
	case l.startsBackup():
		// A backup of format 1 had no last line, but its events came last.
		w.awaited = eventKind
	case l.Kind == w.awaited, l.Kind == endKind:
		w.awaited = ""
	}
}

func (w *wholeness) check() error {
	const hint = "Nothing was imported. Use an earlier backup, or restore the file from git."
	switch {
	case w.lines == 0:
		return fault.New(ledger.Invalid, "the file is empty").WithHint(hint)
	case w.awaited != "":
		return fault.New(ledger.Invalid, "the file is cut short: it lacks the %q line that closes an export", w.awaited).
			WithHint(hint + ` To take what is left of it, add this as its last line: {"kind":"end"}`)
	}
	return nil
}
