package exchange

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"assync/internal/ledger"
	"assync/internal/ledger/gitstate"
	"assync/internal/ledger/merge"
	"assync/internal/ledger/ops"
	"assync/internal/ledger/store"
	"assync/internal/shared/fault"
	"assync/internal/shared/textfile"
)

// ExportFile is [Export] into a file, which is replaced whole or not at all. It
// refuses to replace an export that holds more than the new one would.
func ExportFile(ctx context.Context, service ops.Service, path string, all bool) error {
	if old, err := openRegular(path); err == nil {
		err := checkReplaceable(ctx, service, path, old, all)
		old.Close() // Windows replaces no open file.
		if err != nil {
			return err
		}
	}
	perm := sharedPerm
	if all {
		perm = privatePerm
	}
	err := textfile.Replace(path, perm, func(out io.Writer) error { return Export(ctx, service, out, all) })
	return asWriteFailure(err, path)
}

// CheckRedirect does for `assync export > FILE` and `assync export | tee FILE` what
// [ExportFile] does for itself. The file has been emptied by now, so only git still
// knows what it held.
func CheckRedirect(ctx context.Context, service ops.Service, stdout *os.File, all bool) error {
	target, dir := redirectTarget(ctx, service, stdout)
	if emptied := target != nil && target.Mode().IsRegular() && target.Size() == 0; !emptied {
		return nil
	}
	repo, _ := gitstate.Find(dir)
	path, old := repo.Staged(ctx, target)
	refusal := checkReplaceable(ctx, service, path, bytes.NewReader(old), all)
	if refusal == nil {
		return nil
	}
	failure := ledger.Fault(refusal)
	return failure.WithHint("The shell has emptied the file. Bring it back with `git restore %s`, adding --merge during a conflict. %s", path, failure.Hint)
}

// redirectTarget returns the file that stdout may end in, if any, and a folder of the
// repository that may track it. A pipe does not say where it leads, so the project's
// shared file stands in: if that is empty, the far end of the pipe has just opened it.
func redirectTarget(ctx context.Context, service ops.Service, stdout *os.File) (target fs.FileInfo, dir string) {
	target, _ = stdout.Stat()
	if target == nil || target.Mode()&fs.ModeNamedPipe == 0 {
		return target, service.Dir
	}
	s, _ := findShare(ctx, service) // The export will meet the same failure.
	target, _ = os.Stat(s.path)
	return target, s.root
}

// checkReplaceable fails if writing an export over the old content of a file would
// lose records, or swap a backup and a shared file.
func checkReplaceable(ctx context.Context, service ops.Service, path string, old io.ReadSeeker, all bool) error {
	first, err := firstLine(old)
	switch {
	case fault.Is(err, ledger.TooNew):
		return asUnreadable(err, path)
	case first.project == nil:
		return nil // This is no export.
	case first.startsBackup() && !all:
		return fault.New(ledger.Conflict, "%s is a backup, which an export of one project would replace", path).
			WithHint("Add --all, or name another file.")
	case !first.startsBackup() && all:
		return fault.New(ledger.Conflict, "%s is a project's shared file, and a backup holds every project and its local path", path).
			WithHint("Leave out --all, or name another file.")
	}
	if _, err := old.Seek(0, io.SeekStart); err != nil {
		return err
	}
	err = service.Store.View(ctx, func(tx store.Tx) error { return checkHoldsNoNews(ctx, newPlanner(tx, service), old) })
	if !errors.Is(err, errNews) {
		return asUnreadable(err, path)
	}
	remedy := "sync"
	if all {
		remedy = "import"
	}
	return fault.New(ledger.Conflict, "%s holds changes that this ledger lacks, which an export would drop", path).
		WithHint("Run `assync %s %s` to keep both, or name another file.", remedy, path)
}

// asUnreadable leaves a failure of the ledger itself as it is.
func asUnreadable(err error, path string) error {
	if !fault.Is(err, ledger.Invalid) && !fault.Is(err, ledger.TooNew) {
		return err
	}
	return fault.New(ledger.Conflict, "%s may hold changes that this ledger lacks: %s", path, ledger.Fault(err).Message).
		WithHint("Move that file away, or name another.")
}

var errNews = errors.New("the file is ahead of the ledger")

// checkHoldsNoNews returns errNews if importing a file would change a record, or conflict.
func checkHoldsNoNews(ctx context.Context, p planner, file io.Reader) error {
	return p.inBatches(linesOf(file, nil), func(l line) error {
		if l.project != nil {
			p.project = l.project.ID
		}
		if l.record == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		u, err := p.plan(l.record, merge.Neither)
		if err == nil && (u.before == nil || len(u.arrived)+len(u.changedFields())+len(u.Conflicts)+len(u.redact) > 0) {
			return errNews
		}
		return err
	})
}
