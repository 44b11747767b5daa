package cargo

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
)

// table is a part of a manifest. It has no type of its own, because every key that we do not know has to be kept.
type table = map[string]any

func child(t table, key string) table {
	inner, _ := t[key].(table)
	return inner
}

func children(t table) []table {
	var all []table
	for key := range t {
		all = append(all, child(t, key))
	}
	return all
}

var (
	devSections    = []string{"dev-dependencies", "dev_dependencies"}
	neededSections = []string{"dependencies", "build-dependencies", "build_dependencies"}
)

// manifest returns the text that the mirror has for the manifest in a folder. It lacks the dependencies of tests, and with
// only set also the optional ones that are off, so that cargo does not ask for what the build will not use.
func (b *Builder) manifest(dir string, only *Enabled) ([]byte, error) {
	data, err := input.ReadIn(b.Top, paths.Relative(b.Top, filepath.Join(dir, ManifestName)))
	if err != nil {
		return nil, err
	}
	manifest := table{}
	if err := toml.Unmarshal([]byte(input.Text(data)), &manifest); err != nil {
		return nil, err
	}
	if dir == b.Workspace.Root {
		b.narrow(manifest)
	}
	lists := append(children(child(manifest, "patch")), child(manifest, "replace"), child(child(manifest, "workspace"), "dependencies"))
	unneeded := unneeded(b.Workspace.memberIn(dir), only)
	for _, platform := range append(children(child(manifest, "target")), manifest) {
		for _, section := range devSections {
			delete(platform, section)
		}
		for _, section := range neededSections {
			maps.DeleteFunc(child(platform, section), func(key string, _ any) bool { return unneeded[key] })
			lists = append(lists, child(platform, section))
		}
	}
	for _, list := range lists {
		b.redirect(list, dir)
	}
	if len(unneeded) > 0 {
		manifest["features"] = featuresWithout(b.Workspace.memberIn(dir), unneeded)
	}
	return toml.Marshal(manifest)
}

// narrow leaves the workspace with the packages to build, so that no other member's dependencies are needed.
// It also keeps cargo from looking for a workspace above the mirror.
func (b *Builder) narrow(manifest table) {
	workspace := table{}
	maps.Copy(workspace, child(manifest, "workspace"))
	members := []string{}
	for _, p := range b.Packages {
		members = append(members, paths.Relative(b.Workspace.Root, p.Dir()))
	}
	workspace["members"] = members
	delete(workspace, "default-members")
	manifest["workspace"] = workspace
}

// redirect makes each dependency by path lead into the mirror if it lies under Top, and else to where it is.
func (b *Builder) redirect(dependencies table, dir string) {
	for _, d := range children(dependencies) {
		if path, ok := d["path"].(string); ok {
			d["path"] = b.mirrored(paths.Absolute(dir, path))
		}
	}
}

func unneeded(p *Package, only *Enabled) map[string]bool {
	if p == nil {
		return nil
	}
	keys := map[string]bool{}
	for _, d := range p.Dependencies {
		keys[d.key()] = true
	}
	for _, d := range p.Dependencies {
		off := d.Optional && only != nil && !only.on[setting{p, "dep:" + d.key()}]
		if d.Kind != "dev" && !off {
			delete(keys, d.key())
		}
	}
	return keys
}

func featuresWithout(p *Package, dependencies map[string]bool) map[string][]string {
	features := map[string][]string{}
	for name, entries := range p.Features {
		features[name] = slices.DeleteFunc(append([]string{}, entries...), func(entry string) bool {
			// dep:serde, serde/derive or serde?/derive
			key, _, _ := strings.Cut(strings.TrimPrefix(entry, "dep:"), "/")
			return key != entry && dependencies[strings.TrimSuffix(key, "?")]
		})
	}
	return features
}
