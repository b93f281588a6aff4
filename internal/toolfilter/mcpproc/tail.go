package mcpproc

import (
	"strings"
	"sync"
)

const (
	tailBytes = 2048
	tailLines = 10
)

// tail keeps the end of a stream, where a dying program says why.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, last(data, tailBytes)...)
	t.kept = t.kept[:copy(t.kept, last(t.kept, tailBytes))]
	return len(data), nil
}

// quoted returns the last lines, set off to follow a message.
func (t *tail) quoted() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.TrimSpace(string(t.kept))
	if text == "" {
		return ""
	}
	return "; its stderr ends:\n  " + strings.Join(last(strings.Split(text, "\n"), tailLines), "\n  ")
}

func last[T any](items []T, count int) []T { return items[max(0, len(items)-count):] }
