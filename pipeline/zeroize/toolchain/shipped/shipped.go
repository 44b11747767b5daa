// Package shipped works out how the project itself builds each unit: with which compiler, at which level, and whether
// with link-time optimisation. Clang reads the source, but only that build says whether a wipe survives.
package shipped

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/depends"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

// Toolchain is the compilers of one compile database. It is safe for concurrent use.
type Toolchain struct {
	// Clang is ours, which gives the facts about the source.
	Clang *clang.Compiler
	// debug is set where no unit is optimised, so that the database is not that of a release.
	debug bool
	// assumedLevel is then judged in place of the database's.
	assumedLevel string
	// drivers go by the compiler's name in the database.
	drivers map[string]*driver
	// systems holds the result of each question to a cross gcc.
	systems sync.Map
}

// driver is a compiler of the database. Without one that can be run, it says why.
type driver struct {
	compiler *clang.Compiler
	missing  string
	// cross is the target of a gcc that builds for another system than our clang does.
	cross string
}

// Build is how one unit is built.
type Build struct {
	// Unit suits both compilers. Its Level is the one to judge.
	clang.Unit
	// Compiler is the database's own, or else our clang.
	Compiler *clang.Compiler
	// StandIn says why our clang takes the place of the database's compiler, if it does.
	StandIn string
	// Assumed is set where the database optimises nothing, so that Level is not its own.
	Assumed bool
}

// Open finds the compilers that the units name. levels is the setting opt_levels.
func Open(ctx context.Context, ours *clang.Compiler, units []zeroize.Unit, levels []string, outside installed.Outside) *Toolchain {
	t := &Toolchain{Clang: ours, debug: true, assumedLevel: assumedLevel(levels), drivers: map[string]*driver{}}
	for _, unit := range units {
		// A unit whose flags cannot be read fails when its turn comes.
		u, err := clang.Clean(unit.Directory, unit.File, unit.Arguments)
		if err != nil {
			continue
		}
		t.debug = t.debug && u.Level == "O0"
		if t.drivers[u.Driver] == nil {
			t.drivers[u.Driver] = t.find(ctx, u, outside)
		}
	}
	return t
}

// assumedLevel is O2 if the settings have it, and else the last that they have.
func assumedLevel(levels []string) (level string) {
	for _, each := range zeroize.OptLevels() {
		if slices.Contains(levels, each) && level != "O2" {
			level = each
		}
	}
	return cmp.Or(level, "O0")
}

func (t *Toolchain) find(ctx context.Context, u clang.Unit, outside installed.Outside) *driver {
	missing := func(why string) *driver { return &driver{missing: filepath.Base(u.Driver) + " " + why} }
	if !clang.IsDriver(u.Driver) {
		return missing("is neither gcc nor clang")
	}
	path, err := outside.FindNamedByProject(u.Driver)
	switch {
	case errors.Is(err, installed.ErrProjectsOwn):
		return missing("comes with the audited code, and is not run")
	case err != nil:
		return missing("is not installed")
	case path == t.Clang.Path:
		return &driver{compiler: t.Clang}
	}
	compiler, err := clang.Open(ctx, path, outside)
	if err != nil {
		return missing("cannot be used: " + err.Error())
	}
	d := &driver{compiler: compiler}
	if compiler.GCC {
		// A compiler that cannot say is taken for a native one.
		theirs, _ := compiler.Machine(ctx)
		ours, _ := t.Clang.Machine(ctx)
		if withoutVendor.Replace(theirs) != withoutVendor.Replace(ours) {
			d.cross = theirs
		}
	}
	return d
}

var withoutVendor = strings.NewReplacer("-pc-", "-", "-unknown-", "-")

// Digest changes when one of the compilers is replaced, installed or removed.
func (t *Toolchain) Digest() (string, error) {
	ours, err := depends.Compiler(t.Clang)
	parts := []string{ours, fmt.Sprint(t.debug)}
	for _, name := range slices.Sorted(maps.Keys(t.drivers)) {
		d := t.drivers[name]
		identity := d.missing
		if d.compiler != nil {
			identity, _ = depends.Compiler(d.compiler) // One that has just gone has another digest too.
		}
		parts = append(parts, identity)
	}
	return model.Hash(parts...), err
}

// Of returns the build of one of the units that the toolchain was opened with.
func (t *Toolchain) Of(ctx context.Context, unit zeroize.Unit) (Build, error) {
	u, err := clang.Clean(unit.Directory, unit.File, unit.Arguments)
	if err != nil {
		return Build{}, err
	}
	d := cmp.Or(t.drivers[u.Driver], &driver{missing: "the compiler has changed during the run"})
	b := Build{Unit: u, Compiler: cmp.Or(d.compiler, t.Clang), StandIn: d.missing, Assumed: t.debug}
	if t.debug {
		b.Level = t.assumedLevel
	}
	if d.cross == "" {
		return b, nil
	}
	system, err := t.system(ctx, d.compiler, u)
	if err != nil {
		return b, fmt.Errorf("%s does not say where its headers are: %w", d.compiler, err)
	}
	b.System = append([]string{"--target=" + d.cross}, system...)
	return b, nil
}

// system asks once for each set of flags that can choose other headers.
func (t *Toolchain) system(ctx context.Context, gcc *clang.Compiler, u clang.Unit) ([]string, error) {
	flags := slices.DeleteFunc(slices.Clone(u.Flags), func(flag string) bool {
		return !strings.HasPrefix(flag, "-m") && !strings.HasPrefix(flag, "--sysroot=") && !strings.HasPrefix(flag, "-nostdinc") &&
			!strings.HasSuffix(flag, "short-enums")
	})
	key := fmt.Sprint(gcc.Path, u.Language, flags)
	if known, ok := t.systems.Load(key); ok {
		return known.([]string), nil
	}
	system, err := gcc.SystemFlags(ctx, u.Dir, u.Language, flags)
	if err == nil {
		t.systems.Store(key, system)
	}
	return system, err
}

// Optimisation returns the flags for the level and for link-time optimisation.
func (b Build) Optimisation() []string {
	if b.LTO == "" {
		return []string{"-" + b.Level}
	}
	return []string{"-" + b.Level, b.LTO}
}

// String is the build as findings name it, such as "gcc 12.2.0 -O2 -flto".
func (b Build) String() string {
	return b.Compiler.String() + " " + strings.Join(b.Optimisation(), " ")
}

// GivesIR reports whether the build is all in one run of a clang whose IR we can read.
func (b Build) GivesIR() bool { return b.LTO == "" && b.IsClang() }

// IsClang reports whether the compiler is a clang whose IR we can read.
func (b Build) IsClang() bool { return !b.Compiler.GCC && b.Compiler.Major >= clang.Oldest }
