// Package textfile reads text as editors and shells save it.
package textfile

import (
	"bytes"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader drops a byte order mark, and turns the UTF-16 that one announces
// into UTF-8. Other bytes pass unchanged, so a caller can refuse invalid UTF-8.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read returns a file's text. It stops after limit+1 bytes, which is enough
// for the caller to see that the file is too long.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(NewReader(file), limit+1))
}

// IsText reports whether data is UTF-8 with no NUL, which marks a binary file.
func IsText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }
