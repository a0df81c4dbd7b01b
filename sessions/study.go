package sessions

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// studyFormat is the version of a study's file, its key and its ratings.
const studyFormat = 1

// The kinds of study.
const (
	// StudyQuality rates each summary's fluency, relevance and faithfulness.
	StudyQuality = "quality"
	// StudyRanking ranks one system's summaries by abstractiveness.
	StudyRanking = "ranking"
)

// Study is all that a rater needs, and nothing that says who wrote what.
type Study struct {
	Format int `json:"format"`
	// ID is a digest of the rest, by which ratings name their study.
	ID   string `json:"study"`
	Kind string `json:"kind"`
	Seed uint64 `json:"seed"`
	// Key is a digest of the StudyKey.
	Key       string          `json:"key"`
	Documents []StudyDocument `json:"documents"`
}

// StudyDocument is a document with what is judged against it.
type StudyDocument struct {
	ID    string      `json:"id"`
	Text  string      `json:"text"`
	Items []StudyItem `json:"items"`
}

// StudyItem is the summaries that a rater sees together. No two are the same.
type StudyItem struct {
	ID string `json:"id"`
	// Entities are the names that the summaries were asked to cover.
	Entities  []string       `json:"entities,omitempty"`
	Reference string         `json:"reference,omitempty"`
	Summaries []StudySummary `json:"summaries"`
}

// StudySummary has the same ID in every item of its document.
type StudySummary struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// StudyKey says who wrote what. It stays with whoever made the study.
type StudyKey struct {
	Format     int              `json:"format"`
	Evaluation string           `json:"evaluation"`
	Conditions []StudyCondition `json:"conditions"`
}

// StudyCondition is one system under one request.
type StudyCondition struct {
	System string `json:"system"`
	// Part names the request, such as "abstractiveness-2", where the system was asked several.
	Part string `json:"part,omitempty"`
	// Outputs has an entry for each of the study's documents.
	Outputs []StudyPlace `json:"outputs"`
}

// StudyPlace finds a summary in a study.
type StudyPlace struct {
	Item    string `json:"item,omitempty"`
	Summary string `json:"summary"`
}

// Name is what the study is kept as.
func (s *Study) Name() string { return fmt.Sprintf("%s-%.8s", s.Kind, s.ID) }

// Seal binds a finished study to its key, and gives it its ID.
func (s *Study) Seal(key *StudyKey) {
	s.Format, key.Format = studyFormat, studyFormat
	s.Key = key.digest()
	s.ID = s.digest()
}

// Digest identifies a list of texts in 16 hexadecimal digits.
func Digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

func (s *Study) digest() string {
	texts := []string{s.Kind, strconv.FormatUint(s.Seed, 10), s.Key}
	for _, document := range s.Documents {
		texts = append(texts, document.ID, document.Text)
		for _, item := range document.Items {
			texts = append(texts, item.ID, Digest(item.Entities...), item.Reference)
			for _, summary := range item.Summaries {
				texts = append(texts, summary.ID, summary.Text)
			}
		}
	}
	return Digest(texts...)
}

func (k *StudyKey) digest() string {
	texts := []string{k.Evaluation}
	for _, condition := range k.Conditions {
		texts = append(texts, condition.System, condition.Part)
		for _, place := range condition.Outputs {
			texts = append(texts, place.Item, place.Summary)
		}
	}
	return Digest(texts...)
}

// ReadStudy reads a study's file, and refuses one that was changed after it was made.
func ReadStudy(path string) (*Study, error) {
	var study Study
	if err := readVersioned(path, "a study", &study, &study.Format); err != nil {
		return nil, err
	}
	if err := study.check(); err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return &study, nil
}

func (s *Study) check() error {
	hollow := func(d StudyDocument) bool {
		return len(d.Items) == 0 || slices.ContainsFunc(d.Items, func(item StudyItem) bool { return len(item.Summaries) == 0 })
	}
	switch {
	case s.Kind != StudyQuality && s.Kind != StudyRanking, len(s.Documents) == 0, slices.ContainsFunc(s.Documents, hollow):
		return errors.New("is not a study")
	case s.ID != s.digest():
		return errors.New("was changed after it was made, so its ratings could not be merged")
	}
	return nil
}

func readStudyKey(path string, study *Study) (*StudyKey, error) {
	var key StudyKey
	if err := readVersioned(path, "a study's key", &key, &key.Format); err != nil {
		return nil, err
	}
	misfit := func(c StudyCondition) bool { return len(c.Outputs) != len(study.Documents) }
	if key.digest() != study.Key || slices.ContainsFunc(key.Conditions, misfit) {
		return nil, fmt.Errorf("%s is not the key of %s", path, study.Name())
	}
	return &key, nil
}

func readVersioned(path, what string, into any, format *int) error {
	text, err := readFile(path, largestFile)
	if err != nil {
		return err
	}
	if err := decodeVersioned(text, what, into, format); err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	return nil
}

// decodeVersioned's error goes on from the name of what was read. format points within into.
func decodeVersioned(text []byte, what string, into any, format *int) error {
	switch err := json.Unmarshal(text, into); {
	// A later format may not fit these types, and is the better thing to say.
	case *format > studyFormat:
		return fmt.Errorf("has format %d, and this reins reads format %d", *format, studyFormat)
	case err != nil:
		return fmt.Errorf("is not %s: %w", what, err)
	case *format != studyFormat:
		return fmt.Errorf("is not %s", what)
	}
	return nil
}
