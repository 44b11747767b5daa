package rust

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/rust/project"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
	"auditdesk/pipeline/zeroize/toolchain/depends"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

// BasisUnit is the key under which a Basis has the workspace. Cargo builds it as a whole, so it is one unit there.
const BasisUnit = "cargo"

const cacheFile = zeroize.CacheDir + "/cargo.json"

// cache is the last analysis, with what it was made from.
type cache struct {
	// Code is empty where a file was edited during the build.
	zeroize.Digests
	// Workspace is the folder of its manifest, and Read are the files and whole folders that its build depends on.
	// Those in the repository are named from there.
	Workspace string
	Read      []string
	// Retry is set where the build failed, since what it lacked may have been installed.
	Retry  bool
	Result result
}

// Survey says what Run would work from now. Without a cargo, the basis has no digest of the compiler.
func Survey(ctx context.Context, request analyze.Request) (analyze.Basis, error) {
	last := analyze.Recall[cache](request.Workdir, cacheFile)
	inputs := inputsOf(request, last)
	basis := analyze.Basis{
		Digests: zeroize.Digests{Code: inputs.Digest, Rules: rulesDigest(request.Config)},
		Units:   map[string]analyze.UnitBasis{BasisUnit: {Inputs: inputs}},
		Retry:   last.Retry,
	}
	if toolchain, err := cargo.FindToolchain(ctx, installed.Outside{request.Repo, request.Workdir}); err == nil {
		basis.Compiler = model.Hash(toolchain.Version)
	}
	if last.Code != basis.Code {
		basis.Changed = []zeroize.Unit{{File: request.Config.Zeroize.CargoManifest, Language: zeroize.Rust, Hash: BasisUnit}}
	}
	return basis, ctx.Err()
}

func rulesDigest(config configs.Config) string {
	return model.Hash(analyze.RulesDigest(config), fmt.Sprintf("%q", config.Zeroize.Exclude))
}

// inputsOf hashes every file that cargo could take up, since a new one can become a target or a module, and all
// that the last build read.
func inputsOf(request analyze.Request, last cache) depends.Inputs {
	z := request.Config.Zeroize
	w := &walk{workdir: request.Workdir, hashes: map[string]string{}}
	w.add(filepath.Dir(z.CargoManifest), isCargoInput)
	if last.Workspace != "" {
		w.add(paths.Absolute(request.Repo, last.Workspace), isCargoInput)
	}
	for _, name := range last.Read {
		w.add(paths.Absolute(request.Repo, name), func(string) bool { return true })
	}
	for _, name := range []string{cargo.ManifestName, ".cargo/config.toml", ".cargo/config"} {
		for _, file := range cargo.FilesAbove(z.CargoManifest, name) {
			if paths.Inside(request.Repo, file) {
				w.hash(file)
			}
		}
	}
	files := slices.Sorted(maps.Keys(w.hashes))
	parts := append(manifests(request.Repo), paths.Short(request.Repo, z.CargoManifest), fmt.Sprintf("%#v", project.Features(z)))
	for _, file := range files {
		parts = append(parts, paths.Relative(request.Repo, file), w.hashes[file])
	}
	return depends.Inputs{Digest: model.Hash(parts...), Files: files}
}

func isCargoInput(name string) bool {
	return filepath.Ext(name) == ".rs" || name == cargo.ManifestName || name == cargo.LockName
}

type walk struct {
	workdir string
	hashes  map[string]string
}

// add hashes a file, or the wanted files of a folder.
func (w *walk) add(top string, wanted func(name string) bool) {
	if info, err := os.Stat(top); err == nil && !info.IsDir() {
		w.hash(top)
		return
	}
	// What cannot be listed cannot be built either.
	_ = fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(top, filepath.FromSlash(name))
		switch {
		case err != nil || entry.IsDir() && name != "." && w.isOutput(path):
			return fs.SkipDir
		case !entry.IsDir() && wanted(entry.Name()):
			w.hash(path)
		}
		return nil
	})
}

// isOutput reports whether a folder holds what tools have made: cargo's target folder, a work directory, or a hidden one.
func (w *walk) isOutput(dir string) bool {
	name := filepath.Base(dir)
	return dir == w.workdir || strings.HasPrefix(name, ".") || name == "node_modules" ||
		slices.ContainsFunc([]string{"CACHEDIR.TAG", zeroize.StateFile, "poc_runtime.rs"}, func(mark string) bool {
			return exists(filepath.Join(dir, mark))
		})
}

func (w *walk) hash(file string) {
	info, err := os.Stat(file)
	if _, done := w.hashes[file]; done || err != nil || !info.Mode().IsRegular() {
		return
	}
	data, err := input.Read(file)
	if err != nil {
		data = fmt.Append(nil, info.Size(), info.ModTime().UnixNano())
	}
	w.hashes[file] = model.Hash(string(data))
}
