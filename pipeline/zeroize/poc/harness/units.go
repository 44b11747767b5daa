package harness

import (
	"context"
	"debug/elf"
	"fmt"
	"path/filepath"
	"slices"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
	"auditdesk/pipeline/zeroize/toolchain/shipped"
)

// variant is a way to compile the units that a PoC links.
type variant int

const (
	// separate is the project's build without link-time optimisation, so that the object's symbols can be read.
	separate variant = iota
	asShipped
	// withTraces is clang's at O0, with the comparisons traced.
	withTraces
)

// unitBuild is the key of an object that PoCs share.
type unitBuild struct {
	unit         int
	optimisation string
	traced       bool
}

// compiledUnit is the zero value for a unit that did not compile.
type compiledUnit struct {
	path    string
	defines map[string]bool
}

func objectArgs(optimisation []string, object string) []string {
	return slices.Concat(optimisation, []string{"-c", "-ffunction-sections", "-fdata-sections", "-o", object})
}

// buildOf returns how to compile one of the project's units for this PoC.
func (p *prover) buildOf(unit int, v variant) shipped.Build {
	b, target := p.units[unit], p.target.Build
	if b.Assumed {
		b.Level = target.Level
	}
	if v != asShipped || target.LTO == "" || b.Compiler != target.Compiler {
		b.LTO = ""
	}
	return b
}

func (p *prover) compileUnit(ctx context.Context, unit int, v variant) compiledUnit {
	b := p.buildOf(unit, v)
	key := unitBuild{unit, fmt.Sprint(b.Optimisation()), v == withTraces}
	if c, ok := p.compiled[key]; ok {
		return c
	}
	var c compiledUnit
	var err error
	path := filepath.Join(p.scratch, fmt.Sprintf("unit-%d.o", len(p.compiled)))
	if v == withTraces {
		err = p.compileTraced(ctx, unit, path)
	} else {
		// The line tables are for naming a crash, and change no code.
		_, err = p.confine(ctx, b.Compiler).Compile(ctx, b.Unit, append(objectArgs(b.Optimisation(), path), "-g1")...)
	}
	if err == nil {
		c = compiledUnit{path, definedIn(path)}
	}
	if ctx.Err() == nil {
		p.compiled[key] = c
	}
	return c
}

func (p *Project) compileTraced(ctx context.Context, unit int, object string) error {
	ir, err := p.clang.IR(ctx, p.units[unit].Unit, "O0", "-gline-tables-only")
	if err != nil {
		return err
	}
	m, err := llvm.Parse(ir)
	if err != nil {
		return err
	}
	added, declarations := traceComparisons(m, unit+1)
	return p.compileIR(ctx, p.clang, withLines(m, added)+declarations, []string{"-O0"}, object)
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
		if file.Machine == elf.EM_X86_64 && s.Section != elf.SHN_UNDEF && elf.ST_BIND(s.Info) != elf.STB_LOCAL {
			defines[s.Name] = true
		}
	}
	return defines
}
