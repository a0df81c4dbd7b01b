package corpus

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decodeText checks that content is UTF-8 text, drops its byte-order mark and
// makes every line end in "\n".
func decodeText(name, content string) (string, error) {
	if strings.HasPrefix(content, "\xff\xfe") || strings.HasPrefix(content, "\xfe\xff") {
		return "", fmt.Errorf("%s is UTF-16 text: save it as UTF-8", name)
	}
	text := strings.TrimPrefix(content, "\ufeff")
	if strings.Contains(text, "\r") {
		text = newlines.Replace(text)
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.Contains(line, "\x00") {
			return "", fmt.Errorf("%s, line %d: this is binary data, not text", name, number)
		}
		if !utf8.ValidString(line) {
			return "", fmt.Errorf("%s, line %d: the text is not valid UTF-8", name, number)
		}
	}
	return text, nil
}
