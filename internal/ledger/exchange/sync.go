package exchange

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
	"assync/internal/shared/textfile"
)

const (
	sharedPerm  fs.FileMode = 0o666
	privatePerm fs.FileMode = 0o600
)

// Synced says what came in from the shared file, and whether the file changed.
type Synced struct {
	Report
	File    string `json:"file"`
	Written bool   `json:"written"`
	// Attributes is the .gitattributes file, if the shared file was added to it.
	Attributes string `json:"attributes,omitempty"`
}

// Sync merges a project's shared file into the ledger, and then replaces the file
// with an export. With no path it uses the file that the project used before. If
// it is stopped between the two steps, the next run does the second.
func Sync(ctx context.Context, service ops.Service, path string, options Options) (Synced, error) {
	s, err := openShare(ctx, service, path)
	if err != nil {
		return Synced{}, err
	}
	synced := Synced{File: s.path, Report: Report{DryRun: options.DryRun}}
	if !s.isIdle(ctx) {
		synced, err = s.takeIn(ctx, options)
	}
	if err != nil || options.DryRun {
		return synced, err
	}
	if options.AfterMerge != nil {
		if err := options.AfterMerge(s.projectID, synced.Added+synced.Updated > 0); err != nil {
			return synced, err
		}
	}
	if !s.isIdle(ctx) {
		// The write lock keeps two syncs from replacing the file at once.
		err = service.Store.Update(ctx, func(tx store.Tx) (err error) {
			synced.Written, err = s.write(tx)
			return err
		})
	}
	if err == nil {
		synced.Attributes, err = declare(s.path, s.projectID)
	}
	return synced, err
}

// inStep reports whether neither the file nor the project has changed since the last sync.
func (s *share) inStep(tx store.Tx) bool {
	return s.digest != "" && s.digest == s.last.Digest && tx.EventCount(s.projectID) == s.last.Events
}

// isIdle reports whether there is nothing to merge, write or name, so that a sync needs no right to write.
func (s *share) isIdle(ctx context.Context) (idle bool) {
	err := s.service.Store.View(ctx, func(tx store.Tx) error {
		idle = s.inStep(tx) && tx.Setting(s.projectID, brokenLinksKey) == ""
		return nil
	})
	return idle && err == nil // The step itself will meet the same failure.
}

// TakeIn is the first step of a [Sync]: it merges the file, and leaves it as it is.
func TakeIn(ctx context.Context, service ops.Service, path string, options Options) error {
	s, err := openShare(ctx, service, path)
	if err == nil {
		_, err = s.takeIn(ctx, options)
	}
	return err
}

// takeIn also reports, for a dry run, whether the second step would write the file.
func (s *share) takeIn(ctx context.Context, options Options) (synced Synced, err error) {
	repo, _ := gitstate.Find(filepath.Dir(s.path))
	synced.File, options.Folder = s.path, cmp.Or(repo.Root, s.root)
	synced.Report, err = run(ctx, s.service, options, func(im *importer) error {
		if err := s.merge(im); err != nil || !options.DryRun {
			return err
		}
		now, err := s.export(im.w.Tx, io.Discard, io.Discard)
		synced.Written = now.Digest != s.digest
		return err
	})
	return synced, err
}

func (s *share) merge(im *importer) error {
	im.share, im.project, im.syncedName = s, s.projectID, s.last.Name
	if s.digest == "" || s.digest == s.last.Digest {
		return im.checkLinks()
	}
	file, err := os.Open(s.path)
	if err != nil {
		return asReadFailure(err)
	}
	defer file.Close()
	known, err := loadKnownLines(im.w.Tx, s.projectID)
	if err != nil {
		return err
	}
	return im.read(linesOf(file, known))
}

// checkLine refuses a line that the sync would drop, since it writes an export of one project.
func (s *share) checkLine(l line) error {
	if l.event != nil || l.startsBackup() {
		return fault.New(ledger.Invalid, "this is a backup, which sync would overwrite").WithHint("Restore it with `assync import`.")
	}
	if other := l.projectID(); other != "" && ledger.ProjectID(other) != s.projectID {
		return fault.New(ledger.Invalid, "this line is of %s, but the file is that of %s", ledger.Brief(other), s.projectID).
			WithHint("Take both in with `assync import`, delete the file, and sync each project with a file of its own.")
	}
	return nil
}

// export writes the project to out, and a line at a time to lines. It returns how the project and that text stand.
func (s *share) export(tx store.Tx, out, lines io.Writer) (syncState, error) {
	project, err := s.service.Choose(tx, s.projectID)
	if err != nil {
		return syncState{}, err
	}
	buffered, hash := bufio.NewWriterSize(out, bufferSize), sha256.New()
	err = writeShared(tx, io.MultiWriter(buffered, hash, lines), project.Project)
	now := syncState{File: s.portablePath(), Digest: hex.EncodeToString(hash.Sum(nil)), Name: project.Name}
	return now, cmp.Or(err, buffered.Flush())
}

var errUnchanged = errors.New("the file is as it should be")

// write replaces the file unless it is up to date, and remembers how it and the project then stand.
func (s *share) write(tx store.Tx) (written bool, err error) {
	if s.inStep(tx) {
		return false, nil
	}
	// This change comes first, so that a read-only ledger refuses the sync before the file is replaced.
	tx.SetSetting(s.projectID, knownKey, "")
	var now syncState
	var sums lineSums
	textfile.RemoveDrafts(s.path)
	err = textfile.Replace(s.path, sharedPerm, func(out io.Writer) (err error) {
		if now, err = s.export(tx, out, &sums); err != nil {
			return err
		}
		switch present, err := digestOf(s.path); {
		case err != nil:
			return err
		case present == now.Digest:
			return errUnchanged
		case present != s.digest:
			return fault.New(ledger.Conflict, "%s changed during the sync", s.path).WithHint("It was not overwritten. Run `assync sync` again.")
		}
		return nil
	})
	if written = err == nil; !written && !errors.Is(err, errUnchanged) {
		return false, asWriteFailure(err, s.path)
	}
	now.Events = tx.EventCount(s.projectID)
	encoded, err := json.Marshal(now)
	tx.SetSetting(s.projectID, lastSyncKey, string(encoded))
	sums.save(tx, s.projectID)
	return written, err
}

// digestOf returns a file's hash, or "" if there is no such file.
func digestOf(path string) (string, error) {
	file, err := openRegular(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", asReadFailure(err)
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", asReadFailure(err)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// openRegular does not wait for a pipe, or read a device that never ends.
func openRegular(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New(path + " is not a regular file")
	}
	return os.Open(path)
}

func asReadFailure(err error) error {
	return fault.New(ledger.Invalid, "%w", err).WithHint("Name a file that you can read, such as %s.", DefaultFile)
}

func asWriteFailure(err error, path string) error {
	if _, known := errors.AsType[*fault.Error](err); known || err == nil {
		return err
	}
	return fault.New(ledger.Failed, "%w", err).WithHint("%s was left as it was.", path)
}
