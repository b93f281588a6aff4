package session

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"assync/internal/agent/model"
	"assync/internal/shared/textfile"
)

// media is a folder of attachments, each named by its SHA-256.
type media string

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// path returns the file of a digest. One that is not valid could name any file.
func (m media) path(digest string) (path string, valid bool) {
	sum, err := hex.DecodeString(digest)
	return filepath.Join(string(m), digest), err == nil && len(sum) == sha256.Size
}

// store saves attachments, and returns them as a record names them.
func (m media) store(attachments []Attachment) (stored []Attachment, err error) {
	for _, attachment := range attachments {
		sum := digest(attachment.Data)
		if err := os.MkdirAll(string(m), 0o700); err != nil {
			return nil, err
		}
		err := textfile.Replace(filepath.Join(string(m), sum), 0o600, func(out io.Writer) error {
			_, err := out.Write(attachment.Data)
			return err
		})
		if err := cmp.Or(err, syncDir(string(m))); err != nil {
			return nil, err
		}
		stored = append(stored, Attachment{Digest: sum, Name: attachment.Name})
	}
	return stored, nil
}

// load returns a message as the model sees it. It reads attachments while there is room, which they use up.
func (m media) load(message Message, room *int) model.Item {
	item := model.Item{Kind: model.User, Text: message.Text}
	for n, attachment := range slices.Concat(message.Files, message.Images) {
		var data []byte
		if path, valid := m.path(attachment.Digest); valid && *room > 0 {
			data, _ = os.ReadFile(path) // The digest tells whether it was read.
			*room -= len(data)
		}
		switch {
		case digest(data) != attachment.Digest:
			item.Attached = append(item.Attached, "[An attachment is no longer at hand.]")
		case n < len(message.Files):
			item.Attached = append(item.Attached, fmt.Sprintf("The user attached the file %q:\n\n%s", attachment.Name, data))
		default:
			item.Images = append(item.Images, data)
		}
	}
	return item
}

// syncDir makes the name of a new file outlast a power cut. Windows has no such call.
func syncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}
