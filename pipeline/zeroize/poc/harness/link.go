package harness

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/cxx"
)

// maxUnitsTried bounds how many units are compiled in search of a symbol that no unit's text names.
const maxUnitsTried = 100

// linkage is what a PoC needs beside its own object. It grows over the builds.
type linkage struct {
	units     []int
	libraries []string
	// kept are the symbols that are linked though nothing uses them.
	kept []string
	// missing are the symbols that nothing defines. A call of one that has no stub makes the run inconclusive.
	missing []string
	stubs   map[string][integerRegisters]access
}

// undefined matches what GNU ld and lld say:
//
//	a.c:(.text+0x1d): undefined reference to `derive'
//	ld.lld: error: undefined symbol: derive
var undefined = regexp.MustCompile("undefined reference to [`']([^'\n]+)'|undefined symbol: (\\S+)")

// link makes a program of its object and a runtime, with those units of the project that define what they lack.
func (p *prover) link(ctx context.Context, name program, v variant, runtimeSource string) error {
	runtime, err := p.runtime(ctx, runtimeSource)
	if err != nil {
		return err
	}
	l, program := &p.linkage, p.path(string(name))
	for {
		all := []string{program + ".o", runtime}
		for _, unit := range l.units {
			// Where the variant does not build, the one that was found to define the symbol serves.
			all = append(all, cmp.Or(p.compileUnit(ctx, unit, v).path, p.compileUnit(ctx, unit, separate).path))
		}
		if len(l.missing) > 0 {
			all = append(all, program+StubsEnding)
			if err := os.WriteFile(program+StubsEnding, []byte(l.stubSource()), 0o600); err != nil {
				return err
			}
		}
		read, err := p.compiler.Run(ctx, p.scratch, "", append(p.linkArgs(v, program, all), "-Wl,--trace")...)
		p.noteLibraries(read)
		failure, failed := errors.AsType[*clang.Failure](err)
		if !failed {
			return err
		}
		var lacking []string
		for _, m := range undefined.FindAllStringSubmatch(failure.Stderr, -1) {
			lacking = append(lacking, m[1]+m[2])
		}
		slices.Sort(lacking)
		if !p.supply(ctx, slices.Compact(lacking)) {
			return err
		}
	}
}

func (p *prover) linkArgs(v variant, program string, objects []string) []string {
	l, b := &p.linkage, p.target.Build
	// Binding now keeps the loader from spilling registers on the private stack.
	args := []string{"-no-pie", "-Wl,--gc-sections,--wrap=main,--no-demangle,--as-needed,-z,now,-z,muldefs,-z,noexecstack"}
	if v == asShipped && b.LTO != "" {
		args = append(args, b.Optimisation()...)
	}
	for _, symbol := range l.kept {
		args = append(args, "-Wl,--undefined="+symbol)
	}
	libraries := slices.Concat(l.libraries, []string{"-lm", "-lpthread", "-ldl"})
	hasCXX := b.Language == clang.CXX || slices.ContainsFunc(l.units, func(i int) bool { return p.units[i].Language == clang.CXX })
	switch {
	case hasCXX && b.Compiler.GCC:
		libraries = append([]string{"-lstdc++"}, libraries...)
	case hasCXX:
		args = append([]string{"--driver-mode=g++"}, args...)
	}
	for _, flag := range b.Flags {
		if strings.HasPrefix(flag, "-stdlib=") {
			args = append(args, flag)
		}
	}
	return slices.Concat(args, []string{"-o", program}, objects, libraries)
}

// noteLibraries takes the libraries from the linker's list of the files that it read. Beside the C library is where a
// configured one would come to be installed, which matters if a symbol is missing.
func (p *prover) noteLibraries(files string) {
	p.proof.Libraries = nil
	for line := range strings.Lines(files) {
		file := filepath.Clean(strings.TrimSpace(line))
		if !filepath.IsAbs(file) || !strings.HasPrefix(filepath.Base(file), "lib") || paths.Inside(p.scratch, file) {
			continue
		}
		p.proof.Libraries = appendNew(p.proof.Libraries, file)
		if filepath.Base(file) != "libc.so" || len(p.linkage.missing) == 0 {
			continue
		}
		for _, name := range p.options.Libraries {
			p.proof.Libraries = appendNew(p.proof.Libraries, filepath.Join(filepath.Dir(file), "lib"+name+".so"))
		}
	}
}

// supply takes the next step towards defining the symbols, and reports whether there was one.
func (p *prover) supply(ctx context.Context, symbols []string) bool {
	l := &p.linkage
	if len(symbols) == 0 || ctx.Err() != nil {
		return false
	}
	nearest := p.byNearness(p.target.Build.Unit)
	if p.addUnits(ctx, symbols, p.homes) || p.addUnits(ctx, symbols, func(symbol string) []int { return p.naming(symbol, nearest) }) {
		return true
	}
	if l.libraries == nil {
		l.libraries = p.installedLibraries(ctx)
		if len(l.libraries) > 0 {
			return true
		}
	}
	// Macros may have made the name, in a unit that the analysis has not seen.
	unseen := slices.DeleteFunc(nearest, func(unit int) bool { return p.seen[p.units[unit].File] })
	if p.addUnits(ctx, symbols, func(string) []int { return unseen[:min(len(unseen), maxUnitsTried)] }) {
		return true
	}
	before := len(l.missing)
	l.missing = append(l.missing, slices.DeleteFunc(symbols, func(s string) bool { return slices.Contains(l.missing, s) })...)
	return len(l.missing) > before
}

// homes lists the other units in which the analysis saw a symbol defined, the nearest first.
func (p *prover) homes(symbol string) []int {
	elsewhere := func(unit int) bool { return !slices.Contains(p.options.Homes[symbol], p.units[unit].File) }
	return slices.DeleteFunc(p.byNearness(p.target.Build.Unit), elsewhere)
}

// provideForFix links the project's wiping function before anything calls it, so that the PoC builds against fixed code too.
func (p *prover) provideForFix(ctx context.Context) {
	for _, symbol := range p.target.FixCalls {
		if len(p.homes(symbol)) > 0 {
			p.addUnits(ctx, []string{symbol}, p.homes)
			p.linkage.kept = appendNew(p.linkage.kept, symbol)
		}
	}
}

func (p *prover) addUnits(ctx context.Context, symbols []string, candidates func(string) []int) bool {
	l := &p.linkage
	before := len(l.units)
	for _, symbol := range symbols {
		defines := func(unit int) bool { return p.compileUnit(ctx, unit, separate).defines[symbol] }
		if slices.ContainsFunc(l.units, defines) {
			continue
		}
		units := candidates(symbol)
		if i := slices.IndexFunc(units, defines); i >= 0 {
			l.units = append(l.units, units[i])
		}
	}
	return len(l.units) > before
}

// byNearness lists the other units, first those that share most of the unit's path.
func (p *Project) byNearness(to clang.Unit) []int {
	shared := func(i int) int { return sharedPrefix(p.units[i].File, to.File, "/") }
	var others []int
	for i, unit := range p.units {
		if unit.File != to.File {
			others = append(others, i)
		}
	}
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(shared(b), shared(a)) })
	return others
}

// naming keeps the units whose text has a symbol's name, first those where it stands as in a definition.
func (p *Project) naming(symbol string, units []int) []int {
	names := []string{symbol}
	if parts := cxx.Parse(symbol).Identifiers(); len(parts) > 0 {
		names = parts[:min(len(parts), 2)]
	}
	// int derive(uint8_t *key) {, or const uint8_t table[] =
	definition := regexp.MustCompile(`(?m)^(?:\w[^;=\n]*)?\b` + regexp.QuoteMeta(names[len(names)-1]) + `\b[^;]*[{=]`)
	var likely, others []int
	for _, unit := range units {
		// A unit that cannot be read cannot be compiled either.
		data, _ := input.Read(p.units[unit].File)
		text := string(data)
		switch {
		case !strings.Contains(text, names[0]):
		case definition.MatchString(text):
			likely = append(likely, unit)
		default:
			others = append(others, unit)
		}
	}
	return append(likely, others[:min(len(others), maxUnitsTried)]...)
}

// installedLibraries returns the flags for those of the configured libraries that the compiler can find.
func (p *prover) installedLibraries(ctx context.Context) []string {
	flags := []string{}
	for _, name := range p.options.Libraries {
		path, err := p.compiler.Run(ctx, p.scratch, "", "-print-file-name=lib"+name+".so")
		if err == nil && filepath.IsAbs(path) {
			flags = append(flags, "-l"+name)
		}
	}
	return flags
}
