package ledger

// Repository tells a project's git repository from others, in terms that hold
// on every machine and in every clone. The zero value means that it is unknown.
type Repository struct {
	// Remote is the address of the repository's origin, as host/path.
	Remote string `json:"remote,omitempty"`
	// RootCommit is the first commit of its history.
	RootCommit string `json:"root_commit,omitempty"`
	// Subfolder is the project's place in the repository, with forward slashes.
	// It is "." for the top.
	Subfolder string `json:"subfolder,omitempty"`
}

// Known reports whether a clone could be recognised by it.
func (r Repository) Known() bool { return r.Remote != "" || r.RootCommit != "" }
