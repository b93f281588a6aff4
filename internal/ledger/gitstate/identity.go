package gitstate

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// rootTimeout bounds the walk to the first commit. A history that takes longer
// has a remote, which is enough to know it by.
const rootTimeout = 2 * time.Second

// Remotes returns the address of each remote, origin first, in the form
// host/path. That form is the same over ssh and https, and holds no password.
// A remote on the local disk means nothing on another machine, and is left out.
func (r Repo) Remotes(ctx context.Context) []string {
	// Git fails if no key matches, which is the same as no remote.
	settings, _ := r.git(ctx, "config", "--null", "--get-regexp", `^remote\..*\.url$`)
	var remotes []string
	for setting := range strings.SplitSeq(settings, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		switch address := remoteAddress(value); {
		case address == "":
		case key == "remote.origin.url":
			remotes = slices.Insert(remotes, 0, address)
		default:
			remotes = append(remotes, address)
		}
	}
	return remotes
}

// OriginName is what git clone would call a folder for this repository, also if
// its origin is on the local disk. It is empty if there is no origin.
func (r Repo) OriginName(ctx context.Context) string {
	origin, _ := r.git(ctx, "config", "--get", "remote.origin.url")
	origin = cmp.Or(remoteAddress(origin), filepath.ToSlash(origin))
	origin = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(origin, "/."), ".git"), "/")
	return origin[strings.LastIndex(origin, "/")+1:]
}

// remoteAddress reads the forms of URL that git-clone(1) lists.
func remoteAddress(remote string) string {
	if !strings.Contains(remote, "://") {
		host, path, isSCP := strings.Cut(remote, ":")
		// A slash before the colon makes it a local path, and so does a drive letter.
		if !isSCP || len(host) < 2 || strings.ContainsAny(host, `/\`) {
			return ""
		}
		remote = "ssh://" + host + "/" + path
	}
	parsed, err := url.Parse(remote)
	// An @ in the path may be the end of a password that holds a slash.
	if err != nil || parsed.Hostname() == "" || strings.Contains(parsed.Path, "@") {
		return ""
	}
	path := strings.TrimSuffix(strings.ToLower(strings.Trim(parsed.Path, "/")), ".git")
	return strings.ToLower(parsed.Hostname()) + "/" + path
}

// RootCommit is the first commit of HEAD's history. It is empty if there is no
// commit yet, or if the clone is shallow and so lacks it.
func (r Repo) RootCommit(ctx context.Context) string {
	if _, err := os.Stat(filepath.Join(r.Common, "shallow")); err == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, rootTimeout)
	defer cancel()
	root, _ := r.git(ctx, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
	return root
}

// KnownCommits returns those of the hashes that name a commit of this repository.
func (r Repo) KnownCommits(ctx context.Context, hashes []string) []string {
	hashes = slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool {
		return hash == "" || strings.Trim(hash, "0123456789abcdef") != ""
	})
	if len(hashes) == 0 {
		return nil
	}
	known, _ := r.git(ctx, slices.Concat([]string{"rev-list", "--no-walk", "--ignore-missing"}, hashes, []string{"--"})...)
	return strings.Fields(known)
}

// Tracks reports whether a file is in the repository's index.
func (r Repo) Tracks(ctx context.Context, file string) bool {
	listed, _ := r.gitOn(ctx, []string{file}, "ls-files")
	return listed != ""
}
