package session

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"runtime"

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

// put stores data, unless an intact copy is there already.
func (m media) put(name string, data []byte) (blob, error) {
	stored := blob{Digest: digest(data), Name: name}
	if _, intact := m.get(stored); intact {
		return stored, nil
	}
	path, _ := m.path(stored.Digest)
	if err := os.MkdirAll(string(m), 0o700); err != nil {
		return stored, err
	}
	err := textfile.Replace(path, 0o600, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
	if err != nil {
		return stored, err
	}
	return stored, syncDir(string(m))
}

func (m media) get(b blob) (data []byte, intact bool) {
	path, valid := m.path(b.Digest)
	if !valid {
		return nil, false
	}
	data, err := os.ReadFile(path)
	return data, err == nil && digest(data) == b.Digest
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
