package session

import (
	"errors"
	"maps"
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

// ownAttachments returns those that no other session has. If some log cannot be
// read, it returns none, since that log may need any of them.
func (s Store) ownAttachments(id string) map[string]bool {
	session, err := s.Read(id)
	if err != nil || len(session.attachments) == 0 {
		return nil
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
		maps.DeleteFunc(session.attachments, func(digest string, _ bool) bool { return other.attachments[digest] })
	}
	return session.attachments
}
