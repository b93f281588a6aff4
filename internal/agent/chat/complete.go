package chat

import (
	"context"
	"strings"

	"assync/internal/agent/chat/console"
)

// complete returns the commands or the ids that start with word.
func (c *conversation) complete(ctx context.Context, word string) (candidates []console.Candidate) {
	if console.StartsWithCommand(word) {
		for _, command := range c.commands(ctx) {
			if strings.HasPrefix(command.name, strings.ToLower(word)) {
				candidates = append(candidates, console.Candidate{Word: command.name, Description: command.help})
			}
		}
	}
	return candidates
}
