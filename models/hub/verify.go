package hub

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
)

var errCorrupt = errors.New("the download does not match the hub's checksum and was discarded")

// verify checks content against the hub's name for it: the SHA-256 of a large
// file, or else the SHA-1 that Git gives a blob.
func verify(content *io.SectionReader, want string) error {
	digest := sha256.New()
	if len(want) == hex.EncodedLen(sha1.Size) {
		digest = sha1.New()
		fmt.Fprintf(digest, "blob %d\x00", content.Size())
	}
	if _, err := io.Copy(digest, content); err != nil {
		return err
	}
	if hex.EncodeToString(digest.Sum(nil)) != want {
		return errCorrupt
	}
	return nil
}
