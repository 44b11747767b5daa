package rules

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// callWithLength matches the source of a call that gives a pointer and a length, and captures its name and length:
//
//	PROJ_WIPE(ctx->key, sizeof(ctx->key));
var callWithLength = regexp.MustCompile(`^(\w+)\s*\([^,;]+,\s*([^,;]+)\)\s*;`)

// wipingMacro returns the macro behind which the unit makes most of its durable wipes, or "". Such a macro picks the
// right function for each platform, so a fix has to use it.
func (c *checker) wipingMacro() string {
	uses := map[string]int{}
	for _, f := range c.Module.Functions {
		for at, calls := range c.callsByPlace(f) {
			// A macro that makes further calls, to free the block perhaps, is more than a wipe.
			if len(calls) == 1 && c.isDurableWipe(calls[0]) {
				uses[c.spelling(calls[0], at)]++
			}
		}
	}
	delete(uses, "")
	best := ""
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		if uses[name] > uses[best] {
			best = name
		}
	}
	if c.Module.Function(best) != nil {
		return ""
	}
	return best
}

func (c *checker) callsByPlace(f *llvm.Function) map[llvm.Location][]*llvm.Instr {
	calls := map[llvm.Location][]*llvm.Instr{}
	for in := range f.Instrs() {
		if in.Op == "call" {
			at := c.Module.Location(in)
			calls[at] = append(calls[at], in)
		}
	}
	return calls
}

func (c *checker) isDurableWipe(call *llvm.Instr) bool {
	return call.Calls() == c.Wiper || slices.Contains(c.Library.Wipers, call.Calls())
}

// spelling returns the function or macro that a wipe is written with, or "" if that takes no pointer and length in bytes.
func (c *checker) spelling(call *llvm.Instr, at llvm.Location) string {
	text := c.Text(at.File, at.Line)
	m := callWithLength.FindStringSubmatch(text[max(min(at.Column-1, len(text)), 0):])
	if m == nil || !passesLengthOn(call, strings.TrimSpace(m[2])) {
		return ""
	}
	return m[1]
}

// passesLengthOn reports whether a macro gives the wipe its length as written, and so counts bytes and not words.
func passesLengthOn(call *llvm.Instr, written string) bool {
	length := call.Arg(len(call.Args) - 1)
	if bytes, constant := length.Int(); constant {
		return strings.HasPrefix(written, "sizeof") || written == strconv.FormatInt(bytes, 10)
	}
	def := call.Block.Function.Def(length.Text)
	for def != nil && def.IsCast() {
		def = call.Block.Function.Def(def.Arg(0).Text)
	}
	return def != nil && def.Op != "mul" && def.Op != "shl"
}
