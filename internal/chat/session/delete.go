package session

import (
	"errors"
	"os"
	"slices"
)

// Delete removes a session, and the attachments that no other session has.
func (s Store) Delete(id string) error {
	l := s.log(id)
	defer l.Close()
	if err := acquire(l.lock); err != nil {
		return unavailable("delete", id, err)
	}
	orphans := s.ownAttachments(id)
	err := os.Remove(l.path)
	for digest := range orphans {
		if path, valid := s.media.path(digest); valid && err == nil {
			err = os.RemoveAll(path)
		}
	}
	if err = errors.Join(err, l.lock.Close(), os.RemoveAll(l.lock.Path())); err != nil {
		return unavailable("delete", id, err)
	}
	return nil
}

// ownAttachments returns the digests that no other session has. If some log
// cannot be read, it returns none, since that log may need any of them.
func (s Store) ownAttachments(id string) map[string]bool {
	session, err := s.Read(id)
	if err != nil || len(session.attachments) == 0 {
		return nil
	}
	own := map[string]bool{}
	for _, attachment := range session.attachments {
		own[attachment.Digest] = true
	}
	entries, err := s.List()
	if err != nil {
		return nil
	}
	for _, entry := range slices.DeleteFunc(entries, func(entry Entry) bool { return entry.ID == id }) {
		other, err := s.Read(entry.ID)
		if err != nil {
			return nil
		}
		for _, attachment := range other.attachments {
			delete(own, attachment.Digest)
		}
	}
	return own
}
