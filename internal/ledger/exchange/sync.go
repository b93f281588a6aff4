package exchange

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"

	"assync/internal/ledger"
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
	if s.digest, err = digestOf(s.path); err != nil {
		return synced, err
	}
	if mustPreview := options.DryRun && !s.inStep(); s.fileChanged() || s.hasBrokenLinks || mustPreview {
		options.Folder = s.newFolder()
		if synced.Report, synced.Written, err = s.takeIn(ctx, options); err != nil {
			return synced, err
		}
	}
	if options.DryRun {
		return synced, nil
	}
	if options.AfterMerge != nil {
		if err := cmp.Or(options.AfterMerge(s.projectID, synced.Added+synced.Updated > 0), s.readProject(ctx)); err != nil {
			return synced, err
		}
	}
	if !s.inStep() {
		// The write lock keeps two syncs from replacing the file at once.
		if err := service.Store.Update(ctx, func(tx store.Tx) error { return s.write(tx, &synced) }); err != nil {
			return synced, err
		}
	}
	synced.Attributes, err = declare(s.path, s.projectID)
	return synced, err
}

// fileChanged reports whether the file exists, and is not the one that the last sync wrote.
func (s *share) fileChanged() bool { return s.digest != "" && s.digest != s.last.Digest }

// inStep reports whether neither the file nor the project has changed since the last sync.
func (s *share) inStep() bool { return s.digest != "" && !s.fileChanged() && s.events == s.last.Events }

// takeIn is the first step of a sync. A dry run has no second step, so it also reports
// whether that would write the file.
func (s *share) takeIn(ctx context.Context, options Options) (report Report, wouldWrite bool, err error) {
	report, err = run(ctx, s.service, options, func(im *importer) error {
		if err := s.merge(im); err != nil || !options.DryRun {
			return err
		}
		digest, err := s.export(im.w.Tx, io.Discard)
		wouldWrite = digest != s.digest
		return err
	})
	return report, wouldWrite, err
}

func (s *share) merge(im *importer) error {
	im.project, im.syncedName = s.projectID, s.last.Name
	if !s.fileChanged() {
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
	return im.readLines(file, known, func(l line) error {
		// The file is replaced by an export of one project, which would drop all else.
		if l.event != nil || l.startsBackup() {
			return fault.New(ledger.Invalid, "this is a backup, which sync would overwrite").WithHint("Restore it with `assync import`.")
		}
		if other := l.projectID(); other != "" && ledger.ProjectID(other) != s.projectID {
			return fault.New(ledger.Invalid, "this line is of %s, but the file is that of %s", ledger.Brief(other), s.projectID).
				WithHint("Take both in with `assync import`, delete the file, and sync each project with a file of its own.")
		}
		return nil
	})
}

// export writes the project, and returns the digest of what it wrote.
func (s *share) export(tx store.Tx, out io.Writer) (string, error) {
	project, err := s.service.Choose(tx, s.projectID)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	err = writeShared(tx, io.MultiWriter(out, hash), project.Project)
	return hex.EncodeToString(hash.Sum(nil)), err
}

var errUnchanged = errors.New("the file is as it should be")

// write replaces the file unless it is up to date, and remembers how both stand.
func (s *share) write(tx store.Tx, synced *Synced) error {
	project, err := s.service.Choose(tx, s.projectID)
	if err != nil {
		return err
	}
	now := syncState{File: s.portablePath(), Name: project.Name}
	lines := &lineHasher{line: sha256.New()}
	textfile.RemoveDrafts(s.path)
	err = textfile.Replace(s.path, sharedPerm, func(out io.Writer) (err error) {
		if now.Digest, err = s.export(tx, io.MultiWriter(out, lines)); err != nil {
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
	if err != nil && !errors.Is(err, errUnchanged) {
		return asWriteFailure(err, s.path)
	}
	if err == nil {
		synced.Written, s.digest = true, now.Digest
	}
	if now.Events, err = tx.EventCount(s.projectID); err != nil {
		return err
	}
	encoded, err := json.Marshal(now)
	return cmp.Or(err, tx.SetSetting(s.projectID, lastSyncKey, string(encoded)), lines.save(tx, s.projectID))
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
