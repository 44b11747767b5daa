package harness

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/cxx"
)

// maxUnitsTried bounds how many units are compiled in search of a symbol that no unit's text names.
const maxUnitsTried = 100

var sections = []string{"-ffunction-sections", "-fdata-sections"}

// compiledUnit is a unit of the project at one level. It has no symbols if it did not compile.
type compiledUnit struct {
	path    string
	defines map[string]bool
}

type unitLevel struct {
	unit  int
	level string
}

// linkage is what a PoC needs beside its own object. It grows over the three builds.
type linkage struct {
	target    Target
	units     []int
	libraries []string
	// missing are the symbols that nothing defines. A call of one that has no stub makes the run inconclusive.
	missing []string
	stubs   map[string][integerRegisters]access
}

// undefined matches what GNU ld and lld say:
//
//	a.c:(.text+0x1d): undefined reference to `derive'
//	ld.lld: error: undefined symbol: derive
var undefined = regexp.MustCompile("undefined reference to [`']([^'\n]+)'|undefined symbol: (\\S+)")

// link makes a program of the objects, with those units of the project that define what they lack.
func (p *Project) link(ctx context.Context, l *linkage, program string, objects ...string) error {
	for {
		all := slices.Clone(objects)
		for _, unit := range l.units {
			all = append(all, p.compileUnit(ctx, unit, l.target.Level).path)
		}
		if len(l.missing) > 0 {
			all = append(all, program+"_missing.s")
			if err := os.WriteFile(program+"_missing.s", []byte(l.stubSource()), 0o600); err != nil {
				return err
			}
		}
		_, err := p.compiler.Run(ctx, p.scratch, "", p.linkArgs(l, program, all)...)
		failure, failed := errors.AsType[*clang.Failure](err)
		if !failed {
			return err
		}
		var lacking []string
		for _, m := range undefined.FindAllStringSubmatch(failure.Stderr, -1) {
			lacking = append(lacking, m[1]+m[2])
		}
		slices.Sort(lacking)
		if !p.supply(ctx, l, slices.Compact(lacking)) {
			return err
		}
	}
}

func (p *Project) linkArgs(l *linkage, program string, objects []string) []string {
	// Binding now keeps the loader from spilling registers on the private stack.
	args := []string{"-no-pie", "-Wl,--gc-sections,--wrap=main,--no-demangle,--as-needed,-z,now,-z,muldefs,-z,noexecstack"}
	if l.target.Unit.Language == clang.CXX || slices.ContainsFunc(l.units, func(i int) bool { return p.units[i].Language == clang.CXX }) {
		args = append([]string{"--driver-mode=g++"}, args...)
	}
	for _, flag := range l.target.Unit.Flags {
		if strings.HasPrefix(flag, "-stdlib=") {
			args = append(args, flag)
		}
	}
	return slices.Concat(args, []string{"-o", program}, objects, l.libraries, []string{"-lm", "-lpthread", "-ldl"})
}

// supply takes the next step towards defining the symbols, and reports whether there was one.
func (p *Project) supply(ctx context.Context, l *linkage, symbols []string) bool {
	if len(symbols) == 0 || ctx.Err() != nil {
		return false
	}
	nearest := p.byNearness(l.target.Unit)
	if p.addUnits(ctx, l, symbols, func(symbol string) []int { return p.naming(symbol, nearest) }) {
		return true
	}
	if l.libraries == nil {
		l.libraries = p.installedLibraries(ctx)
		if len(l.libraries) > 0 {
			return true
		}
	}
	// Macros may have made the name.
	if p.addUnits(ctx, l, symbols, func(string) []int { return nearest[:min(len(nearest), maxUnitsTried)] }) {
		return true
	}
	before := len(l.missing)
	l.missing = append(l.missing, slices.DeleteFunc(symbols, func(s string) bool { return slices.Contains(l.missing, s) })...)
	return len(l.missing) > before
}

func (p *Project) addUnits(ctx context.Context, l *linkage, symbols []string, candidates func(string) []int) bool {
	before := len(l.units)
	for _, symbol := range symbols {
		defines := func(unit int) bool { return p.compileUnit(ctx, unit, l.target.Level).defines[symbol] }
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
	shared := func(i int) int {
		a, b := strings.Split(p.units[i].File, "/"), strings.Split(to.File, "/")
		n := 0
		for n < min(len(a), len(b)) && a[n] == b[n] {
			n++
		}
		return n
	}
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

func unitArgs(level, object string) []string {
	return slices.Concat([]string{"-" + level, "-c"}, sections, []string{"-o", object})
}

func (p *Project) compileUnit(ctx context.Context, unit int, level string) compiledUnit {
	key := unitLevel{unit, level}
	c, ok := p.compiled[key]
	if ok {
		return c
	}
	c.path = filepath.Join(p.scratch, fmt.Sprintf("unit-%d-%s.o", unit, level))
	if _, err := p.compiler.Compile(ctx, p.units[unit], unitArgs(level, c.path)...); err == nil {
		c.defines = definedIn(c.path)
	}
	if ctx.Err() == nil {
		p.compiled[key] = c
	}
	return c
}

func definedIn(object string) map[string]bool {
	file, err := elf.Open(object)
	if err != nil {
		return nil
	}
	defer file.Close()
	symbols, _ := file.Symbols() // An object without symbols defines none.
	defines := map[string]bool{}
	for _, s := range symbols {
		if s.Section != elf.SHN_UNDEF && elf.ST_BIND(s.Info) != elf.STB_LOCAL {
			defines[s.Name] = true
		}
	}
	return defines
}

// installedLibraries returns the flags for those of the configured libraries that the compiler can find.
func (p *Project) installedLibraries(ctx context.Context) []string {
	flags := []string{}
	for _, name := range p.options.Libraries {
		path, err := p.compiler.Run(ctx, p.scratch, "", "-print-file-name=lib"+name+".so")
		if err == nil && filepath.IsAbs(path) {
			flags = append(flags, "-l"+name)
		}
	}
	return flags
}
