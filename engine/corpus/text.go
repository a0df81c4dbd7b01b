package corpus

import (
	"fmt"
	"io"
	"regexp"
)

// FromText makes a document of plain text, undoing any hard wrapping so that
// each paragraph is one line.
func FromText(id, text string) (Document, error) {
	return plainDocument(origin{shown: id, stem: id}, text)
}

// jsonStart also matches an array or indented JSON, which are better refused
// as malformed rows than summarized as prose.
var jsonStart = regexp.MustCompile(`^\x{feff}?\s*(\[\s*)?\{\s*["}]`)

// ReadFrom reads a stream such as standard input: as JSON Lines if it starts
// like JSON, and otherwise as one text whose id is name.
func ReadFrom(name string, r io.Reader) ([]Document, error) {
	content, err := loadStream(name, r)
	if err != nil {
		return nil, err
	}
	from := origin{shown: name, stem: name}
	if jsonStart.Match(content) {
		return parseJSONLines(from, content)
	}
	return parseText(from, content)
}

func parseText(from origin, content []byte) ([]Document, error) {
	document, err := plainDocument(from, string(content))
	if err != nil {
		return nil, err
	}
	return []Document{document}, nil
}

func plainDocument(from origin, content string) (Document, error) {
	if from.shown == "" {
		from.shown = "the text"
	}
	text, err := decodeText(from.shown, content)
	if err != nil {
		return Document{}, err
	}
	if text = unwrap(text); text == "" {
		return Document{}, fmt.Errorf("%s is empty: there is nothing to summarize", from.shown)
	}
	return Document{ID: from.stem, Text: text}, nil
}
