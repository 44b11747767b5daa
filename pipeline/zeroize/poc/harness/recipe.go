package harness

import (
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/pipeline/zeroize/toolchain/clang"
)

// Here begins a path of a recipe that lies in the folder of the PoC's files. No real argument can hold it.
const Here = "\x00"

// BuildDir is where a recipe puts its objects, in the folder of the PoC's files.
const BuildDir = "build"

// Step is one run of clang.
type Step struct {
	Dir  string
	Args []string
}

// writeRecipe lists the commands of the real build, with its files where the user will have them.
func (p *prover) writeRecipe() {
	t, l := p.target, &p.linkage
	var objects []string
	next := func() string {
		objects = append(objects, fmt.Sprintf("%s/%s/%s-%d.o", Here, BuildDir, t.Name, len(objects)))
		return objects[len(objects)-1]
	}
	compile := func(u clang.Unit) Step {
		return Step{u.Dir, slices.Concat(p.compiler.Flags(u), unitArgs(t.Level, next()), []string{"-x", u.Language, u.File})}
	}
	own := p.wrapped()
	own.File = Here + "/" + t.file()
	steps := []Step{compile(own), {Here, runtimeArgs(runtimeSource, next())}}
	for _, unit := range l.units {
		steps = append(steps, compile(p.units[unit]))
	}
	if len(l.missing) > 0 {
		name := t.Name + "_missing.s"
		objects = append(objects, name)
		p.proof.Files = append(p.proof.Files, model.File{Path: name, Data: []byte(l.stubSource())})
	}
	steps = append(steps, Step{Here, p.linkArgs(l, t.Name, objects)})
	p.proof.Recipe = steps
}
