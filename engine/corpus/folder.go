package corpus

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// splitStem matches "train", "news_train" and the shard "train-00001-of-00004".
var splitStem = regexp.MustCompile(`(?:^|[-_.])([a-z]+)([-_.]\d[-_.\dof]*)?$`)

// scanFolder chooses the files of a folder that make its corpus: its splits if
// it has any, else its files of rows, else its texts. So a README is not taken
// for a document of a data set, nor a note called test.md for a split.
func scanFolder(folder fs.FS, shown string) (files []file, skipped []string, err error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, nil, readError(shown, err)
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") })

	var splits, rows, texts []file
	for _, entry := range entries {
		f, known := newFile(folder, entry.Name(), filepath.Join(shown, entry.Name()))
		f.nameInFolder = withoutGzip(f.name)
		split, _ := splitOfStem(f.stem)
		switch {
		case !known || entry.IsDir():
		case !f.format.rows:
			texts = append(texts, f)
		case split == "":
			rows = append(rows, f)
		default:
			f.split = split
			splits = append(splits, f)
		}
	}
	switch {
	case len(splits) > 0:
		if files, err = orderSplits(splits, shown); err != nil {
			return nil, nil, err
		}
	case len(rows) > 0:
		files = rows
	case len(texts) > 0:
		files = withDistinctStems(texts)
	default:
		return nil, nil, fmt.Errorf("%s holds no file that reins reads (subfolders are not searched): use %s", shown, knownExtensions())
	}
	return files, namesBesides(entries, files), nil
}

func splitOfStem(stem string) (split string, shard bool) {
	match := splitStem.FindStringSubmatch(strings.ToLower(stem))
	if match == nil {
		return "", false
	}
	return splitNames[match[1]], match[2] != ""
}

// orderSplits sorts files by split, and refuses two that claim the same one
// unless they are its shards.
func orderSplits(files []file, shown string) ([]file, error) {
	slices.SortStableFunc(files, func(a, b file) int {
		return slices.Index(splitOrder, a.split) - slices.Index(splitOrder, b.split)
	})
	for i := 1; i < len(files); i++ {
		a, b := files[i-1], files[i]
		_, aShard := splitOfStem(a.stem)
		_, bShard := splitOfStem(b.stem)
		if shards := aShard && bShard && a.stem != b.stem; a.split == b.split && !shards {
			return nil, fmt.Errorf("%s has two files for its %s split, %s and %s: keep one", shown, a.split, a.name, b.name)
		}
	}
	return files, nil
}

// withDistinctStems keeps the extensions of a.md and a.txt, since a text's stem is its id.
func withDistinctStems(files []file) []file {
	uses := map[string]int{}
	for _, f := range files {
		uses[f.stem]++
	}
	for i, f := range files {
		if uses[f.stem] > 1 {
			files[i].stem = f.nameInFolder
		}
	}
	return files
}

func namesBesides(entries []fs.DirEntry, files []file) []string {
	chosen := make(map[string]bool, len(files))
	for _, f := range files {
		chosen[f.name] = true
	}
	var names []string
	for _, entry := range entries {
		if !chosen[entry.Name()] {
			names = append(names, entry.Name())
		}
	}
	return names
}
