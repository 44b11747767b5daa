package harness

import (
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/shipped"
)

// Here begins a path of a recipe that lies in the folder of the PoC's files. No real argument can hold it.
const Here = "\x00"

// BuildDir is where a recipe puts its objects, in the folder of the PoC's files.
const BuildDir = "build"

// Step is one run of a compiler.
type Step struct {
	Compiler *clang.Compiler
	Dir      string
	Args     []string
}

// writeRecipe lists the commands of the real build, with its files where the user will have them.
func (p *prover) writeRecipe() {
	t, l := p.target, &p.linkage
	var objects []string
	next := func() string {
		objects = append(objects, fmt.Sprintf("%s/%s/%s-%d.o", Here, BuildDir, t.Name, len(objects)))
		return objects[len(objects)-1]
	}
	compile := func(b shipped.Build) Step {
		args := slices.Concat(b.Compiler.Flags(b.Unit), objectArgs(b.Optimisation(), next()), []string{"-x", b.Language, b.File})
		return Step{b.Compiler, b.Dir, args}
	}
	own := t.Build
	own.Unit = p.wrappedFor(own.Compiler)
	own.File = Here + "/" + t.file()
	steps := []Step{compile(own), {own.Compiler, Here, runtimeArgs(runtimeSource, next())}}
	for _, unit := range l.units {
		steps = append(steps, compile(p.buildOf(unit, asShipped)))
	}
	if len(l.missing) > 0 {
		name := t.Name + StubsEnding
		objects = append(objects, name)
		p.proof.Files = append(p.proof.Files, model.File{Path: name, Data: []byte(l.stubSource())})
	}
	steps = append(steps, Step{own.Compiler, Here, p.linkArgs(asShipped, t.Name, objects)})
	p.proof.Recipe = steps
}
