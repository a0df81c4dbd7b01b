package export

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"reins/engine/corpus"
)

// A CSV or JSON Lines file has no room for a stamp, so its checksum is kept in
// the cache, as a receipt. One without a receipt is known by its first line alone.

// receiptOf is "" for a user who has no cache.
func receiptOf(path string) string {
	cache := corpus.CacheDir()
	absolute, err := filepath.Abs(path)
	if cache == "" || err != nil {
		return ""
	}
	return filepath.Join(cache, "exports", fmt.Sprintf("%.16x", sha256.Sum256([]byte(behindLinks(absolute)))))
}

// keepReceipt fails in silence, since the export itself has succeeded.
func keepReceipt(path string, content []byte) {
	if receipt := receiptOf(path); receipt != "" {
		sum := sha256.Sum256(content)
		_ = os.MkdirAll(filepath.Dir(receipt), 0o777)
		if os.WriteFile(receipt, sum[:], 0o666) != nil {
			_ = os.Remove(receipt)
		}
	}
}

// editedSinceReceipt reports whether a file has a receipt, and no longer matches it.
func editedSinceReceipt(path string) bool {
	kept, err := os.ReadFile(receiptOf(path))
	if err != nil {
		return false
	}
	content, err := os.ReadFile(path)
	sum := sha256.Sum256(content)
	return err != nil || !bytes.Equal(kept, sum[:])
}
