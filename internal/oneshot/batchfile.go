package oneshot

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"assync/internal/shared/cli"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
	"assync/internal/shared/textfile"
)

func (c *command) openBatch(ctx context.Context) (io.Reader, error) {
	if c.options.Batch == "-" {
		return c.streams.In, nil
	}
	if paths.IsFolder(c.options.Batch) {
		return nil, unreadable(errors.New(c.options.Batch + " is a directory"))
	}
	file, err := cli.Await(ctx, func() (*os.File, error) { return os.Open(c.options.Batch) }) // a named pipe may block
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), unreadable(err))
	}
	return file, nil
}

func unreadable(err error) error {
	return fault.New(fault.Usage, "cannot read the batch: %w", err).WithHint("Give --batch a text file with one question to a line, or - for stdin.")
}

// eachQuestion numbers the lines that are not blank, and hands each to ask. Of a line
// over the limit it hands over just enough to be refused, and never holds the rest.
func eachQuestion(input io.Reader, ask func(number int, question string) error) error {
	lines := bufio.NewReaderSize(returnsAsNewlines{textfile.NewReader(input)}, maxLine)
	for number, skipping := 0, false; ; {
		line, unfinished, err := lines.ReadLine()
		question := string(line)
		if !unfinished {
			question = tidy(question)
		}
		if !skipping && question != "" {
			number++
			err = ask(number, question)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		skipping = unfinished
	}
}

// returnsAsNewlines lets a bare CR end a line, as it does in some spreadsheets' exports.
type returnsAsNewlines struct{ io.Reader }

func (r returnsAsNewlines) Read(data []byte) (int, error) {
	count, err := r.Reader.Read(data)
	copy(data, bytes.ReplaceAll(data[:count], []byte("\r"), []byte("\n")))
	return count, err
}
