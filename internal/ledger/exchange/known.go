package exchange

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"hash"
	"slices"

	"assync/internal/ledger/store"
)

// knownKey names the setting that holds a project's [knownLines].
const knownKey = "sync lines"

// knownLines holds the sorted hashes of the record lines that the last sync wrote.
// A ledger never forgets a change, so such a line holds nothing new. After a pull,
// only the other lines need to be decoded and merged.
type knownLines []lineSum

const sumSize = 8

type lineSum [sumSize]byte

func compareSums(a, b lineSum) int { return bytes.Compare(a[:], b[:]) }

func (k knownLines) has(line []byte) bool {
	if len(k) == 0 {
		return false
	}
	sum := sha256.Sum256(line)
	_, found := slices.BinarySearchFunc(k, lineSum(sum[:]), compareSums)
	return found
}

func loadKnownLines(tx store.Tx, projectID string) (known knownLines, err error) {
	encoded, err := tx.Setting(projectID, knownKey)
	if err != nil {
		return nil, err
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	for ; len(data) >= sumSize; data = data[sumSize:] {
		known = append(known, lineSum(data))
	}
	return known, err
}

// lineHasher hashes each line of an export that is written to it.
type lineHasher struct {
	line hash.Hash
	sums knownLines
}

func (h *lineHasher) Write(data []byte) (int, error) {
	for part := range bytes.Lines(data) {
		text, ended := bytes.CutSuffix(part, []byte("\n"))
		if h.line.Write(text); ended {
			h.sums = append(h.sums, lineSum(h.line.Sum(nil)))
			h.line.Reset()
		}
	}
	return len(data), nil
}

// save stores the hashes as the project's [knownLines]. It leaves out the project's
// line and the closing one, which must never be skipped.
func (h *lineHasher) save(tx store.Tx, projectID string) error {
	records := h.sums[1 : len(h.sums)-1]
	slices.SortFunc(records, compareSums)
	data := make([]byte, 0, len(records)*sumSize)
	for _, sum := range records {
		data = append(data, sum[:]...)
	}
	return tx.SetSetting(projectID, knownKey, base64.StdEncoding.EncodeToString(data))
}
