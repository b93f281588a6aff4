package markdown_test

import (
	"strings"
	"testing"

	"assync/internal/chat/markdown"
)

// BenchmarkDegenerate has the slowest texts that are still laid out.
func BenchmarkDegenerate(b *testing.B) {
	times, filler := strings.Repeat, strings.Repeat("a", 50<<10)
	for name, source := range map[string]string{
		"quotes":   times(">", 4000) + filler,
		"lists":    times("- ", 2000) + filler + times("\n", 2000),
		"links":    times("[a](", 4000/2) + filler,
		"emphasis": times("*", 2000) + filler + times("*", 2000),
		"columns":  times("a|", 660) + "\n" + times("-|", 660) + times("\nb", 2000),
		"header":   filler + "|a\n-|-" + times("\nb", 4000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				markdown.Render(source, 80)
			}
		})
	}
}
