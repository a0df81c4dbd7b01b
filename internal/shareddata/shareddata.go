// Package shareddata finds the real corpora and expected scores for tests.
// They belong to their makers, so they lie outside the repository.
package shareddata

import (
	"os"
	"path/filepath"
	"testing"
)

// Path is the absolute path of a file or folder under $REINS_TEST_DATA, or else
// under ../shared/data from the repository's root. Where it is absent, Path
// skips the test, saying why.
func Path(t testing.TB, elements ...string) string {
	t.Helper()
	folder := os.Getenv("REINS_TEST_DATA")
	if folder == "" {
		folder = filepath.Join("..", "shared", "data")
	}
	// Each package's tests run in its own folder, so a relative path starts from the root.
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(repositoryRoot(t), folder)
	}
	path := filepath.Join(folder, filepath.Join(elements...))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs data that is not in the repository; set REINS_TEST_DATA to its folder: %v", err)
	}
	return path
}

func repositoryRoot(t testing.TB) string {
	t.Helper()
	folder, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
		parent := filepath.Dir(folder)
		if parent == folder {
			t.Skip("needs data that is found from the repository's root, but runs outside it; set REINS_TEST_DATA")
		}
		folder = parent
	}
}
