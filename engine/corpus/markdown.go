package corpus

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	frontMatter = regexp.MustCompile(`(?s)\A(?:---[ \t]*\n(?:#[^\n]*\n)*[\w-]+:.*?\n(?:---|\.\.\.)|\+\+\+[ \t]*\n.*?\n\+\+\+)[ \t]*(?:\n|\z)`)
	titleField  = regexp.MustCompile(`(?m)^title[ \t]*[:=][ \t]*["']?(.*?)["']?[ \t]*$`)
	htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)

	quoteMarker    = regexp.MustCompile(`^(>\s?)+`)
	codeFence      = regexp.MustCompile("^(```+|~~~+)[^`]*$")
	heading        = regexp.MustCompile(`^#{1,6}(?:\s+(.*?))?(?:\s+#+)?$`)
	underline      = regexp.MustCompile(`^(=+|--+)$`)
	rule           = regexp.MustCompile(`^[-*_|:= ]{3,}$`) // also the line under a table's header
	linkDefinition = regexp.MustCompile(`^\[[^\]^]+\]:\s*\S+(\s+["'(].*)?$`)
	itemMarker     = regexp.MustCompile(`^([-*+]|\d{1,2}[.)])\s+(\[[ xX]\]\s+)?|^\[\^[^\]]+\]:\s*`)
)

// parseMarkdown keeps the prose, a line for each paragraph, heading, list item
// and table row. A heading that opens the file is the title. Front matter,
// fenced code, images, markup and link targets are left out.
func parseMarkdown(from origin, content []byte) ([]Document, error) {
	text, err := decodeText(from.shown, string(content))
	if err != nil {
		return nil, err
	}
	matter := frontMatter.FindString(text)
	var page prose
	page.read(strings.Split(htmlComment.ReplaceAllString(text[len(matter):], ""), "\n"))
	if len(page.lines) == 0 {
		return nil, fmt.Errorf("%s has no prose: there is nothing to summarize", from.shown)
	}
	if match := titleField.FindStringSubmatch(matter); match != nil && page.title == "" {
		page.title = match[1]
	}
	return []Document{{ID: from.stem, Title: page.title, Text: strings.Join(page.lines, "\n")}}, nil
}

// prose collects the text of Markdown's blocks.
type prose struct {
	title     string
	lines     []string
	paragraph []string // the source lines of the block still open
	inItem    bool     // that block is a list item
}

func (p *prose) read(lines []string) {
	for i := 0; i < len(lines); i++ {
		line := unquote(lines[i])
		switch {
		case codeFence.MatchString(line):
			p.endParagraph()
			i += fencedLines(codeFence.FindStringSubmatch(line)[1], lines[i+1:])
		case heading.MatchString(line):
			p.endParagraph()
			p.paragraph = heading.FindStringSubmatch(line)[1:]
			p.endHeading()
		case underline.MatchString(line):
			p.endHeading()
		case line == "", rule.MatchString(line), linkDefinition.MatchString(line):
			p.endParagraph()
		case strings.HasPrefix(line, "|"):
			p.endParagraph()
			p.paragraph = []string{tableRow(line)}
			p.endParagraph()
		case p.startsItem(line):
			p.endParagraph()
			p.inItem = true
			p.paragraph = []string{line[len(itemMarker.FindString(line)):]}
		default:
			p.paragraph = append(p.paragraph, strings.TrimSuffix(line, `\`))
		}
	}
	p.endParagraph()
}

// startsItem lets a number interrupt a paragraph only if it is 1, as CommonMark
// does: any other is more likely the end of a wrapped sentence.
func (p *prose) startsItem(line string) bool {
	marker := itemMarker.FindString(line)
	number := strings.TrimRight(marker, ".) \t")
	interrupts := len(p.paragraph) > 0 && !p.inItem
	if _, err := strconv.Atoi(number); err == nil && interrupts {
		return number == "1"
	}
	return marker != ""
}

func (p *prose) endParagraph() {
	if text := stripInline(strings.Join(p.paragraph, " ")); text != "" {
		p.lines = append(p.lines, text)
	}
	p.paragraph, p.inItem = nil, false
}

func (p *prose) endHeading() {
	opensPage := p.title == "" && len(p.lines) == 0
	p.endParagraph()
	if opensPage && len(p.lines) == 1 {
		p.title, p.lines = p.lines[0], nil
	}
}

func unquote(line string) string {
	return strings.TrimSpace(quoteMarker.ReplaceAllString(strings.TrimSpace(line), ""))
}

// fencedLines counts the lines up to and including the closing fence. It is 0
// without one, so that a stray fence does not swallow the rest of the text.
func fencedLines(fence string, lines []string) int {
	for i, line := range lines {
		if line = unquote(line); strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" {
			return i + 1
		}
	}
	return 0
}

func tableRow(line string) string {
	var cells []string
	for cell := range strings.SplitSeq(line, "|") {
		if cell = strings.TrimSpace(cell); cell != "" {
			cells = append(cells, cell)
		}
	}
	return strings.Join(cells, ", ")
}
