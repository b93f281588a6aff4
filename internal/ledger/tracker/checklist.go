package tracker

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"assync/internal/ledger"
)

// checklist is the file of a feature or a change, or TODO.md.
type checklist struct {
	file string
	// name is the ref of its parent mission, and starts the ref of each box.
	name     string
	archived bool
	// closed is the day on which it was archived, if its folder says.
	closed time.Time
}

// findChecklists lists those of all tools, so that no two get one name. An archived change
// comes before a live one, and keeps the name that it had: add-x for archive/2026-07-31-add-x.
func findChecklists(repo fs.FS) (lists []checklist) {
	taken := map[string]int{}
	for _, dir := range []string{openSpecDir + "/archive", openSpecDir, specKitDir, kiroDir} {
		for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
			entries, _ := fs.ReadDir(repo, queue[0]) // A folder that cannot be read offers nothing.
			for _, entry := range entries {
				folder := path.Join(queue[0], entry.Name())
				list := checklist{file: folder + "/tasks.md", archived: path.Base(dir) == "archive"}
				switch {
				case !entry.IsDir(), strings.HasPrefix(entry.Name(), "."), folder == openSpecDir+"/archive":
				case exists(repo, list.file):
					name := entry.Name()
					if day := datedName().FindString(name); list.archived && day != "" {
						list.closed, _ = parseDate(day)
						name = cmp.Or(strings.TrimLeft(name[len(day):], "-_"), name)
					}
					list.name = freeRef(strings.Join(strings.Fields(name), "-"), taken)
					lists = append(lists, list)
				case strings.HasPrefix(dir, openSpecDir) && entry.Name() != "specs":
					queue = append(queue, folder)
				}
			}
		}
	}
	return lists
}

func checklistsIn(repo fs.FS, dir string) []checklist {
	if !exists(repo, dir) {
		return nil
	}
	return slices.DeleteFunc(findChecklists(repo), func(list checklist) bool { return !strings.HasPrefix(list.file, dir+"/") })
}

// freeRef takes a ref, with a number after it if it is taken.
func freeRef(wanted string, taken map[string]int) string {
	ref := wanted
	for key := ledger.RefKey(wanted); taken[ledger.RefKey(ref)] > 0; ref = fmt.Sprint(wanted, "-", taken[key]) {
		taken[key]++
	}
	taken[ledger.RefKey(ref)] = 1
	return ref
}

// read returns the list's parent mission, and then its boxes. TODO.md has no parent.
func (c checklist) read(repo fs.FS, summary *Summary) []item {
	text, err := readText(repo, c.file)
	if err != nil {
		summary.skip(c.file, err)
		return nil
	}
	boxes := c.boxes(text)
	if c.file == TodoFile {
		return boxes
	}
	parent := c.mission(c.name, strings.NewReplacer("-", " ", "_", " ").Replace(c.name))
	parent.Goal, _ = readText(repo, path.Dir(c.file)+"/proposal.md") // Only OpenSpec has one.
	open := 0
	for i := range boxes {
		box := &boxes[i]
		if box.parent() == "" {
			box.addLinks(childOf, c.name)
		}
		if c.archived && box.State.Open() {
			box.State, box.Note, box.ClosedAt = ledger.Cancelled, "Its change was archived with this box open.", c.closed
		}
		if box.State.Open() {
			open++
		}
		if box.State == ledger.Active || box.State == ledger.Completed {
			parent.State = ledger.Active
		}
	}
	switch {
	case c.archived:
		parent.State, parent.Note, parent.ClosedAt = ledger.Completed, "Archived.", c.closed
	case len(boxes) == 0:
		summary.problem(c.file, "it has no check boxes, so %s has no tasks", c.name)
	case open == 0:
		parent.State = ledger.Completed
	}
	return append([]item{parent}, boxes...)
}

func (c checklist) mission(ref, title string) item {
	it := item{place: c.file, fields: &fields{}}
	it.Kind, it.Ref, it.Title, it.State = ledger.Mission, ref, title, ledger.Planned
	it.fields.add(fileLine, c.file)
	return it
}

// fileLine names the line at the end of a goal that gives a checklist's file.
const fileLine = "file"

// fileOf returns the file on that line, if it is one of this source.
func (s *Source) fileOf(r *ledger.Record) string {
	text := "\n" + r.Goal
	file, _, _ := strings.Cut(text[strings.LastIndex(text, "\n"+fileLine+": ")+1:], "\n")
	file = strings.TrimPrefix(file, fileLine+": ")
	if !strings.HasPrefix(file+"/", s.place+"/") {
		return ""
	}
	return file
}
