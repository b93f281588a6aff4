package mcpproc

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
)

// maxMessage is the longest line that a server may send, in bytes.
const maxMessage = 16 << 20

// frameReader picks the JSON-RPC messages out of a server's stdout, which in
// practice also carries banners and logs.
type frameReader struct {
	lines   *bufio.Scanner
	pending []jsonrpc.Message
}

func newFrameReader(stdout io.Reader) *frameReader {
	lines := bufio.NewScanner(stdout)
	lines.Buffer(make([]byte, 32<<10), maxMessage+len("\n"))
	// ScanLines would search a long line from its start after each read of the
	// pipe, which takes time quadratic in the length of the line.
	searched := 0
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	})
	return &frameReader{lines: lines}
}

func (f *frameReader) next() (message jsonrpc.Message, err error) {
	for len(f.pending) == 0 {
		if !f.lines.Scan() {
			if errors.Is(f.lines.Err(), bufio.ErrTooLong) {
				return nil, fault.New(fault.MessageTooLarge, "the server sent a message over the limit of %d MiB", maxMessage>>20).
					WithHint("Use a server that pages its lists, or ask about one record with --no-prefetch.")
			}
			return nil, cmp.Or(f.lines.Err(), io.EOF)
		}
		if f.pending, err = decodeLine(f.lines.Bytes()); err != nil {
			return nil, err
		}
	}
	message = f.pending[0]
	f.pending[0] = nil // A reply can be megabytes, so do not hold on to it.
	f.pending = f.pending[1:]
	return message, nil
}

// decodeLine returns no message for noise. A broken message is an error, since
// to drop it would leave its call waiting.
func decodeLine(line []byte) ([]jsonrpc.Message, error) {
	line = bytes.TrimSpace(line)
	version := []byte(`"jsonrpc"`)
	if !bytes.Contains(line, version) {
		return nil, nil
	}
	var batch []json.RawMessage // allowed by protocol version 2025-03-26
	if isBatch := line[0] == '[' && json.Unmarshal(line, &batch) == nil; !isBatch {
		// A line that starts with the key is a piece of an indented message.
		if line[0] != '{' && !bytes.HasPrefix(line, version) {
			return replyAfterNoise(line), nil
		}
		batch = []json.RawMessage{line}
	}
	var messages []jsonrpc.Message
	for _, data := range batch {
		message, err := jsonrpc.DecodeMessage(data)
		if err == nil {
			messages = append(messages, message)
		} else if !isLogRecord(data) {
			return nil, fmt.Errorf("it sent a line that is not one whole JSON-RPC message: %s", termtext.Shorten(string(data), 200))
		}
	}
	return messages, nil
}

// replyAfterNoise finds a reply that follows a byte order mark, or text that was
// printed without a newline. It skips a request in that place, which can only be
// the server's log of one that we sent.
func replyAfterNoise(line []byte) []jsonrpc.Message {
	if start := bytes.IndexByte(line, '{'); start >= 0 {
		if message, err := jsonrpc.DecodeMessage(line[start:]); err == nil {
			if _, isReply := message.(*jsonrpc.Response); isReply {
				return []jsonrpc.Message{message}
			}
		}
	}
	return nil
}

// isLogRecord reports whether data is JSON that only mentions a message.
func isLogRecord(data []byte) bool {
	var record struct {
		Version json.RawMessage `json:"jsonrpc"`
	}
	return json.Unmarshal(data, &record) == nil && record.Version == nil
}
