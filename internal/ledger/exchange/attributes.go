package exchange

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assync/internal/ledger/gitstate"
	"assync/internal/shared/textfile"
)

// A shared file has one line in the repository's .gitattributes:
//
//	/ledger.jsonl merge=union eol=lf assync=project_shop
//
// With merge=union, git keeps the lines of both sides where it would otherwise stop
// at a conflict, and leaves the merge to the next sync. With eol=lf, it checks out
// the bytes that sync writes, even under core.autocrlf. The last attribute means
// nothing to git. It tells a new clone which file to sync.

const (
	attributesFile = ".gitattributes"
	maxAttributes  = 1 << 20
)

var (
	declarationLine = regexp.MustCompile(`(?m)^("(?:[^"\\\n]|\\.)*"|[^\s"#]\S*)[ \t](?:.*[ \t])?assync=(\S+)`)
	globSign        = regexp.MustCompile(`[\\*?\[]`)
	escapedSign     = regexp.MustCompile(`\\(.)`)
)

// declaration names a project's shared file, by its path below the root.
type declaration struct{ projectID, path string }

// declarations lists the shared files that a .gitattributes names.
func declarations(attributes []byte) (found []declaration) {
	text := strings.TrimPrefix(string(attributes), "\ufeff") // Git skips a byte order mark too.
	for _, match := range declarationLine.FindAllStringSubmatch(text, -1) {
		pattern := match[1]
		if unquoted, err := strconv.Unquote(pattern); err == nil {
			pattern = unquoted
		}
		path := filepath.FromSlash(escapedSign.ReplaceAllString(strings.TrimPrefix(pattern, "/"), "$1"))
		if filepath.IsLocal(path) && !inGitFolder(path) {
			found = append(found, declaration{match[2], path})
		}
	}
	return found
}

func inGitFolder(path string) bool {
	return strings.Contains("/"+strings.ToLower(filepath.ToSlash(path))+"/", "/.git/")
}

// declaredFile returns the file last declared for a project, or for any if none is named.
func declaredFile(root, projectID string) (path string) {
	attributes, _ := readAttributes(root)
	for _, found := range declarations(attributes) {
		if projectID == "" || found.projectID == projectID {
			path = found.path
		}
	}
	return path
}

// readAttributes reads no link or device, and neither does git.
func readAttributes(root string) (data []byte, usable bool) {
	path := filepath.Join(root, attributesFile)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxAttributes {
		return nil, os.IsNotExist(err)
	}
	data, err = os.ReadFile(path)
	return data, err == nil
}

// declare adds a shared file to its repository's .gitattributes, and returns that
// file's path if it had to.
func declare(path, projectID string) (string, error) {
	repo, _ := gitstate.Find(filepath.Dir(path))
	relative, inside := relativeTo(repo.Root, path)
	if !inside {
		return "", nil
	}
	attributes, usable := readAttributes(repo.Root)
	declared := slices.Contains(declarations(attributes), declaration{projectID, relative})
	if declared || !usable || inGitFolder(relative) {
		return "", nil
	}
	pattern := "/" + globSign.ReplaceAllString(filepath.ToSlash(relative), `\$0`)
	if strings.ContainsAny(pattern, " \t\r\n\"") {
		pattern = strconv.Quote(pattern)
	}
	text := string(attributes)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	file := filepath.Join(repo.Root, attributesFile)
	textfile.RemoveDrafts(file)
	return file, asWriteFailure(textfile.Replace(file, sharedPerm, func(out io.Writer) error {
		_, err := io.WriteString(out, text+pattern+" merge=union eol=lf assync="+projectID+"\n")
		return err
	}), file)
}
