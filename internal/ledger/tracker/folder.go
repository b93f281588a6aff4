package tracker

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// maxDepth reaches packages/web/docs/adr, and keeps the search short in a large repository.
const maxDepth = 4

// Find returns the paths of the sources in a repository.
func Find(repo fs.FS) (found []string) {
	if info, err := fs.Stat(repo, beadsFile); err == nil && info.Mode().IsRegular() && info.Size() > 0 || hasBeadsDatabase(repo, path.Dir(beadsFile)) {
		found = append(found, beadsFile)
	}
	backlog := findBacklog(repo)
	if backlog != "" {
		found = append(found, backlog)
	}
	if exists(repo, taskMasterFile) {
		found = append(found, taskMasterFile)
	}
	for _, dir := range []string{specKitDir, openSpecDir, kiroDir} {
		if len(checklistsIn(repo, dir)) > 0 {
			found = append(found, dir)
		}
	}
	if len(found) == 0 {
		if text, err := readText(repo, TodoFile); len(findBoxes(text)) > 0 || errors.Is(err, errConflict) {
			found = append(found, TodoFile)
		}
	}
	return append(found, findDecisionFolders(repo, backlog)...)
}

func findBacklog(repo fs.FS) string {
	config, _ := readYAML(repo, backlogSettings) // Reading the backlog says what is wrong with it.
	for _, dir := range append(config.take("backlog_directory"), "backlog", ".backlog") {
		if dir = path.Clean(dir); isBacklog(repo, dir) {
			return dir
		}
	}
	return ""
}

// findDecisionFolders lists the folder that adr-tools' .adr-dir names, and then
// those with a usual name, the shallowest first.
func findDecisionFolders(repo fs.FS, backlog string) (found []string) {
	if dir, err := readText(repo, ".adr-dir"); err == nil && isDecisionFolder(repo, path.Clean(dir), "adr") {
		found = append(found, path.Clean(dir))
	}
	for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
		entries, _ := fs.ReadDir(repo, queue[0]) // A folder that cannot be read offers nothing.
		for _, entry := range entries {
			dir := path.Join(queue[0], entry.Name())
			switch isTaken := dir == backlog || slices.Contains(found, dir); {
			case !entry.IsDir(), isTaken, isForeign(repo, dir):
			case isDecisionFolderName(entry.Name()) && isDecisionFolder(repo, dir, entry.Name()):
				found = append(found, dir)
			case strings.Count(dir, "/") < maxDepth-1:
				queue = append(queue, dir)
			}
		}
	}
	return found
}

// isForeign reports whether a folder holds samples or other people's work.
func isForeign(repo fs.FS, dir string) bool {
	name := path.Base(dir)
	switch fold(name) {
	case "nodemodules", "vendor", "thirdparty", "testdata", "test", "tests", "fixtures", "example", "examples", "template", "templates":
		return true
	}
	return strings.HasPrefix(name, ".") || exists(repo, path.Join(dir, ".git"))
}

// decisionScope is what the refs of a folder start with. Each folder counts from
// 1, so all but a repository's first have their path before their refs.
func decisionScope(repo fs.FS, dir string) string {
	if dir == "." {
		return ""
	}
	folders := findDecisionFolders(repo, findBacklog(repo))
	if isFirst := len(folders) == 0 || strings.HasPrefix(dir+"/", folders[0]+"/"); isFirst {
		return ""
	}
	return dir + "/"
}

func exists(folder fs.FS, name string) bool {
	_, err := fs.Stat(folder, name)
	return err == nil
}

// isBacklog reports whether dir has Backlog.md's settings, or a task of its kind.
func isBacklog(folder fs.FS, dir string) bool {
	config, _ := readYAML(folder, path.Join(dir, "config.yml"))
	return config.has("project_name") || slices.ContainsFunc([]string{"tasks", "completed", "drafts"}, func(tasks string) bool {
		return holdsDocument(folder, path.Join(dir, tasks), func(doc document) bool { return doc.front.text("id") != "" })
	})
}

func isDecisionFolderName(name string) bool {
	switch fold(name) {
	case "adr", "adrs", "madr", "decisions", "decisionrecords", "architecturedecisions", "architecturedecisionrecords":
		return true
	}
	return false
}

// isDecisionFolder reports whether dir holds a decision record. In a folder that is
// named for them, a status is enough. In any other, a task may have a decision in it.
func isDecisionFolder(folder fs.FS, dir, name string) bool {
	return holdsDocument(folder, dir, func(doc document) bool {
		_, sections, _ := takeHeader(doc.body, doc.front)
		status, decides := doc.front.text("status"), slices.ContainsFunc(sections, isDecisionSection)
		if isDecisionFolderName(name) {
			return decides || status != ""
		}
		return decides && !slices.Contains([]string{"task", "bug", "feature", "epic", "milestone"}, fold(doc.front.text("type"))) &&
			!slices.Contains([]string{"todo", "inprogress", "scrapped"}, fold(status))
	})
}

func holdsDocument(folder fs.FS, dir string, wanted func(document) bool) bool {
	entries, _ := fs.ReadDir(folder, dir) // A folder that cannot be read holds nothing.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if !isMarkdown(entry.Name()) || isFrontPage(entry.Name()) {
			return false
		}
		doc, err := readDocument(folder, path.Join(dir, entry.Name()))
		return err == nil && wanted(doc)
	})
}
