package rust_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/rust"
	"auditdesk/pipeline/zeroize/toolchain/cargo/cargotest"
)

func TestMain(m *testing.M) { cargotest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func request(t testing.TB, repo string) analyze.Request {
	t.Helper()
	cargotest.Need(t)
	r := analyze.Request{Repo: repo, Workdir: t.TempDir(), Config: configs.Default()}
	r.Config.Zeroize.CargoManifest = filepath.Join(repo, "Cargo.toml")
	return r
}

// crate writes a repository, which has a manifest and an empty library unless the files say otherwise.
func crate(t *testing.T, files map[string]string) analyze.Request {
	t.Helper()
	repo := filepath.Join(t.TempDir(), "repo")
	cargotest.Write(t, repo, map[string]string{"Cargo.toml": cargotest.Manifest("sample", ""), "src/lib.rs": ""})
	cargotest.Write(t, repo, files)
	return request(t, repo)
}

func read[T any](r analyze.Request, name string) (value T) {
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(r.Workdir, name))), &value); err != nil {
		panic(err)
	}
	return value
}

// listing has every file of a tree with its hash.
func listing(dir string) (files []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		files = append(files, name+" "+model.Hash(string(data)))
		return nil
	})
	return files
}

// analyse returns the findings and the gaps, and holds the run to leaving the audited tree as it was.
func analyse(t *testing.T, r analyze.Request) (found []zeroize.Raw, gaps []string) {
	t.Helper()
	before := listing(r.Repo)
	if err := rust.Run(t.Context(), r, func(model.Progress) {}); err != nil {
		t.Fatal(err)
	}
	same(t, before, listing(r.Repo))
	found = read[[]zeroize.Raw](r, zeroize.SourceFindingsFile)
	for _, name := range []string{zeroize.MIRFindingsName, zeroize.IRFindingsName, zeroize.ASMFindingsName} {
		found = append(found, read[[]zeroize.Raw](r, path.Join(zeroize.RustCompilerDir, name))...)
	}
	for _, p := range read[[]zeroize.CrateCoverage](r, zeroize.CratesFile) {
		if p.Gap != "" {
			gaps = append(gaps, p.File+": "+p.Gap)
		}
	}
	return found, gaps
}

// symbols analyses a repository that has no gap, and gives each finding as its category and its object.
func symbols(t *testing.T, r analyze.Request) (lines []string) {
	t.Helper()
	found, gaps := analyse(t, r)
	same(t, nil, gaps)
	for _, f := range found {
		lines = append(lines, fmt.Sprint(f.Category, " ", f.Symbol))
	}
	slices.Sort(lines)
	return lines
}
