package ledger

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"assync/internal/shared/fault"
)

const (
	maxIDSuffix = 64
	idAlphabet  = "abcdefghijklmnopqrstuvwxyz0123456789_-"
)

// NewID returns a random id with this prefix.
func NewID(prefix Kind, bytes int) string {
	suffix := make([]byte, bytes)
	rand.Read(suffix)
	return string(prefix) + "_" + hex.EncodeToString(suffix)
}

// DerivedID returns the id that every machine gives to the same parts. It has 64
// bits, so the odds that any two of a million share one are 1 in 37 million.
func DerivedID(prefix Kind, parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d %s", len(part), part)
	}
	return string(prefix) + "_" + hex.EncodeToString(hash.Sum(nil)[:8])
}

// RefID is the id of the record that stands for an item of another tracker.
func RefID(kind Kind, projectID, ref string) string { return DerivedID(kind, projectID, RefKey(ref)) }

// RefKey is the form in which refs are compared. A redacted ref names nothing.
func RefKey(ref string) string {
	if ref == Redacted {
		return ""
	}
	return strings.ToLower(strings.TrimSpace(ref))
}

// CheckID accepts the prefix, an underscore, and a short lower-case name.
func CheckID(prefix Kind, id string) error {
	suffix, ok := strings.CutPrefix(id, string(prefix)+"_")
	if !ok || !isIDSuffix(suffix) {
		return fault.New(Invalid, "%q is no %s id: that is %s_ and then up to %d of a-z, 0-9, _ and -",
			Brief(id), prefix, prefix, maxIDSuffix)
	}
	return nil
}

func isIDSuffix(text string) bool {
	return text != "" && len(text) <= maxIDSuffix && strings.Trim(text, idAlphabet) == ""
}

// ProjectID spells a project's id in full: "Assync" gives "project_assync".
func ProjectID(name string) string {
	return "project_" + strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "project_")
}
