package exchange

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"assync/internal/ledger/store"
)

// knownKey names the setting that holds the sorted sums of the record lines that the last
// sync wrote. A ledger never forgets a change, so such a line holds nothing new. After a pull,
// only the other lines need to be decoded and merged.
const knownKey = "sync lines"

const sumSize = 8

func sumOf(line []byte) string {
	sum := sha256.Sum256(bytes.TrimSpace(line))
	return string(sum[:sumSize])
}

func loadKnownLines(tx store.Tx, projectID string) (map[string]bool, error) {
	sums, err := base64.StdEncoding.DecodeString(tx.Setting(projectID, knownKey))
	known := map[string]bool{}
	for sum := range slices.Chunk(sums, sumSize) {
		known[string(sum)] = true
	}
	return known, err
}

// lineSums collects the sums of an export, which writes one line at a time.
type lineSums []string

func (s *lineSums) Write(line []byte) (int, error) {
	*s = append(*s, sumOf(line))
	return len(line), nil
}

// save leaves out the project's line and the closing one, which must never be skipped.
func (s *lineSums) save(tx store.Tx, projectID string) {
	records := (*s)[1 : len(*s)-1]
	slices.Sort(records)
	tx.SetSetting(projectID, knownKey, base64.StdEncoding.EncodeToString([]byte(strings.Join(records, ""))))
}
