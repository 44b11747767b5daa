// Package project is a cargo workspace under audit: how it is built, and how its crates and sources are read.
// The analysis and the PoCs share it.
package project

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/store"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/analyze/rust/secrets"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
	"auditdesk/pipeline/zeroize/toolchain/mir"
	"auditdesk/pipeline/zeroize/toolchain/rustsrc"
)

// Project is not safe for concurrent use.
type Project struct {
	*cargo.Builder
	Repo     string
	Features cargo.Features
	Words    *secrets.Words

	settings *program.Settings
	build    *cargo.Build
	crates   map[*cargo.Record]*program.Crate
	open     []*os.File
	sources  map[string]*rustsrc.File
}

// Open reads the manifests. The packages to audit are those under the manifest of the settings, less excluded ones and macros.
func Open(ctx context.Context, toolchain *cargo.Toolchain, repo, workdir string, config configs.Config) (*Project, error) {
	z := config.Zeroize
	workspace, err := toolchain.Workspace(ctx, z.CargoManifest)
	if err != nil {
		return nil, err
	}
	p := &Project{Repo: repo, Features: Features(z), Words: secrets.NewWords(config), sources: map[string]*rustsrc.File{}}
	p.settings = &program.Settings{IsWipe: p.Words.IsWipe, MinBytes: config.Analysis.MinSecretBytes}
	p.Builder = &cargo.Builder{
		Toolchain: toolchain, Workspace: workspace, Top: workspace.Root, Dir: filepath.Join(workdir, zeroize.CargoDir),
		Unconfined: z.UnconfinedBuild,
	}
	// A build script may read the C beside its crate.
	if paths.Inside(repo, workspace.Root) {
		p.Top = repo
	}
	p.Packages = slices.DeleteFunc(workspace.Under(z.CargoManifest), func(member *cargo.Package) bool {
		return member.Has("proc-macro") || z.Exclude.Match(paths.Short(repo, member.Manifest))
	})
	slices.SortFunc(p.Packages, func(a, b *cargo.Package) int { return strings.Compare(a.Manifest, b.Manifest) })
	return p, nil
}

// Features are those of the settings.
func Features(z configs.Zeroize) cargo.Features {
	return cargo.Features{Names: z.CargoFeatures, All: z.AllFeatures, NoDefault: z.NoDefaultFeatures}
}

// Hash is the tu_hash of a package.
func (p *Project) Hash(member *cargo.Package) string {
	return model.Hash(paths.Short(p.Repo, member.Manifest))[:8]
}

// Shown names a file of a crate as findings do.
func (p *Project) Shown(r *cargo.Record, file string) string {
	return paths.Short(p.Repo, p.Original(r, file))
}

// Use makes a build the one whose crates are read.
func (p *Project) Use(build *cargo.Build) {
	p.Close()
	p.build, p.crates = build, map[*cargo.Record]*program.Crate{}
}

// Close frees all that has been read of the build.
func (p *Project) Close() {
	for _, crate := range p.crates {
		crate.Release()
	}
	for _, file := range p.open {
		file.Close()
	}
	p.open = nil
}

// Records returns the crates that the build has made of a package.
func (p *Project) Records(member *cargo.Package) []*cargo.Record { return p.Crates(p.build, member) }

// Crate returns what a run of rustc has compiled. None of it is read yet.
func (p *Project) Crate(r *cargo.Record) *program.Crate {
	if crate := p.crates[r]; crate != nil {
		return crate
	}
	crate := &program.Crate{Settings: p.settings, Name: r.Crate, Files: r.Sources}
	p.crates[r] = crate
	crate.Open = func() (*mir.File, error) {
		if r.Opaque {
			return &mir.File{}, nil
		}
		file, err := p.OpenMIR(r)
		if err != nil {
			return nil, err
		}
		p.open = append(p.open, file)
		return mir.Open(file)
	}
	known := map[string]*rustsrc.File{}
	crate.Source = func(file string) *rustsrc.File {
		source, ok := known[file]
		if !ok {
			source = p.Source(p.Original(r, file))
			known[file] = source
		}
		return source
	}
	for _, id := range r.Externs() {
		if used := p.build.Records[id]; used != nil {
			crate.Uses = append(crate.Uses, p.Crate(used))
		}
	}
	return crate
}

// Unread lists the MIR that has been needed and could not be read, in any crate, since the last Close.
func (p *Project) Unread() map[string][]program.Unread {
	all := map[string][]program.Unread{}
	for _, crate := range p.crates {
		if len(crate.Unread) > 0 {
			all[crate.Name] = crate.Unread
		}
	}
	return all
}

// Source returns a file of the audited tree, and nil for any other. The name may come from a build script.
func (p *Project) Source(file string) *rustsrc.File {
	source, known := p.sources[file]
	if !known && paths.Inside(p.Top, file) && !paths.Inside(p.Dir, file) && filepath.Ext(file) == ".rs" {
		if data, err := input.ReadIn(p.Top, paths.Relative(p.Top, file)); err == nil {
			source = rustsrc.Parse(input.Text(data))
		}
	}
	p.sources[file] = source
	return source
}

// Edited applies some edits to a crate's files, and returns the new texts by their absolute paths.
func (p *Project) Edited(r *cargo.Record, edits rustsrc.Edits) map[string][]byte {
	texts := map[string][]byte{}
	for file, insertions := range edits {
		if source := p.Source(p.Original(r, file)); source != nil {
			texts[p.Original(r, file)] = []byte(source.With(insertions))
		}
	}
	return texts
}

// builtName is a file that has the digest of the code which the build in its folder is of.
const builtName = "built"

func (p *Project) stamp(code string) string { return model.Hash(code, p.Version, p.Dir, p.Top) }

// BuildWith builds the packages with some features, for Use.
func (p *Project) BuildWith(ctx context.Context, features cargo.Features) (*cargo.Build, error) {
	// Where this fails, the build starts from an empty folder or says why it cannot.
	if root, err := os.OpenRoot(p.Dir); err == nil {
		_ = errors.Join(root.Remove(builtName), root.Close())
	}
	return p.Build(ctx, features)
}

// Keep notes that the last build is that of the code with this digest, and of the features of the settings.
func (p *Project) Keep(code string) error {
	return store.Replace(p.Dir, model.File{Path: builtName, Data: []byte(p.stamp(code))})
}

// Resume uses the last build if it is that of the code with this digest, and else builds again.
func (p *Project) Resume(ctx context.Context, code string) error {
	if stamp, err := input.ReadIn(p.Dir, builtName); err == nil && string(stamp) == p.stamp(code) {
		p.Use(p.Last())
		return nil
	}
	build, err := p.BuildWith(ctx, p.Features)
	if err != nil {
		return err
	}
	p.Use(build)
	if len(build.Records) == 0 && build.Failure != nil {
		return build.Failure
	}
	return p.Keep(code)
}
