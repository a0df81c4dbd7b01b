package export

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"reins/internal/expect"
)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	expect.NoError(t, err)
	return string(content)
}

func TestOnlyAnEarlierExportIsOverwritten(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for _, f := range formats {
		d := Destination{Path: filepath.Join(t.TempDir(), "out"+strings.ToUpper(f.extensions[0]))}
		d.Format, _ = FormatOf(d.Path)
		expect.NoError(t, d.Save(everywhere("first")))
		expect.NoError(t, d.Save(everywhere("second")))
		expect.Contains(t, read(t, d.Path), "second")

		own := []string{"id,document,summary\n", `{"id":"a"}`, strings.Replace(read(t, d.Path), "second", "edited", 1)}
		for _, content := range own {
			expect.NoError(t, os.WriteFile(d.Path, []byte(content), 0o666))
			if err := d.Save(everywhere("third")); !errors.Is(err, ErrOccupied) || read(t, d.Path) != content {
				t.Errorf("%s over %q: %v", f.name, content, err)
			}
		}
		d.Replace = true
		expect.NoError(t, d.Save(everywhere("third")))
		expect.Contains(t, read(t, d.Path), "third")
		if left, _ := os.ReadDir(filepath.Dir(d.Path)); len(left) != 1 {
			t.Errorf("%s left %v", f.name, left)
		}
	}
}

func TestAFailedExportLeavesTheEarlierOne(t *testing.T) {
	d := Destination{Path: filepath.Join(t.TempDir(), "curves.svg"), Format: SVG}
	expect.NoError(t, d.Save(everywhere("first")))
	if err := d.Save(Results{}); err == nil {
		t.Error("nothing was drawn, and that was no error")
	}
	expect.Contains(t, read(t, d.Path), "first")
}

func TestALinkStaysALink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "paper.tex"), filepath.Join(dir, "link.tex")
	expect.NoError(t, errors.Join(os.WriteFile(target, nil, 0o666), os.Symlink(target, link)))
	expect.NoError(t, Destination{Path: link, Format: LaTeX}.Save(everywhere("through")))
	expect.Contains(t, read(t, target), "through")
}

func TestWrongDestinationsAreRefusedBeforeAnyWork(t *testing.T) {
	dir := t.TempDir()
	expect.NoError(t, errors.Join(os.WriteFile(dir+"/file", nil, 0o666), syscall.Mkfifo(dir+"/pipe", 0o666)))
	for _, c := range []struct{ path, format, want string }{
		{"/missing/out.csv", CSV, "there is no folder " + dir + "/missing"},
		{"", CSV, "names a folder"},
		{"/new/", HTML, "names a folder"},
		{"/pipe", CSV, "not an ordinary file"},
		{"/file/", TensorBoard, "is a file"},
		{"/file/logs/", TensorBoard, "not a directory"},
	} {
		if err := (Destination{Path: dir + c.path, Format: c.format, Replace: true}).Check(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
	expect.NoError(t, Destination{Path: dir + "/new/logs/", Format: TensorBoard}.Check())
	if left, _ := os.ReadDir(dir); len(left) != 2 {
		t.Errorf("checking left %v", left)
	}
}

func TestRecordsWithoutAReceiptAreKnownByTheirFirstLine(t *testing.T) {
	d := Destination{Path: filepath.Join(t.TempDir(), "out.csv"), Format: CSV}
	for _, text := range []string{"first", "second"} {
		t.Setenv("XDG_CACHE_HOME", t.TempDir())
		expect.NoError(t, d.Save(everywhere(text)))
		expect.Contains(t, read(t, d.Path), text)
	}
}
