package exchange

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"assync/internal/ledger/gitstate"
	"assync/internal/shared/textfile"
)

// A shared file has one line in the repository's .gitattributes:
//
//	/ledger.jsonl merge=union assync=project_shop
//
// With merge=union, git keeps the lines of both sides where it would otherwise stop
// at a conflict, and leaves the merge to the next sync. The second attribute means
// nothing to git. It tells a new clone which file to sync.

const (
	attributesFile = ".gitattributes"
	maxAttributes  = 1 << 20
)

var (
	declaration = regexp.MustCompile(`(?m)^("(?:[^"\\\n]|\\.)*"|[^\s"#]\S*)[ \t](?:.*[ \t])?assync=(\S+)`)
	globSign    = regexp.MustCompile(`[\\*?\[]`)
	escapedSign = regexp.MustCompile(`\\(.)`)
)

// declarations lists the shared files that a .gitattributes names, as pairs of a
// project and a path below the root.
func declarations(attributes []byte) (found [][2]string) {
	for _, match := range declaration.FindAllStringSubmatch(string(attributes), -1) {
		pattern := match[1]
		if unquoted, err := strconv.Unquote(pattern); err == nil {
			pattern = unquoted
		}
		path := filepath.FromSlash(escapedSign.ReplaceAllString(strings.TrimPrefix(pattern, "/"), "$1"))
		if filepath.IsLocal(path) && !inGitFolder(path) {
			found = append(found, [2]string{match[2], path})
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
		if projectID == "" || found[0] == projectID {
			path = found[1]
		}
	}
	return path
}

// readAttributes reads no link or device, and neither does git.
func readAttributes(root string) ([]byte, bool) {
	path := filepath.Join(root, attributesFile)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxAttributes {
		return nil, os.IsNotExist(err)
	}
	data, err := os.ReadFile(path)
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
	for _, found := range declarations(attributes) {
		usable = usable && found != [2]string{projectID, relative}
	}
	if !usable || inGitFolder(relative) {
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
		_, err := io.WriteString(out, text+pattern+" merge=union assync="+projectID+"\n")
		return err
	}), file)
}
