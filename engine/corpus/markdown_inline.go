package corpus

import (
	"fmt"
	"html"
	"regexp"
	"strings"
)

const (
	linkTarget = `\((?:[^()]|\([^()]*\))*\)`
	// Tags are listed, so that prose such as List<int> is not taken for one.
	blockTags  = `br|hr|p|div|[uo]l|li|table|thead|tbody|t[rdh]|h[1-6]|blockquote|details|summary|center|figure|figcaption|picture|source|pre`
	inlineTags = `a|b|i|u|s|em|strong|span|img|code|kbd|su[bp]|small|mark|del|ins|abbr|cite`
	tagEnd     = `(?:\s+[\w-]+=[^<>]*)?\s*/?>`
)

// literal matches a backslash escape or a code span, whose content is not markup.
var literal = regexp.MustCompile("\\\\([[:punct:]])|``(.+?)``|`([^`]+)`")

// inlineMarkup is applied in order.
var inlineMarkup = []struct {
	pattern *regexp.Regexp
	keep    string
}{
	{regexp.MustCompile(`!\[[^\]]*\](?:` + linkTarget + `|\[[^\]]*\])`), ""}, // image
	{regexp.MustCompile(`\[\^[^\]]+\]`), ""},                                 // footnote mark
	{regexp.MustCompile(`\[((?:[^\[\]]|\[[^\]]*\])*)\]` + linkTarget), "$1"}, // link
	{regexp.MustCompile(`\[([^\]]*\pL[^\]]*)\]\[[^\]]*\]`), "$1"},            // link by reference
	{regexp.MustCompile(`<((?:https?://|[\w.+-]+@)[^\s>]+)>`), "$1"},         // bare address
	{regexp.MustCompile(`(?i)</?(?:` + blockTags + `)` + tagEnd), " "},       // tag between words
	{regexp.MustCompile(`(?i)</?(?:` + inlineTags + `)` + tagEnd), ""},       // other tag
	{regexp.MustCompile(`\*\*(\S(?:.*?\S)??)\*\*`), "$1"},                    // strong
	{regexp.MustCompile(`\B\*([^\s*](?:[^*]*[^\s*])?)\*\B`), "$1"},           // emphasis, but not 2*3*4
	{regexp.MustCompile(`\b_{1,3}([^\s_](?:.*?[^\s_])??)_{1,3}\b`), "$1"},    // emphasis, but not snake_case
	{regexp.MustCompile(`~~(\S(?:.*?\S)??)~~`), "$1"},                        // struck out
}

// stripInline removes the markup within a block of Markdown.
func stripInline(text string) string {
	text = literal.ReplaceAllStringFunc(text, func(match string) string {
		return asEntities(literal.ReplaceAllString(match, "$1$2$3"))
	})
	for _, markup := range inlineMarkup {
		text = markup.pattern.ReplaceAllString(text, markup.keep)
	}
	return strings.Join(strings.Fields(html.UnescapeString(text)), " ")
}

// asEntities hides text from the patterns until entities are decoded.
func asEntities(text string) string {
	var hidden []byte
	for _, r := range text {
		hidden = fmt.Appendf(hidden, "&#%d;", r)
	}
	return string(hidden)
}
