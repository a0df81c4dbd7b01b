package draw

import (
	"image/color"
	"math"
	"regexp"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func luminance(c color.Color) float64 {
	r, g, b, _ := c.RGBA()
	linear := func(channel uint32) float64 { return math.Pow((float64(channel)/0xffff+0.055)/1.055, 2.4) }
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}

// The contrast ratio and its floors, 4.5 for text and 3 for graphics, are those
// of WCAG 2. The backgrounds include those of Solarized and Nord.
func TestTextAndLinesAreReadableOnCommonBackgrounds(t *testing.T) {
	for dark, backgrounds := range map[bool]string{true: "#000000 #1e1e1e #002b36 #2e3440", false: "#ffffff #fdf6e3 #eeeeee"} {
		theme := NewTheme(dark)
		check := func(ink color.Color, background string, floor float64) {
			a, b := luminance(ink)+0.05, luminance(lipgloss.Color(background))+0.05
			if ratio := max(a/b, b/a); ratio < floor {
				t.Errorf("%v on %s has a contrast of %.2f, under %.1f", ink, background, ratio, floor)
			}
		}
		for background := range strings.FieldsSeq(backgrounds) {
			check(theme.Faint.GetForeground(), background, 3)
			for _, style := range append([]lipgloss.Style{theme.Muted, theme.Accent, theme.Good, theme.Warn, theme.Bad}, theme.hues...) {
				check(style.GetForeground(), background, 4.5)
				// A terminal of 256 colours shows only the nearest.
				check(ansi.Convert256(style.GetForeground()), background, 3.5)
			}
		}
	}
}

func TestWrappingLosesNothingAndFits(t *testing.T) {
	pieces := []string{"a", "ferry", " ", " ", "-", "six-day", "北京", "👍", "é", "supercalifragilistic", "\u00a0"}
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		width := rapid.IntRange(2, 30).Draw(t, "width")
		var words []Word
		for i, word := range strings.Fields(text) {
			words = append(words, Word{word, Mark{Fragment: i / 3, Name: i%4 == 1, New: i%5 == 2}})
		}
		marked, lineOf := NewTheme(true).WrapMarked(words, width)
		for i, word := range words {
			if first := string([]rune(word.Text)[0]); !strings.Contains(ansi.Strip(marked[lineOf[i]]), first) {
				t.Fatalf("%q does not start on line %d of %q", word.Text, lineOf[i], marked)
			}
		}
		for _, lines := range [][]string{Wrap(text, width), marked} {
			if Widest(lines) > width || squeeze(ansi.Strip(strings.Join(lines, ""))) != squeeze(text) {
				t.Fatalf("wrapped to %q", lines)
			}
		}
	})
}

func TestMarksDifferWithoutColour(t *testing.T) {
	colour := regexp.MustCompile(`;?38;2;\d+;\d+;\d+`)
	seen := map[string]Mark{}
	for _, mark := range []Mark{{}, {Fragment: 1}, {New: true}, {Name: true}} {
		bare := colour.ReplaceAllString(NewTheme(false).Marked(mark, "a"), "")
		if other, taken := seen[bare]; taken || strings.HasPrefix(bare, "\x1b[m") {
			t.Errorf("%+v looks like %+v: %q", mark, other, bare)
		}
		seen[bare] = mark
	}
}

func TestEmojiHaveOneWidthByEitherMeasure(t *testing.T) {
	for _, emoji := range []string{"👍🏽", "👨‍👩‍👧", "❤️", "🇯🇵", "1️⃣"} {
		if fitted := Fit(emoji, 10); ansi.StringWidth(fitted) != 10 || ansi.StringWidthWc(fitted) != 10 {
			t.Errorf("%q is %d or %d wide", fitted, ansi.StringWidth(fitted), ansi.StringWidthWc(fitted))
		}
	}
}
