package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// row is a line of JSON Lines. Its accessors keep the first error, so that a
// reader can take every field and check once.
type row struct {
	line   int
	fields map[string]json.RawMessage
	err    error
}

// parseRows converts each line that is not blank, and names the line of an error.
func parseRows[T any](name string, content []byte, convert func(*row) T) ([]T, error) {
	text, err := decodeText(name, string(content))
	if err != nil {
		return nil, err
	}
	var items []T
	number := 0
	for line := range strings.Lines(text) {
		number++
		// Files joined with cat have byte-order marks inside.
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); line == "" {
			continue
		}
		r := newRow(number, line)
		items = append(items, convert(r))
		if r.err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", name, number, r.err)
		}
	}
	if len(items) == 0 {
		return nil, fmt.Errorf("%s is empty", name)
	}
	return items, nil
}

func newRow(number int, line string) *row {
	r := &row{line: number}
	if !strings.HasPrefix(line, "{") {
		r.fail(errors.New("the row is not a JSON object; JSON Lines has one {…} on each line"))
	} else if err := json.Unmarshal([]byte(line), &r.fields); err != nil {
		r.fail(fmt.Errorf("the row is not valid JSON: %w", err))
	}
	return r
}

func (r *row) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// has takes null for absent, as tables exported to JSON write it.
func (r *row) has(field string) bool {
	value, found := r.fields[field]
	return found && string(value) != "null"
}

func (r *row) require(field string) {
	if r.has(field) {
		return
	}
	var others []string
	for _, name := range slices.Sorted(maps.Keys(r.fields)) {
		if r.has(name) {
			others = append(others, strconv.Quote(name))
		}
	}
	if len(others) == 0 {
		r.fail(fmt.Errorf("the row has no %q", field))
		return
	}
	r.fail(fmt.Errorf("the row has no %q, only %s", field, list(others, "and")))
}

// id is the row's id as written, or else its line number after prefix.
func (r *row) id(prefix string) string {
	var id string
	switch kind := kindOf(r.fields["id"]); {
	case kind == aNumber:
		id = string(r.fields["id"])
	case kind == aString:
		id = r.text("id")
	case r.has("id"):
		r.fail(fmt.Errorf(`"id" must be a string or a number, not %s`, kind))
	}
	if id == "" {
		return prefix + strconv.Itoa(r.line)
	}
	return id
}

// text is a string field, or "" where it is absent.
func (r *row) text(field string) string {
	if !r.has(field) {
		return ""
	}
	return r.decodeString(strconv.Quote(field), r.fields[field])
}

// texts is the string in the field one, or the strings in the field many.
func (r *row) texts(one, many string) []string {
	switch {
	case r.has(one) && r.has(many):
		r.fail(fmt.Errorf("the row has both %q and %q: keep one", one, many))
		return nil
	case r.has(one):
		return []string{r.text(one)}
	case !r.has(many):
		return nil
	}
	var values []json.RawMessage
	if json.Unmarshal(r.fields[many], &values) != nil {
		r.fail(fmt.Errorf("%q must be a list of strings, not %s", many, kindOf(r.fields[many])))
	}
	var texts []string
	for i, value := range values {
		texts = append(texts, r.decodeString(fmt.Sprintf("item %d of %q", i+1, many), value))
	}
	return texts
}

func (r *row) decodeString(what string, value json.RawMessage) string {
	var text string
	if kind := kindOf(value); kind != aString || json.Unmarshal(value, &text) != nil {
		r.fail(fmt.Errorf("%s must be a string, not %s", what, kind))
	}
	return strings.TrimSpace(newlines.Replace(text))
}

const (
	aString = "a string"
	aNumber = "a number"
)

func kindOf(value json.RawMessage) string {
	if len(value) == 0 {
		return "nothing"
	}
	switch value[0] {
	case '"':
		return aString
	case '[':
		return "a list"
	case '{':
		return "an object"
	case 't', 'f', 'n':
		return string(value)
	}
	return aNumber
}
