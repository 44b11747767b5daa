package cargo

import (
	"maps"
	"slices"
	"strings"
)

// Features are those that the user asks for, as cargo takes them.
type Features struct {
	// Names are such as serde, or vault/serde for one member's.
	Names          []string
	All, NoDefault bool
}

func (f Features) flags() []string {
	var flags []string
	for _, name := range f.Names {
		flags = append(flags, "--features="+name)
	}
	if f.All {
		flags = append(flags, "--all-features")
	}
	if f.NoDefault {
		flags = append(flags, "--no-default-features")
	}
	return flags
}

// Unknown returns the plain names that none of the packages has as a feature.
func (f Features) Unknown(packages []*Package) []string {
	return slices.DeleteFunc(slices.Clone(f.Names), func(name string) bool {
		return strings.Contains(name, "/") || slices.ContainsFunc(packages, func(p *Package) bool { return p.Features[name] != nil })
	})
}

// Enabled holds the features and the dependencies that a build turns on in the members of a workspace.
type Enabled struct {
	workspace *Workspace
	on        map[setting]bool
}

// setting is a feature by its name, a dependency as dep:name, or the package itself as "".
type setting struct {
	of   *Package
	name string
}

// Enable follows the features through the manifests. It takes every platform's dependencies for needed.
func (w *Workspace) Enable(packages []*Package, f Features) Enabled {
	e := Enabled{workspace: w, on: map[setting]bool{}}
	for _, p := range packages {
		e.turnOn(p, "")
		if !f.NoDefault {
			e.turnOn(p, "default")
		}
		for _, name := range f.Names {
			e.turnOn(p, strings.TrimPrefix(name, p.Name+"/"))
		}
		for name := range p.Features {
			if f.All {
				e.turnOn(p, name)
			}
		}
	}
	return e
}

func (e Enabled) turnOn(p *Package, name string) {
	if p == nil || e.on[setting{p, name}] {
		return
	}
	e.on[setting{p, name}] = true
	for _, next := range p.Features[name] {
		e.turnOn(p, next)
	}
	key, feature, forwards := strings.Cut(name, "/")
	for _, d := range p.Dependencies {
		member := e.workspace.memberIn(d.Path)
		switch {
		case d.Kind == "dev":
		case name == "" && !d.Optional, name == "dep:"+d.key():
			e.use(member, d)
		case forwards && key == d.key():
			e.turnOn(p, key)
			e.turnOn(p, "dep:"+key)
			e.turnOn(member, feature)
		case forwards && key == d.key()+"?":
			e.turnOn(member, feature)
		}
	}
}

func (e Enabled) use(member *Package, d Dependency) {
	e.turnOn(member, "")
	if d.DefaultFeatures {
		e.turnOn(member, "default")
	}
	for _, feature := range d.Features {
		e.turnOn(member, feature)
	}
}

// Off returns those features of a package that are off, and that name a wanted word themselves or switch on a dependency
// or a dependency's feature that does. Each is spelled as Features.Names takes it.
func (e Enabled) Off(p *Package, wanted func(name string) bool) []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(p.Features)) {
		if e.on[setting{p, name}] || !wanted(name) && !slices.ContainsFunc(p.Features[name], e.adds(p, wanted)) {
			continue
		}
		// The first version of cargo's resolver takes a slash after the root package's name for a dependency's.
		if p.Dir() != e.workspace.Root {
			name = p.Name + "/" + name
		}
		names = append(names, name)
	}
	return names
}

func (e Enabled) adds(p *Package, wanted func(string) bool) func(entry string) bool {
	return func(entry string) bool {
		key, isDependency := strings.CutPrefix(entry, "dep:")
		_, feature, forwards := strings.Cut(entry, "/")
		return !e.on[setting{p, entry}] && (isDependency && wanted(key) || forwards && wanted(feature))
	}
}
