package corpus

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
)

const (
	train = "train"
	valid = "valid"
	test  = "test"
)

var (
	splitOrder = []string{train, valid, test}
	splitNames = map[string]string{train: train, valid: valid, "validation": valid, "val": valid, "dev": valid, test: test}
)

// Splits lists those of "train", "valid" and "test" that the corpus has files
// for, or nil.
func (c *Corpus) Splits() []string {
	var splits []string
	for _, f := range c.files {
		if f.split != "" {
			splits = append(splits, f.split)
		}
	}
	return slices.Compact(splits)
}

// Read returns the documents of a split in their order on disk, or every
// document for "". It returns at least one document, or an error.
//
// A corpus without splits is divided 80/10/10 by a hash of its ids. One that
// has train but no valid gives up a tenth of train for it.
func (c *Corpus) Read(split string) ([]Document, error) {
	if split == "" {
		return c.readFiles("")
	}
	wanted, known := splitNames[split]
	if !known {
		return nil, fmt.Errorf("there is no split called %q: use %s", split, list(splitOrder, "or"))
	}
	present := c.Splits()
	switch {
	case present == nil:
		return c.readPart("", wanted, splitOrder)
	case wanted != test && slices.Contains(present, train) && !slices.Contains(present, valid):
		return c.readPart(train, wanted, []string{train, valid})
	case slices.Contains(present, wanted):
		return c.readFiles(wanted)
	}
	return nil, fmt.Errorf("%s has no %s split, only %s", c.Name, wanted, list(present, "and"))
}

// readPart divides the split whole into parts, and returns the one wanted.
func (c *Corpus) readPart(whole, wanted string, parts []string) ([]Document, error) {
	documents, err := c.readFiles(whole)
	if err != nil {
		return nil, err
	}
	var chosen []Document
	for i, part := range divide(documents, len(parts)) {
		if parts[part] == wanted {
			chosen = append(chosen, documents[i])
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("%s has too few documents to hold out a %s split: it takes %d", c.Name, wanted, len(parts))
	}
	return chosen, nil
}

// divide gives each document the number of its part: a tenth go to each part
// after the first. A document's part depends on its id alone, so that adding
// documents moves none, unless a part would be left empty.
func divide(documents []Document, parts int) []int {
	assigned := make([]int, len(documents))
	if len(documents) < parts {
		return assigned
	}
	hashes := make([]uint64, len(documents))
	members := make([][]int, parts)
	for i, document := range documents {
		sum := sha256.Sum256([]byte(document.ID))
		hashes[i] = binary.BigEndian.Uint64(sum[:])
		if tenth := int(hashes[i] % 10); tenth < parts {
			assigned[i] = tenth
		}
		members[assigned[i]] = append(members[assigned[i]], i)
	}
	for part := range members {
		if len(members[part]) > 0 {
			continue
		}
		// Choosing by hash keeps the choice independent of the documents' order.
		largest := slices.MaxFunc(members, func(a, b []int) int { return len(a) - len(b) })
		moved := slices.MinFunc(largest, func(a, b int) int { return cmp.Compare(hashes[a], hashes[b]) })
		members[assigned[moved]] = slices.DeleteFunc(largest, func(i int) bool { return i == moved })
		members[part], assigned[moved] = []int{moved}, part
	}
	return assigned
}
