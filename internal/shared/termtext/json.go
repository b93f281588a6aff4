package termtext

import (
	"encoding/json"
	"fmt"
	"io"
	"unicode"
)

// NewJSONEncoder returns an encoder whose output is safe to show. It also escapes
// DEL, the C1 controls and the marks that reorder text, which the standard one
// leaves as they are. Escaped, they mean the same to a program, and nothing to a terminal.
func NewJSONEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(&escaper{out: out})
	encoder.SetEscapeHTML(false)
	return encoder
}

// escaper rewrites the one whole JSON value that an encoder hands to each Write.
type escaper struct {
	out    io.Writer
	buffer []byte
}

func (e *escaper) Write(value []byte) (int, error) {
	e.buffer = e.buffer[:0]
	copied := 0
	for at, r := range string(value) {
		if r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			e.buffer = fmt.Appendf(append(e.buffer, value[copied:at]...), `\u%04x`, r)
			copied = at + len(string(r))
		}
	}
	e.buffer = append(e.buffer, value[copied:]...)
	_, err := e.out.Write(e.buffer)
	return len(value), err
}
