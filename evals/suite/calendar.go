package suite

import (
	"fmt"
	"strings"
	"time"

	"assync/evals/backlog"
)

// WithDates fills in {{monday}}, and for each of the last eleven months its
// name, first day and last day: {{month-3}}, {{month-3.first}}, {{month-3.last}}.
func WithDates(text string, now time.Time) string {
	pairs := []string{"{{monday}}", backlog.Monday(now).Format(time.DateOnly)}
	for back := 1; back < 12; back++ {
		first := time.Date(now.Year(), now.Month()-time.Month(back), 1, 0, 0, 0, 0, now.Location())
		pairs = append(pairs,
			fmt.Sprintf("{{month-%d}}", back), first.Month().String(),
			fmt.Sprintf("{{month-%d.first}}", back), first.Format(time.DateOnly),
			fmt.Sprintf("{{month-%d.last}}", back), first.AddDate(0, 1, -1).Format(time.DateOnly))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
