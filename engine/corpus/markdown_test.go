package corpus_test

import "testing"

func TestMarkdownGivesItsProse(t *testing.T) {
	for _, c := range []struct{ name, source, title, text string }{
		{"headings", "# Mill *burns* #\nIt fell\non Friday.\n\n## Cause\nUnknown.", "Mill burns", "It fell on Friday.\nCause\nUnknown."},
		{"underlined heading", "Mill\n====\n\nIt fell.\n\n---\n\nThe end.", "Mill", "It fell.\nThe end."},
		{"late heading", "It fell.\n# Cause\n#fire spread", "", "It fell.\nCause\n#fire spread"},
		{"front matter", "---\ndate: 2020\ntitle: \"Mill\"\n---\nIt fell.", "Mill", "It fell."},
		{"TOML front matter", "+++\ntitle = 'Mill'\n+++\nIt fell.", "Mill", "It fell."},
		{"rules around prose", "---\nIt fell.\n\n---\nThe end.", "", "It fell.\nThe end."},
		{"links", "[![logo](a.png)](b)See [the\nmill](http://a.test/m_(x) \"t\"), [Tarn][1] and <http://b.test>.[^n]\n\n[1]: http://c.test", "", "See the mill, Tarn and http://b.test."},
		{"emphasis", "**Bold**, *it*, ***both***, __a__ _b_ _c_ ~~d~~ **x *y* z**.", "", "Bold, it, both, a b c d x y z."},
		{"not markup", "2*3*4 * 5, snake_case_name, a < b > c, x[1][2], List<int>, \\*kept\\*, `__a__ &amp;`", "", "2*3*4 * 5, snake_case_name, a < b > c, x[1][2], List<int>, *kept*, __a__ &amp;"},
		{"HTML", "<!-- a\n\nnote -->Fish &amp; <a href=\"x\">chips</a><br>now.", "", "Fish & chips now."},
		{"lists and quotes", "- one\n  more\n- [x] two\n1. three\n2. four\n\n> It\n> fell.", "", "one more\ntwo\nthree\nfour\nIt fell."},
		{"wrapped at a number", "The toll rose to\n12. Nobody left.", "", "The toll rose to 12. Nobody left."},
		{"table", "| Town | Boats |\n|:--|--:|\n| Tarn | 4 |", "", "Town, Boats\nTarn, 4"},
		{"code", "Run it.\n```sh\n# make\n```\nDone.", "", "Run it.\nDone."},
		{"stray fence", "Run it.\n```\nDone.", "", "Run it.\nDone."},
	} {
		got := read(t, open(t, fileOf(t, "a.md", c.source)), "")[0]
		if got.Title != c.title || got.Text != c.text {
			t.Errorf("%s: got %q and %q, want %q and %q", c.name, got.Title, got.Text, c.title, c.text)
		}
	}
}
