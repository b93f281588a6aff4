package chat

import (
	"cmp"
	"errors"
	"os"

	"assync/internal/shared/paths"
)

// export saves the session as Markdown, in a new file.
func (c *conversation) export(argument string) error {
	if len(c.log.Exchanges) == 0 {
		return usage("there is nothing to export yet").WithHint("Send a message first.")
	}
	transcript, err := c.store.Transcript(c.log.ID)
	if err != nil {
		return err
	}
	argument = cmp.Or(argument, c.log.ID+".md")
	path := paths.ExpandHome(argument)
	if words := splitPaths(argument); len(words) == 1 {
		path = words[0]
	}
	if err := createFile(path, transcript); err != nil {
		return usage("cannot export: %w", err).WithHint("Give the path of a new file: /export PATH")
	}
	c.say("Saved " + path)
	return nil
}

// createFile never replaces a file, and leaves no part of one.
func createFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = cmp.Or(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
