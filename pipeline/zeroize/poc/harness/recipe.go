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
func (w *prover) writeRecipe() {
	t, l := w.target, &w.linkage
	var objects []string
	next := func() string {
		objects = append(objects, fmt.Sprintf("%s/%s/%s-%d.o", Here, BuildDir, t.Name, len(objects)))
		return objects[len(objects)-1]
	}
	compile := func(u clang.Unit) Step {
		return Step{u.Dir, slices.Concat(w.compiler.Flags(u), unitArgs(t.Level, next()), []string{"-x", u.Language, u.File})}
	}
	own := w.wrapped()
	own.File = Here + "/" + t.file()
	steps := []Step{compile(own), {Here, runtimeArgs(runtimeSource, next())}}
	for _, unit := range l.units {
		steps = append(steps, compile(w.units[unit]))
	}
	if len(l.missing) > 0 {
		name := t.Name + "_missing.s"
		objects, w.proof.Files = append(objects, name), append(w.proof.Files, model.File{Path: name, Data: []byte(l.stubSource())})
	}
	steps = append(steps, Step{Here, w.linkArgs(l, t.Name, objects)})
	w.proof.Recipe = steps
}
