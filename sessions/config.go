package sessions

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"reins/internal/textfile"
)

const largestConfig = 1 << 20

// ApplyConfig lays the text of a TOML file over the settings in into. What it leaves
// out stays as it is, and a list in it replaces the whole list. An unknown key or
// a wrong type is an error that names the path and the line, and changes nothing.
func ApplyConfig(path string, text []byte, into *Settings) error {
	if len(text) > largestConfig {
		return fmt.Errorf("%s is over 1 MiB, so it is not a file of settings", path)
	}
	decoded, err := textfile.Decode(path, text)
	if err != nil {
		return err
	}
	text = []byte(decoded)
	if err := checkFormat(path, text); err != nil {
		return err
	}
	// The decoder would write into the defaults' lists, so it gets none.
	merged := *into
	eachList(&merged, into, func(list, _ reflect.Value) { list.SetZero() })
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&merged); err != nil {
		return locateTOMLError(path, err)
	}
	eachList(&merged, into, func(list, defaults reflect.Value) {
		if list.IsNil() {
			list.Set(defaults)
		}
	})
	*into = merged
	return nil
}

// eachList visits every list in a, at any depth, beside its counterpart in b.
func eachList(a, b *Settings, visit func(a, b reflect.Value)) {
	var walk func(a, b reflect.Value)
	walk = func(a, b reflect.Value) {
		switch a.Kind() {
		case reflect.Slice:
			visit(a, b)
		case reflect.Struct:
			for i := range a.NumField() {
				walk(a.Field(i), b.Field(i))
			}
		}
	}
	walk(reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem())
}

// checkFormat reads the format alone, since a newer one may change any other key.
func checkFormat(path string, text []byte) error {
	var head struct {
		Format int `toml:"format"`
	}
	if err := toml.Unmarshal(text, &head); err != nil {
		return cmp.Or(typographicError(path, text, err), locateTOMLError(path, err))
	}
	if head.Format > Format {
		return newerFormat(path, head.Format, Format)
	}
	return nil
}

func newerFormat(path string, found, known int) error {
	return fmt.Errorf("%s has format %d, and this reins reads up to format %d: use a newer reins", path, found, known)
}

// typographicError names a no-break space, a curly quote or the like where the parser
// stopped, which it would report by its first byte. It is nil for any other fault.
func typographicError(path string, text []byte, err error) error {
	located, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return nil
	}
	line, column := located.Position()
	if lines := bytes.Split(text, []byte("\n")); line <= len(lines) && column <= len(lines[line-1]) {
		if r, size := utf8.DecodeRune(lines[line-1][column-1:]); size > 1 {
			return fmt.Errorf("%s:%d: TOML does not allow %q (%[3]U) here: type a plain space, quote or hyphen", path, line, r)
		}
	}
	return nil
}

// wrongType matches the decoder's complaint, which names Go's fields and not the file's keys.
var wrongType = regexp.MustCompile(`^cannot decode (TOML .+) into .* of type (.+)$`)

func locateTOMLError(path string, err error) error {
	var located *toml.DecodeError
	if !errors.As(err, &located) {
		return fmt.Errorf("%s: %w", path, err)
	}
	line, _ := located.Position()
	key, message := strings.Join(located.Key(), "."), strings.TrimPrefix(located.Error(), "toml: ")
	var unknown *toml.StrictMissingError
	if errors.As(err, &unknown) {
		message = fmt.Sprintf("there is no setting %q", key)
	} else if types := wrongType.FindStringSubmatch(message); types != nil && key != "" {
		message = fmt.Sprintf("%s cannot be a %s: its type is %s", key, types[1], types[2])
	}
	return fmt.Errorf("%s:%d: %s", path, line, message)
}
