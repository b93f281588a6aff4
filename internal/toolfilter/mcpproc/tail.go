package mcpproc

import "strings"

const (
	tailBytes = 2048
	tailLines = 10
)

// tail keeps the end of a stream, where a dying program says why. It is read only after the last write.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = last(append(*t, last(data, tailBytes)...), tailBytes)
	return len(data), nil
}

// quoted returns the last lines, set off to follow a message.
func (t *tail) quoted() string {
	text := strings.TrimSpace(string(*t))
	if text == "" {
		return ""
	}
	return "; its stderr ends:\n  " + strings.Join(last(strings.Split(text, "\n"), tailLines), "\n  ")
}

func last[T any](items []T, count int) []T { return items[max(0, len(items)-count):] }
