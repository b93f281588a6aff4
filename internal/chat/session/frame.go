package session

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"assync/internal/shared/secret"
)

// A record begins with its version and ends with a checksum. Neither mark can
// occur inside one, so a record is found even when the line break before it is lost.
const (
	opening     = `{"v":`
	closing     = `,"crc":"`
	trailerSize = len(closing + `01234567"}`)
)

// maxLine is far above any record. It bounds what a damaged file can cost.
const maxLine = 128 << 20

// trailer is the end of a record, which holds the checksum of the body.
func trailer(body []byte) string {
	return fmt.Sprintf(`%s%08x"}`, closing, crc32.ChecksumIEEE(body))
}

// encode returns the line for a record, with credentials hidden.
func encode(r record, keys secret.Keys) (string, error) {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(r); err != nil {
		return "", err
	}
	body := keys.Hide(strings.TrimSuffix(line.String(), "}\n"))
	return body + trailer([]byte(body)) + "\n", nil
}

// scan gives visit each intact record until it returns false, and counts the
// lines that hold anything else.
func scan(log io.Reader, visit func(record) bool) (damaged int, err error) {
	lines := bufio.NewScanner(log)
	lines.Buffer(make([]byte, 64<<10), maxLine)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		return bufio.ScanLines(data, atEOF || len(data) == maxLine)
	})
	for lines.Scan() {
		records, whole := decode(bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))))
		if !whole {
			damaged++
		}
		for _, r := range records {
			if r.Format > Format {
				return damaged, fmt.Errorf("it has format %d, which needs a newer Assync", r.Format)
			}
			if !visit(r) {
				return damaged, nil
			}
		}
	}
	return damaged, lines.Err()
}

// decode returns the intact records of a line, and whether it holds nothing else.
func decode(line []byte) (records []record, whole bool) {
	unread := len(line)
	for {
		end := bytes.Index(line, []byte(closing))
		if end < 0 {
			return records, unread == 0
		}
		start := bytes.LastIndex(line[:end], []byte(opening))
		if start >= 0 && bytes.HasPrefix(line[end:], []byte(trailer(line[start:end]))) {
			var r record
			text := line[start : end+trailerSize]
			if err := json.Unmarshal(text, &r); err == nil || r.Format > Format {
				r.upgrade()
				records, unread = append(records, r), unread-len(text)
			}
		}
		line = line[end+len(closing):]
	}
}
