package tracker

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"assync/internal/ledger"
	"assync/internal/shared/fault"
	"assync/internal/shared/textfile"
)

// maxItem is the most bytes in one line, array element or Markdown file.
const maxItem = 16 << 20

var (
	errNotUTF8   = errors.New("the text is not UTF-8")
	errConflict  = errors.New("it holds the markers of a merge conflict")
	errNotObject = errors.New("it is not one whole JSON object")
	errTooLong   = fmt.Errorf("it is longer than the limit of %d MiB", maxItem>>20)
)

// object is a line of a file, or an element of the array that a file holds.
// Trackers add and retype fields freely, so it is not decoded into a struct.
type object struct {
	gjson.Result
	place string
}

// OpenFile reads a beads issues.jsonl or the output of `gh issue list --json`.
// It returns nil if the file is neither. The file must stay open while the
// source is in use.
func OpenFile(file io.ReaderAt) (*Source, error) {
	switch sniff(file) {
	case Beads:
		return (&Source{Format: Beads}).stream(file, beadsItem)
	case GitHub:
		source := &Source{Format: GitHub, keys: githubKeys{}}
		return source.stream(file, source.keys.issue)
	}
	return nil, nil
}

// stream reads a file once, to learn which ids it holds. Only that index stays in memory.
func (s *Source) stream(file io.ReaderAt, convert func(object, *Summary) (item, bool)) (*Source, error) {
	items := func(summary *Summary) iter.Seq[item] {
		return func(yield func(item) bool) {
			err := eachObject(file, summary, func(o object) bool {
				it, ok := convert(o, summary)
				it.file = s.Path
				return !ok || yield(it)
			})
			if err != nil {
				s.err = fault.New(ledger.Invalid, "%w", err).WithHint("Nothing was imported. Write the file again with its tracker.")
			}
		}
	}
	s.raw, s.index = items(&Summary{}), newIndex(items(&s.opened))
	if s.err != nil {
		return nil, s.err
	}
	return s, nil
}

// sniff tells the format by the first object. Every line of Assync's own has a kind.
func sniff(file io.ReaderAt) Format {
	var first object
	var passed Summary
	err := eachObject(io.NewSectionReader(file, 0, maxItem), &passed, func(o object) bool {
		first = o
		return false
	})
	switch f := jsonFields(first.Result); {
	case !first.Exists() && isArray(file) && (err != nil || passed.Skipped == 0):
		return GitHub // The repository has no issues, or reading the list will say where it is broken.
	case f.has("kind"):
		return ""
	case first.Get("number").Exists():
		return GitHub
	case first.Get("_type").Exists(), f.has("id") && (f.has("status") || f.has("issue_type")):
		return Beads
	}
	return ""
}

func isArray(file io.ReaderAt) bool {
	first, _ := json.NewDecoder(io.LimitReader(fromStart(file), maxItem)).Token()
	return first == json.Delim('[')
}

func fromStart(file io.ReaderAt) io.Reader {
	return textfile.NewReader(io.NewSectionReader(file, 0, math.MaxInt64))
}

// eachObject visits each JSON object of a file. It names and passes over a line or
// an element that is something else.
func eachObject(file io.ReaderAt, summary *Summary, visit func(object) bool) error {
	each := eachLine
	if isArray(file) {
		each = eachElement
	}
	return each(fromStart(file), func(place string, data []byte) bool {
		switch {
		case !utf8.Valid(data):
			summary.skip(place, errNotUTF8)
		case data[0] != '{' || !json.Valid(data):
			summary.skip(place, errNotObject)
		default:
			return visit(object{gjson.ParseBytes(data), place})
		}
		return true
	})
}

func eachLine(in io.Reader, visit func(place string, data []byte) bool) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxItem)
	number := 1
	for ; lines.Scan(); number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 && !visit(fmt.Sprint("line ", number), line) {
			return nil
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", number, errTooLong)
	}
	return lines.Err()
}

// eachElement reads one array or several in a row, as pages of a list are.
func eachElement(in io.Reader, visit func(place string, data []byte) bool) error {
	limited := &io.LimitedReader{R: in, N: maxItem}
	decoder := json.NewDecoder(limited)
	number := 1
	fail := func(err error) error {
		if limited.N == 0 {
			return fmt.Errorf("item %d: %w", number, errTooLong)
		}
		return fmt.Errorf("item %d: the JSON is cut short or broken: %w", number, err)
	}
	for {
		if open, err := decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if open != json.Delim('[') {
			return fail(errors.New("text follows the list"))
		}
		for ; decoder.More(); number++ {
			var element json.RawMessage
			if err := decoder.Decode(&element); err != nil {
				return fail(err)
			}
			if !visit(fmt.Sprint("item ", number), element) {
				return nil
			}
			limited.N = maxItem
		}
		if _, err := decoder.Token(); err != nil {
			return fail(err)
		}
	}
}

// jsonFields lists an object's members as text.
func jsonFields(o gjson.Result) *fields {
	f := &fields{}
	o.ForEach(func(name, value gjson.Result) bool {
		var values []string
		for _, element := range value.Array() {
			values = append(values, jsonText(element))
		}
		f.add(name.String(), values...)
		return true
	})
	return f
}

// jsonText is what a person would call a value: a user by login, a label by name.
func jsonText(value gjson.Result) string {
	switch {
	case value.Type == gjson.False, value.IsObject() && len(value.Map()) == 0:
		return ""
	case value.IsObject():
		return cmp.Or(value.Get("login").String(), value.Get("name").String(), value.Get("title").String(), value.Get("@ugly").Raw)
	}
	return value.String()
}
