package rules

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
	"auditdesk/pipeline/zeroize/toolchain/mir"
	"auditdesk/pipeline/zeroize/toolchain/rustsrc"
)

var removableWipe = fault{IR, zeroize.OptimizedAwayZeroize, zeroize.High}

// plainWipe is one that the optimiser is free to remove.
type plainWipe struct {
	*object
	in *program.Func
	program.Access
}

// exported makes rustc compile a function although nothing that is exported calls it. Only such functions are optimised,
// which is many times quicker than the whole crate.
const exported = `#[linkage = "external"] `

// level is O2 if the settings have it, and else their last level that optimises, or "".
func (c *checker) level() string {
	levels := slices.DeleteFunc(slices.Clone(c.config.Zeroize.OptLevels), func(level string) bool { return level == "O0" })
	switch {
	case len(levels) == 0:
		return ""
	case slices.Contains(levels, "O2"):
		return "O2"
	}
	return levels[len(levels)-1]
}

func (c *checker) checkOptimised(ctx context.Context) {
	if c.level() == "" {
		return
	}
	edits := rustsrc.Edits{}
	for _, w := range c.plain {
		if w.field != nil {
			c.addProbe(edits, w.field.Def)
		} else {
			export(edits, w.in)
		}
	}
	for _, s := range c.slots {
		export(edits, s.function)
	}
	module, code := &llvm.Module{}, Optimised{}
	if c.Optimise != nil && len(edits) > 0 {
		var err error
		if code, err = c.Optimise(ctx, c.level(), edits); err == nil {
			module, err = llvm.Parse(code.IR)
		}
		if err != nil {
			module = &llvm.Module{}
			c.Gaps = append(c.Gaps, "the optimised code of "+c.Crate.Name+" could not be had: "+err.Error())
		}
	}
	for _, w := range c.plain {
		c.judgePlain(w, module)
	}
	c.judgeSlots(module, code)
}

// export passes over closures and generic functions, which have no code until they are used.
func export(edits rustsrc.Edits, in *program.Func) {
	if d := in.Declaration(); d != nil && d.Name == in.BaseName() && !d.IsGeneric() {
		edits.Add(in.Locals[0].Span.File, d.Start, exported)
	}
}

func probeName(d *program.Def) string { return "auditdesk_drop_" + d.Name() }

// addProbe adds a function that drops a box. A plain wipe survives in the drop itself, and vanishes once that is inlined
// before the free.
func (c *checker) addProbe(edits rustsrc.Edits, d *program.Def) {
	if typ, ok := d.Instance(); ok {
		file, offset := d.Behind()
		probe := "const _: () = { extern crate std; %sfn %s(_: std::boxed::Box<%s>) {} };"
		edits.Add(file, offset, fmt.Sprintf(probe, exported, probeName(d), typ))
	}
}

func sameFile(compiled, file string) bool {
	return strings.HasSuffix(filepath.ToSlash(compiled), "/"+strings.TrimPrefix(filepath.ToSlash(filepath.Clean(file)), "/"))
}

// compiled finds a function in the IR by its name and its place, or returns nil.
func compiled(m *llvm.Module, name, file string, line int) *llvm.Function {
	for _, f := range m.Functions {
		if s, ok := f.Subprogram(); ok && f.Defined() && s.Name == name && sameFile(s.File, file) && (line == 0 || s.Line == line) {
			return f
		}
	}
	return nil
}

func compiledFunction(m *llvm.Module, in *program.Func) *llvm.Function {
	if d := in.Declaration(); d != nil {
		return compiled(m, in.BaseName(), in.Locals[0].Span.File, d.Line)
	}
	return nil
}

func (c *checker) judgePlain(w plainWipe, m *llvm.Module) {
	code := compiledFunction(m, w.in)
	if w.field != nil {
		code = compiled(m, probeName(w.field.Def), w.field.Def.Declaration().File, 0)
	}
	f := c.report(w.object, removableWipe, "`%s` is wiped by %s, which the optimiser may remove.", w.name, wiper(w.How))
	c.locate(f, w.in, w.At)
	f.note(zeroize.FromSource, "Nothing reads it after the wipe at line %d.", w.Site.Line)
	f.fix("Wipe `"+w.name+"` with the `zeroize` crate, whose stores are volatile.", w.expression()+".zeroize();")
	if code == nil {
		f.note(zeroize.FromSource, "There is no optimised code to look at, as for a closure or anything generic.")
		return
	}
	level := c.level()
	f.CompilerEvidence = &zeroize.CompilerEvidence{OptLevels: []string{"O0", level}, O0: "the wipe is in the MIR"}
	if left := remnant(m, code, w.Site, 2); left != nil {
		f.Severity, f.Detail = zeroize.Low, fmt.Sprintf("`%s` is wiped by %s, which this build keeps only by luck.", w.name, wiper(w.How))
		*f.CompilerEvidence.State(level) = "the wipe is kept"
		f.note(zeroize.FromIR, "At %s the wipe is still there, but nothing obliges the compiler to keep it.", level)
		f.IRAfter = irExcerpt(m, level, left)
		return
	}
	f.Detail = fmt.Sprintf("The wipe of `%s` by %s is gone at %s.", w.name, wiper(w.How), level)
	*f.CompilerEvidence.State(level), f.CompilerEvidence.GoneAt = "the wipe is gone", level
	f.note(zeroize.FromIR, "At %s no store and no call is left of line %d%s.", level, w.Site.Line, w.context())
	f.IRAfter = irExcerpt(m, level, ending(code))
	if w.secret.Sure {
		f.Confidence = zeroize.Confirmed
	}
}

func (w plainWipe) context() string {
	if w.field == nil {
		return ""
	}
	return ", in a function that drops a `Box<" + w.field.Def.Name() + ">`"
}

// remnant returns an instruction that is left of a wipe, in a function or in the drops that it calls, or nil.
func remnant(m *llvm.Module, code *llvm.Function, wipe mir.Span, depth int) *llvm.Instr {
	isAtWipe := func(at llvm.Location) bool {
		return sameFile(at.File, wipe.File) && at.Line >= wipe.Line && at.Line <= wipe.EndLine
	}
	for in := range code.Instrs() {
		if overwrites(in) && slices.ContainsFunc(m.Locations(in), isAtWipe) {
			return in
		}
		if callee := m.Function(in.Calls()); depth > 0 && callee != nil && strings.Contains(callee.Name, "drop") {
			if left := remnant(m, callee, wipe, depth-1); left != nil {
				return left
			}
		}
	}
	return nil
}

func overwrites(in *llvm.Instr) bool {
	name := in.Calls()
	switch {
	case in.Op == "store":
		return !strings.HasPrefix(in.Arg(0).Text, "%")
	case in.Op != "call" || strings.Contains(name, "dealloc") || strings.Contains(name, "panic") || strings.Contains(name, "_fail"):
		return false
	}
	return !strings.HasPrefix(name, "llvm.") || strings.HasPrefix(name, "llvm.memset")
}

// ending returns the free before a function's first return, or else that return.
func ending(code *llvm.Function) (last *llvm.Instr) {
	for in := range code.Instrs() {
		if last == nil || !strings.Contains(last.Calls(), "dealloc") {
			last = in
		}
		if in.Op == "ret" {
			break
		}
	}
	return last
}

// clutter matches what hides an instruction's meaning, such as noundef, align 1, #3 and !dbg !21.
var clutter = regexp.MustCompile(`(?:, ![\w.]+ !\d+| #\d+)+$| (?:noundef|nonnull|noalias|readonly|align \d+|\w+\([\w :,]+\))`)

func irExcerpt(m *llvm.Module, level string, marked *llvm.Instr) *zeroize.Excerpt {
	const before, after = 8, 3
	near := slices.Collect(marked.Block.Function.Instrs())
	position := slices.Index(near, marked)
	e := &zeroize.Excerpt{Level: level, Mark: min(position, before) + 1}
	var lines []string
	for _, in := range near[max(position-before, 0):min(position+after+1, len(near))] {
		line := readable(clutter.ReplaceAllString(strings.TrimSpace(m.Lines[in.Line]), ""))
		if at := m.Locations(in); len(at) > 0 && at[len(at)-1].Line > 0 {
			line += fmt.Sprintf("  ; line %d", at[len(at)-1].Line)
		}
		lines = append(lines, line)
	}
	e.Text = strings.Join(lines, "\n")
	return e
}
