package sessions

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

const ratingsSuffix = ".jsonl"

// Subject is one question about one summary. Item is set only where the
// answer depends on what else the item shows.
type Subject struct {
	StudyPlace
	Question string `json:"question"`
}

// Rating is one answer. Each names its study and its rater, so files can be renamed or joined.
type Rating struct {
	Format int    `json:"format"`
	Study  string `json:"study"`
	Rater  string `json:"rater"`
	Subject
	Value int       `json:"value"`
	Time  time.Time `json:"time"`
	// Line is where it was read, counted from 1.
	Line int `json:"-"`
}

// RaterID is the same for names that differ only in case, spacing or the encoding of accents.
func RaterID(name string) string {
	return norm.NFC.String(strings.ToLower(strings.Join(strings.Fields(name), " ")))
}

var unsafeInFileName = regexp.MustCompile(`[^\pL\pM\pN]+`)

// RaterFile is where a rater's answers go. A digest keeps apart the names that are made alike.
func (k KeptStudy) RaterFile(rater string) string {
	const longest = 32
	id := RaterID(rater)
	letters := []rune(unsafeInFileName.ReplaceAllString(id, "-"))
	name := fmt.Sprintf("%s-%.8s", strings.Trim(string(letters[:min(len(letters), longest)]), "-"), Digest(id))
	return filepath.Join(k.Dir, ratingsDir, strings.TrimPrefix(name, "-")+ratingsSuffix)
}

// RatingFiles lists the files of ratings in the study's folder. A study without a folder has none.
func (k KeptStudy) RatingFiles() ([]string, error) {
	if k.Dir == "" {
		return nil, nil
	}
	return RatingFilesIn(filepath.Join(k.Dir, ratingsDir))
}

// RatingFilesIn lists the JSON Lines files of a folder, but for hidden ones.
func RatingFilesIn(dir string) (paths []string, err error) {
	entries, err := readDirIfAny(dir)
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && strings.HasSuffix(name, ratingsSuffix) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, err
}

// Receive copies a file of ratings into the study's folder. It is named by its content, so it replaces no other.
func (k KeptStudy) Receive(path string) error {
	text, err := readFile(path, largestFile)
	if err != nil {
		return err
	}
	dir := filepath.Join(k.Dir, ratingsDir)
	if err := makeDir(dir); err != nil {
		return err
	}
	return replaceFiles(newFile{filepath.Join(dir, "received."+Digest(string(text))+ratingsSuffix), writeBytes(text)})
}

// Record appends a rater's answer, and returns once it is on the disk.
func (k KeptStudy) Record(rater string, subject Subject, value int) error {
	path := k.RaterFile(rater)
	if err := makeDir(filepath.Dir(path)); err != nil {
		return err
	}
	// The same rater may have two workbenches open.
	lock := exclusive(filepath.Join(filepath.Dir(path), ".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	rating := Rating{Format: studyFormat, Study: k.Study.ID, Rater: rater, Subject: subject, Value: value, Time: time.Now().UTC()}
	return errors.Join(appendRating(file, rating), file.Close())
}

func appendRating(file *os.File, rating Rating) error {
	text, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	switch last := text[bytes.LastIndexByte(text, '\n')+1:]; {
	case len(text) == 0:
		syncDir(filepath.Dir(file.Name()))
	case json.Valid(last):
		_, err = file.WriteString("\n")
	case len(last) > 0:
		err = cutTornLine(file)
	}
	if err == nil {
		err = appendLines(file, []Rating{rating})
	}
	if err == nil {
		err = file.Sync()
	}
	return err
}

// ReadRatings reads a file in the order of its answers. A last line that was
// cut short is left out, and torn is its number.
func ReadRatings(path string) (ratings []Rating, torn int, err error) {
	text, err := readFile(path, largestFile)
	if err != nil {
		return nil, 0, err
	}
	number := 0
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte("\ufeff"))) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		// A power cut leaves the start of a line, or zeros.
		if !bytes.HasSuffix(line, []byte("\n")) && !json.Valid(line) && (line[0] == '{' || line[0] == 0) {
			return ratings, number, nil
		}
		// No question takes this value, so a line without one is not read as "no".
		rating := Rating{Line: number, Value: -1}
		if err := decodeVersioned(line, "a rating", &rating, &rating.Format); err != nil {
			return nil, 0, fmt.Errorf("%s, line %d, %w", path, number, err)
		}
		ratings = append(ratings, rating)
	}
	return ratings, 0, nil
}
