package session

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// media is a folder of attachments, each named by its SHA-256.
type media string

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// path is false for a digest that is none, which could name any file.
func (m media) path(digest string) (string, bool) {
	sum, err := hex.DecodeString(digest)
	return filepath.Join(string(m), digest), err == nil && len(sum) == sha256.Size
}

func (m media) put(name string, data []byte) (blob, error) {
	stored := blob{Digest: digest(data), Name: name}
	if _, intact := m.get(stored); intact {
		return stored, nil
	}
	path, _ := m.path(stored.Digest)
	return stored, WriteFile(path, data)
}

func (m media) get(b blob) (data []byte, intact bool) {
	path, valid := m.path(b.Digest)
	if !valid {
		return nil, false
	}
	data, err := os.ReadFile(path)
	return data, err == nil && digest(data) == b.Digest
}

// WriteFile saves a private file whole or not at all, and syncs it.
func WriteFile(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	return syncDir(dir)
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
