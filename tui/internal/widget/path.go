package widget

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

// Completion is the result of Field.CompletePath.
type Completion struct {
	field          *Field
	typed, further string
}

// CompletePath looks for how the path in the field must go on, as a shell does.
func (f *Field) CompletePath() tea.Cmd {
	typed := f.Value()
	return func() tea.Msg { return Completion{f, typed, completion(typed)} }
}

// Apply extends the field, unless it was edited meanwhile.
func (c Completion) Apply() {
	if c.field.Value() == c.typed {
		c.field.Set(c.typed + c.further)
	}
}

// Path is the field's text as a path, with a leading ~ expanded.
func (f *Field) Path() string { return expandHome(strings.TrimSpace(f.Value())) }

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}

// completion is what all the names that start like the path's last part have next.
func completion(path string) string {
	dir, start := filepath.Split(path)
	dir = filepath.Clean(expandHome(dir))
	entries, _ := os.ReadDir(dir)
	var matches []string
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, start) && (start != "" || name[0] != '.') {
			matches = append(matches, name)
		}
	}
	if len(matches) == 0 {
		return ""
	}
	common := matches[0]
	for !strings.HasPrefix(matches[len(matches)-1], common) {
		_, size := utf8.DecodeLastRuneInString(common)
		common = common[:len(common)-size]
	}
	if info, err := os.Stat(filepath.Join(dir, common)); len(matches) == 1 && err == nil && info.IsDir() {
		common += string(filepath.Separator)
	}
	return strings.TrimPrefix(common, start)
}
