package chat

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"assync/internal/agent/model"
	"assync/internal/agentrun"
	"assync/internal/chat/session"
	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
	"assync/internal/shared/termtext"
	"assync/internal/shared/textfile"
)

const (
	maxImage = 20 << 20
	maxFile  = 1 << 20
)

func (c *conversation) attachImages(argument string) error {
	return c.attach(argument, &c.next.Images, maxImage, func(path string, data []byte) ([]byte, error) {
		if model.ImageType(data) == "" {
			return nil, usage("%s is not a PNG, JPEG, GIF or WebP image", path).WithHint("Convert it, or attach text with /file.")
		}
		return data, nil
	})
}

func (c *conversation) attachFiles(argument string) error {
	return c.attach(argument, &c.next.Files, maxFile, func(path string, data []byte) ([]byte, error) {
		if !textfile.IsText(data) {
			return nil, usage("%s is not UTF-8 text", path).WithHint("Save it as UTF-8, or attach an image with /image.")
		}
		return []byte(c.withoutSecrets(strings.ReplaceAll(string(data), "\r\n", "\n"), path)), nil
	})
}

// attach adds each file that the argument names to list. vet refuses one of the wrong kind, or returns what to send of it.
func (c *conversation) attach(argument string, list *[]session.Attachment, limit int, vet func(string, []byte) ([]byte, error)) error {
	if argument == "" {
		return usage("there is no path").WithHint("Type a path after the command, or drag a file in.")
	}
	for _, path := range splitPaths(argument) {
		data, err := readAttachment(path, limit)
		if err == nil {
			data, err = vet(path, data)
		}
		if err != nil {
			return err
		}
		size := len(data)
		for _, earlier := range slices.Concat(c.next.Files, c.next.Images) {
			size += len(earlier.Data)
		}
		if size > agentrun.ImageBudget {
			return fault.New(fault.InputTooLarge, "one message holds at most %d MiB of attachments", agentrun.ImageBudget>>20).
				WithHint("Send %s with another message.", path)
		}
		name := termtext.Line(filepath.Base(path))
		*list = append(*list, session.Attachment{Name: name, Data: data})
		c.say(fmt.Sprintf("Attached %s (%d KiB) to the next message.", name, (len(data)+1023)>>10))
	}
	return nil
}

// readAttachment refuses a pipe or a device, which might never end. An image has no byte order mark, so it is read as it is.
func readAttachment(path string, limit int) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, usage("cannot attach: %s is not a regular file", path).WithHint("Check the path.")
	}
	data, err := textfile.Read(path, int64(limit))
	switch {
	case err != nil:
		return nil, usage("cannot attach: %w", err).WithHint("Check the path.")
	case len(data) > limit:
		return nil, fault.New(fault.InputTooLarge, "%s is over the limit of %d MiB", path, limit>>20).WithHint("Attach a smaller file.")
	}
	return data, nil
}

// splitPaths reads paths as people type them and as terminals drop them in:
// bare, quoted, with escaped spaces or as file URLs.
func splitPaths(argument string) []string {
	bare := paths.ExpandHome(argument)
	if paths.Exists(bare) {
		return []string{bare}
	}
	if runtime.GOOS == "windows" { // where a backslash escapes nothing
		return []string{strings.Trim(bare, `"'`)}
	}
	words, err := shell.Fields(argument, os.Getenv)
	if err != nil || len(words) == 0 {
		return []string{bare}
	}
	for i, word := range words {
		if address, err := url.Parse(word); err == nil && address.Scheme == "file" {
			word = address.Path
		}
		words[i] = paths.ExpandHome(word)
	}
	if len(words) > 1 && !paths.Exists(words[0]) { // one name with spaces, not several names
		return []string{bare}
	}
	return words
}
