package session

import (
	"errors"
	"os"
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
	own := map[string]bool{}
	err := s.eachAttachment(id, func(digest string) { own[digest] = true })
	if err != nil || len(own) == 0 {
		return nil
	}
	others, err := s.List()
	if err != nil {
		return nil
	}
	for _, other := range others {
		if other.ID == id {
			continue
		}
		if err := s.eachAttachment(other.ID, func(digest string) { delete(own, digest) }); err != nil {
			return nil
		}
	}
	return own
}

func (s Store) eachAttachment(id string, visit func(digest string)) error {
	return s.read(id, func(r record) bool {
		for _, attachment := range r.attachments() {
			visit(attachment.Digest)
		}
		return true
	})
}
