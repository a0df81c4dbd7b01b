// Package layers_test keeps the imports as docs/architecture.md draws them.
package layers_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"reins/internal/expect"
)

const gotch = "github.com/sugarme/gotch"

var tops = []string{"tui", "engine", "models", "metrics", "sessions", "internal", "examples"}

// graph has the direct imports of each of the module's packages, by its path within the module.
func graph(t *testing.T) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	module := os.DirFS("../..")
	// Reading the files here, and not through go list, lets go test see when its cached result is stale.
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (!within(name, tops...) || entry.Name() == "testdata"):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("../..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if own, ok := strings.CutPrefix(imported, "reins/"); ok || imported == "C" || strings.HasPrefix(imported, gotch) {
				imports[path.Dir(name)] = append(imports[path.Dir(name)], own)
			}
		}
		return nil
	})
	expect.NoError(t, err)
	return imports
}

// within reports whether a package is one of some folders, or under one.
func within(pkg string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
}

func TestImportsGoOneWay(t *testing.T) {
	below := map[string][]string{
		".":        {"tui/cli"},
		"tui":      {"engine", "metrics", "sessions", "internal"},
		"engine":   {"models", "metrics", "sessions", "internal"},
		"models":   {"internal"},
		"metrics":  {"internal"},
		"sessions": {"internal"},
	}
	offered := []string{"engine", "engine/control", "metrics", "sessions", "tui/cli"}
	for pkg, imports := range graph(t) {
		top, _, _ := strings.Cut(pkg, "/")
		for _, imported := range imports {
			allowed := within(imported, top) || within(imported, below[top]...)
			if imported == "C" || within(imported, gotch) {
				allowed = within(pkg, "models/tensor")
			} else if top == "examples" {
				allowed = slices.Contains(offered, imported)
			}
			if !allowed {
				t.Errorf("%s must not import %s", pkg, imported)
			}
		}
	}
}

func TestScreensAndPlainPackagesNeedNoCgo(t *testing.T) {
	imports := graph(t)
	var needsCgo func(string) bool
	known := map[string]bool{"C": true}
	needsCgo = func(pkg string) bool {
		if _, seen := known[pkg]; !seen {
			known[pkg] = slices.ContainsFunc(imports[pkg], needsCgo)
		}
		return known[pkg]
	}
	expect.Equal(t, "the engine needs cgo", needsCgo("engine"), true)
	for pkg := range imports {
		mayNeed := pkg == "." || pkg == "engine" || within(pkg, "tui/cli", "engine/internal", "models", "examples")
		if !mayNeed && needsCgo(pkg) {
			t.Errorf("%s needs cgo, through %v", pkg, slices.DeleteFunc(imports[pkg], func(other string) bool { return !needsCgo(other) }))
		}
	}
}
