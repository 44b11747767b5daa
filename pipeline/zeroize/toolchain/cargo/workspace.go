package cargo

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"auditdesk/pipeline/shared/paths"
)

// Workspace is what cargo metadata says of a workspace, or of a package that stands alone.
type Workspace struct {
	Root    string     `json:"workspace_root"`
	Members []*Package `json:"packages"`
}

// Package is a member of a workspace.
type Package struct {
	Name         string              `json:"name"`
	Manifest     string              `json:"manifest_path"`
	Features     map[string][]string `json:"features"`
	Dependencies []Dependency        `json:"dependencies"`
	Targets      []Target            `json:"targets"`
}

// Dependency is an entry of a manifest.
type Dependency struct {
	Name   string `json:"name"`
	Rename string `json:"rename"`
	// Kind is dev, build or empty.
	Kind            string   `json:"kind"`
	Optional        bool     `json:"optional"`
	Path            string   `json:"path"`
	Features        []string `json:"features"`
	DefaultFeatures bool     `json:"uses_default_features"`
}

// key is the name under which the manifest and its features know the dependency.
func (d Dependency) key() string { return cmp.Or(d.Rename, d.Name) }

// Target is a library, a program, a build script or the like.
type Target struct {
	Kind []string `json:"kind"`
	Root string   `json:"src_path"`
}

// Dir is the package's folder.
func (p *Package) Dir() string { return filepath.Dir(p.Manifest) }

// Has reports whether the package has a target of a kind, such as proc-macro or custom-build.
func (p *Package) Has(kind string) bool { return p.Count(kind) > 0 }

// Count counts the targets of a kind.
func (p *Package) Count(kind string) int {
	return len(slices.DeleteFunc(slices.Clone(p.Targets), func(t Target) bool { return !slices.Contains(t.Kind, kind) }))
}

// Workspace reads the manifests. It resolves nothing, so it needs no dependency and writes no lock file.
func (c *Cargo) Workspace(ctx context.Context, manifest string) (*Workspace, error) {
	out, err := c.Run(ctx, "metadata", "--format-version=1", "--no-deps", "--offline", "--manifest-path", manifest)
	if err != nil {
		return nil, err
	}
	var w Workspace
	return &w, json.Unmarshal([]byte(out), &w)
}

// Under returns the members that a manifest stands for: all for that of the workspace, and else its own package.
func (w *Workspace) Under(manifest string) []*Package {
	dir := paths.Real(filepath.Dir(manifest))
	return slices.DeleteFunc(slices.Clone(w.Members), func(p *Package) bool {
		return dir != paths.Real(w.Root) && dir != paths.Real(p.Dir())
	})
}

func (w *Workspace) memberIn(dir string) *Package {
	for _, p := range w.Members {
		if p.Dir() == dir {
			return p
		}
	}
	return nil
}
