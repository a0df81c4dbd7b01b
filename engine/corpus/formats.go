package corpus

import (
	"path"
	"slices"
	"strings"
)

// format is a kind of file, known by its extension.
type format struct {
	extensions []string
	parse      func(from origin, content []byte) ([]Document, error)
	rows       bool // a file holds many documents, so it can be a split
}

var formats = []format{
	{extensions: []string{".jsonl", ".ndjson"}, parse: parseJSONLines, rows: true},
	{extensions: []string{".txt"}, parse: parseText},
	{extensions: []string{".md", ".markdown"}, parse: parseMarkdown},
}

// origin says where content came from.
type origin struct {
	shown string // how errors name it
	stem  string // its name without folder or extensions
	// nameInFolder is its name less any .gz, and "" when it is read alone.
	nameInFolder string
}

func formatOf(name string) (format, bool) {
	extension := strings.ToLower(path.Ext(name))
	for _, f := range formats {
		if slices.Contains(f.extensions, extension) {
			return f, true
		}
	}
	return format{}, false
}

func knownExtensions() string {
	var extensions []string
	for _, f := range formats {
		extensions = append(extensions, f.extensions...)
	}
	return list(extensions, "or") + ", plain or with .gz"
}

// list writes items as a sentence does: "a, b and c".
func list(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}
