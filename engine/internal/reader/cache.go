package reader

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"reins/engine/control"
)

// cacheFormat must change whenever the same model would tag a sentence otherwise.
const cacheFormat = "1"

// cache remembers each sentence's mentions. With a path it also appends them to
// a JSON Lines file, and reads what others have appended. The file only saves
// time, so one that cannot be read or written is passed over, as is a bad line.
type cache struct {
	known map[string][]control.Mention
	path  string
	// offset is the end of the last whole line read.
	offset int64
}

type entry struct {
	// Sentence is a hash.
	Sentence string            `json:"sentence"`
	Mentions []control.Mention `json:"mentions,omitempty"`
}

func newCache(path string) *cache { return &cache{known: map[string][]control.Mention{}, path: path} }

func cachePath(dir, tagger, corpusHash string) string {
	return filepath.Join(dir, hash(cacheFormat + " " + tagger)[:16]+"-"+hash(corpusHash)[:16]+".jsonl")
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// get is false also for mentions that the sentence cannot have, which only a damaged file gives.
func (c *cache) get(sentence string) ([]control.Mention, bool) {
	found, ok := c.known[hash(sentence)]
	end := 0
	for _, mention := range found {
		if mention.Start < end || mention.End <= mention.Start || mention.End > len(sentence) {
			return nil, false
		}
		end = mention.End
	}
	return slices.Clone(found), ok
}

// unseen lists, once each, the sentences that are neither in memory nor in the file.
func (c *cache) unseen(sentences []string) []string {
	seen := func(sentence string) bool {
		_, ok := c.get(sentence)
		return ok
	}
	unseen := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(sentences))), seen)
	if len(unseen) > 0 && c.path != "" {
		c.catchUp()
		unseen = slices.DeleteFunc(unseen, seen)
	}
	return unseen
}

func (c *cache) catchUp() {
	file, err := os.Open(c.path)
	if err != nil {
		return
	}
	defer file.Close()
	lines := bufio.NewReader(io.NewSectionReader(file, c.offset, math.MaxInt64))
	for {
		// A last line with no end may be one that is still being written.
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		c.offset += int64(len(line))
		var e entry
		if json.Unmarshal(line, &e) == nil {
			c.known[e.Sentence] = e.Mentions
		}
	}
}

func (c *cache) add(sentences []string, mentions [][]control.Mention) {
	var lines []byte
	for i, sentence := range sentences {
		e := entry{Sentence: hash(sentence), Mentions: mentions[i]}
		c.known[e.Sentence] = e.Mentions
		line, _ := json.Marshal(e) // its types cannot fail
		lines = append(append(lines, line...), '\n')
	}
	if c.path != "" {
		_ = appendLines(c.path, lines)
	}
}

// appendLines makes one write, which the system does not mix with another process's.
func appendLines(path string, lines []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	if torn(file) {
		lines = append([]byte{'\n'}, lines...)
	}
	_, err = file.Write(lines)
	return err
}

// torn reports whether a file's last line has no end.
func torn(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	var last [1]byte
	_, err = file.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}
