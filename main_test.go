package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists, for each top-level folder, the folders that it may import.
var layers = map[string][]string{
	"model":    {"model"},
	"configs":  {"configs", "model"},
	"pipeline": {"pipeline", "model", "configs"},
	"render":   {"render", "model"},
	"ui":       {"ui", "model", "configs", "pipeline", "render"},
	"main.go":  {"ui"},
}

func forbidden(layer, imported string) bool {
	if ours, ok := strings.CutPrefix(imported, "auditdesk/"); ok {
		top, _, _ := strings.Cut(ours, "/")
		return !slices.Contains(layers[layer], top)
	}
	if strings.HasPrefix(imported, "github.com/charmbracelet/bubble") {
		return layer != "ui"
	}
	doesIO := slices.Contains([]string{"os", "os/exec", "net", "net/http"}, imported)
	return imported == "C" || doesIO && (layer == "model" || layer == "render")
}

func TestImportsRunOneWay(t *testing.T) {
	files := 0
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || entry.Name() == ".git":
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		layer, _, _ := strings.Cut(filepath.ToSlash(path), "/")
		if layers[layer] == nil {
			t.Errorf("%s lies in no layer", path)
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); forbidden(layer, imported) {
				t.Errorf("%s may not import %s", path, imported)
			}
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}
