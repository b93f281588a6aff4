package session

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"assync/internal/shared/fault"
	"assync/internal/shared/paths"
)

const (
	idPrefix  = "session_"
	extension = ".jsonl"
	listHint  = "List the sessions with: assync chat sessions"
)

// Store is the folder of sessions, and the media store that they share.
type Store struct {
	dir   string
	media media
}

// NewStore touches no file. An empty mediaDir stands for the default.
func NewStore(mediaDir string) (Store, error) {
	home, err := paths.DataDir()
	if err != nil {
		return Store{}, fault.New(fault.SessionUnavailable, "there is no folder for sessions: %w", err).
			WithHint("Set ASSYNC_HOME to a folder that you can write to.")
	}
	return Store{filepath.Join(home, "sessions"), media(cmp.Or(mediaDir, filepath.Join(home, "media")))}, nil
}

// New returns an empty session.
func (s Store) New() (*Log, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, unsaved(err)
	}
	random := make([]byte, 5)
	rand.Read(random)
	return s.log(fmt.Sprintf("%s%x", idPrefix, random)), nil
}

func (s Store) path(id string) string { return filepath.Join(s.dir, id+extension) }

// log returns a session that is not open yet. Its lock is a separate file,
// since on Windows a lock also bars readers.
func (s Store) log(id string) *Log {
	lock := flock.New(filepath.Join(s.dir, "."+id+".lock"))
	state := State{ID: id, attachments: map[string]bool{}, copies: map[string]bool{}}
	return &Log{State: state, path: s.path(id), lock: lock, media: s.media}
}

var errHeld = errors.New("another process has it open")

// acquire waits a moment for the lock. If a chat is killed while it starts its
// server, that child holds the lock briefly.
func acquire(lock *flock.Flock) error {
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return errHeld
	}
	return err
}

// Read returns the state of a session, which another process may hold.
func (s Store) Read(id string) (*State, error) {
	l := s.log(id)
	if err := l.read(nil); err != nil {
		return nil, unavailable("read", id, err)
	}
	return &l.State, nil
}

// Resume takes hold of a session, and reads it.
func (s Store) Resume(id string) (*Log, error) {
	l := s.log(id)
	err := acquire(l.lock)
	if err == nil {
		l.file, err = os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND, 0)
	}
	if err == nil {
		err = l.read(nil)
	}
	if err != nil {
		l.Close()
		return nil, unavailable("resume", id, err)
	}
	l.forget()
	return l, nil
}

// read replays the file to its end, or until enough holds, if that is not nil.
func (l *Log) read(enough func() bool) error {
	file, err := os.Open(l.path)
	if err != nil {
		return err
	}
	defer file.Close()
	for lines := bufio.NewReader(file); enough == nil || !enough(); {
		line, err := lines.ReadString('\n')
		if err := l.replay(line); err != nil {
			return err
		}
		if errors.Is(err, io.EOF) {
			l.midLine = line != ""
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func unavailable(verb, id string, err error) error {
	failure := fault.New(fault.SessionUnavailable, "cannot %s %s: %w", verb, id, err)
	if errors.Is(err, errHeld) {
		return failure.WithHint("Leave the other chat first.")
	}
	return failure.WithHint(listHint)
}

// Entry is a session's file.
type Entry struct {
	ID      string
	Updated time.Time
}

// List returns the sessions, the latest first.
func (s Store) List() ([]Entry, error) {
	files, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.SessionUnavailable, "cannot list the sessions: %w", err).WithHint("Check ASSYNC_HOME.")
	}
	var entries []Entry
	for _, file := range files {
		id, isLog := strings.CutSuffix(file.Name(), extension)
		if info, err := file.Info(); isLog && err == nil {
			entries = append(entries, Entry{id, info.ModTime()})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return b.Updated.Compare(a.Updated) })
	return entries, nil
}

// Find completes an id, of which a user may give just the start.
func (s Store) Find(given string) (string, error) {
	entries, err := s.List()
	if err != nil {
		return "", err
	}
	start := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(given)), idPrefix)
	var matches []string
	for _, entry := range entries {
		if entry.ID == given || entry.ID == idPrefix+start {
			return entry.ID, nil
		}
		if start != "" && strings.HasPrefix(entry.ID, idPrefix+start) {
			matches = append(matches, entry.ID)
		}
	}
	switch len(matches) {
	case 0:
		return "", fault.New(fault.SessionUnavailable, "there is no session %q", given).WithHint(listHint)
	case 1:
		return matches[0], nil
	}
	return "", fault.New(fault.SessionUnavailable, "%q is the start of %d sessions", given, len(matches)).WithHint(listHint)
}

// Latest returns the id of the scope's latest session.
func (s Store) Latest(scope string) (string, error) {
	entries, err := s.List()
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if l := s.log(entry.ID); l.read(l.Saved) == nil && SameScope(l.Place.Scope, scope) {
			return entry.ID, nil
		}
	}
	return "", fault.New(fault.SessionUnavailable, "there is no session of %s to continue", scope).
		WithHint("Start one with: assync chat")
}

// SameScope reports whether two scopes are one project, or one folder in any spelling.
func SameScope(a, b string) bool {
	return a == b || filepath.IsAbs(a) && filepath.IsAbs(b) && paths.Same(a, b)
}
