package evidence

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Status is what the status tool says of a project and its repository.
type Status struct {
	ProjectID string // empty when the result only lists other projects
	Name      string
	Branch    string // empty on a detached HEAD
	Head      string
	Dirty     *bool // nil when the result does not say
}

// ReadStatus reads the result of the status tool.
func ReadStatus(result gjson.Result) (status Status) {
	wrapperFields("", result, 0, func(parent, name string, value gjson.Result) { status.read(parent, name, value.String()) })
	return status
}

// read takes in one field, by its folded name and that of the object around it.
// The first value that a result gives is kept.
func (s *Status) read(parent, name, value string) {
	switch name {
	case "id", "project", "projectid":
		if KindOf(value) == Project {
			s.ProjectID = cmp.Or(s.ProjectID, value)
		}
	case "projectname":
		s.Name = cmp.Or(s.Name, value)
	case "name":
		switch parent {
		case "branch":
			s.read("", "branch", value)
		case "", "project", "result", "data":
			s.Name = cmp.Or(s.Name, value)
		}
	case "branch", "currentbranch", "gitbranch", "branchname", "activebranch":
		if isDetached := value == "HEAD" || strings.HasPrefix(value, "("); !isDetached {
			s.Branch = cmp.Or(s.Branch, strings.TrimPrefix(value, "refs/heads/"))
		}
	case "head", "githead", "headcommit", "headsha", "commit", "currentcommit", "commithash", "commitsha", "sha", "hash":
		if IsHex(value) {
			s.Head = cmp.Or(s.Head, value)
		}
	case "dirty", "isdirty", "gitdirty", "clean", "isclean":
		yes, no := value == "true" || value == "yes", value == "false" || value == "no"
		if yes || no {
			s.Dirty = new(yes == strings.HasSuffix(name, "dirty"))
		}
	}
}
