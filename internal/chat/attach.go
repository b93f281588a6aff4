package chat

import (
	"errors"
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
	return c.attach(argument, &c.next.Images, func(path string, size int64) ([]byte, error) {
		if size > maxImage {
			return nil, tooLarge(path, maxImage)
		}
		data, err := os.ReadFile(path)
		if err == nil && model.ImageType(data) == "" {
			return nil, usage("%s is not a PNG, JPEG, GIF or WebP image", path).WithHint("Convert it, or attach text with /file.")
		}
		return data, err
	})
}

func (c *conversation) attachFiles(argument string) error {
	return c.attach(argument, &c.next.Files, func(path string, _ int64) ([]byte, error) {
		data, err := textfile.Read(path, maxFile)
		switch {
		case err != nil:
			return nil, err
		case len(data) > maxFile:
			return nil, tooLarge(path, maxFile)
		case !textfile.IsText(data):
			return nil, usage("%s is not UTF-8 text", path).WithHint("Save it as UTF-8, or attach an image with /image.")
		}
		return []byte(c.withoutSecrets(strings.ReplaceAll(string(data), "\r\n", "\n"), path)), nil
	})
}

// fileReader reads a file of the given size, and refuses one of the wrong kind.
type fileReader func(path string, size int64) ([]byte, error)

// attach adds each file that the argument names to list.
func (c *conversation) attach(argument string, list *[]session.Attachment, read fileReader) error {
	named := splitPaths(argument)
	if len(named) == 0 {
		return usage("there is no path").WithHint("Type a path after the command, or drag a file in.")
	}
	for _, path := range named {
		data, err := readRegular(path, read)
		if _, explained := errors.AsType[*fault.Error](err); explained {
			return err
		}
		if err != nil {
			return usage("cannot attach: %w", err).WithHint("Check the path.")
		}
		if c.attachedSize()+len(data) > agentrun.ImageBudget {
			return fault.New(fault.InputTooLarge, "one message holds at most %d MiB of attachments", agentrun.ImageBudget>>20).
				WithHint("Send %s with another message.", path)
		}
		name := termtext.Line(filepath.Base(path))
		*list = append(*list, session.Attachment{Name: name, Data: data})
		c.console.Note(fmt.Sprintf("Attached %s (%d KiB) to the next message.", name, (len(data)+1023)>>10))
	}
	return nil
}

// readRegular refuses a pipe or a device, which might never end.
func readRegular(path string, read fileReader) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return read(path, info.Size())
}

func (c *conversation) attachedSize() (size int) {
	for _, attachment := range slices.Concat(c.next.Files, c.next.Images) {
		size += len(attachment.Data)
	}
	return size
}

func tooLarge(path string, limit int) error {
	return fault.New(fault.InputTooLarge, "%s is over the limit of %d MiB", path, limit>>20).WithHint("Attach a smaller file.")
}

// splitPaths reads paths as people type them and as terminals drop them in:
// bare, quoted, with escaped spaces or as file URLs.
func splitPaths(argument string) []string {
	if argument == "" {
		return nil
	}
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
