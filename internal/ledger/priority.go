package ledger

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"assync/internal/shared/fault"
)

// Priority runs from 0, the most urgent, to 4.
type Priority int

// The priorities. A mission that has none is ordered as Medium.
const (
	Critical Priority = iota
	High
	Medium
	Low
	Backlog
)

func priorityNames() []string { return []string{"critical", "high", "medium", "low", "backlog"} }

// ParsePriority reads "1", "P1" or "high", in any letter case.
func ParsePriority(text string) (Priority, error) {
	word := strings.ToLower(strings.TrimSpace(text))
	if at := slices.Index(priorityNames(), word); at >= 0 {
		return Priority(at), nil
	}
	number, err := strconv.Atoi(strings.TrimPrefix(word, "p"))
	if err != nil || number < int(Critical) || number > int(Backlog) {
		return 0, fault.New(Invalid, "%q is no priority; use 0 (most urgent) to 4, or %s", Brief(text), Join(priorityNames()))
	}
	return Priority(number), nil
}

// String is the priority's number.
func (p Priority) String() string { return strconv.Itoa(int(p)) }

// Name is the word for a valid priority.
func (p Priority) Name() string { return priorityNames()[p] }

// UnmarshalJSON takes a number, or any text that [ParsePriority] reads.
func (p *Priority) UnmarshalJSON(data []byte) (err error) {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data)
	}
	*p, err = ParsePriority(text)
	return err
}
