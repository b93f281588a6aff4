package mcpproc

import (
	"bufio"
	"bytes"
	"encoding/json"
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
	stdout  *io.LimitedReader
	lines   *bufio.Reader
	pending []jsonrpc.Message
}

func newFrameReader(stdout io.Reader) *frameReader {
	limited := &io.LimitedReader{R: stdout}
	return &frameReader{stdout: limited, lines: bufio.NewReaderSize(limited, 32<<10)}
}

func (f *frameReader) next() (jsonrpc.Message, error) {
	for len(f.pending) == 0 {
		// Each line gets the limit anew. A Scanner would take time quadratic in the length of a line.
		f.stdout.N = int64(maxMessage + len("\n") - f.lines.Buffered())
		line, err := f.lines.ReadBytes('\n')
		if err != nil && len(line) > maxMessage {
			return nil, fault.New(fault.MessageTooLarge, "the server sent a message over the limit of %d MiB", maxMessage>>20).
				WithHint("Use a server that pages its lists, or ask about one record with --no-prefetch.")
		}
		if len(line) > 0 {
			f.pending, err = decodeLine(line)
		}
		if err != nil {
			return nil, err
		}
	}
	message := f.pending[0]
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
