package harness

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// What the body of the audited function says about the arguments that it expects.

// constants returns the numbers that the function compares with, and then their neighbours.
func (a *arguments) constants() []int64 {
	var exact, near []int64
	for in := range a.object.function.Instrs() {
		for _, arg := range in.Args {
			if n, ok := arg.Int(); ok && (in.Op == "icmp" || in.Op == "switch") && n >= -1 && n < 1<<20 {
				exact = union(exact, []int64{n})
				near = union(near, []int64{n + 1, max(n-1, 0)})
			}
		}
	}
	all := union(exact, near)
	return all[:min(len(all), 24)]
}

func (a *arguments) comparedWithNull(param llvm.Value) bool {
	f := a.object.function
	for in := range f.Instrs() {
		if in.Op == "icmp" && in.Arg(1).Text == "null" && isValueOf(f, in.Arg(0), param) {
			return true
		}
	}
	return false
}

// isValueOf reports whether an operand is loaded from the variable of a parameter, with or without a cast.
func isValueOf(f *llvm.Function, operand, param llvm.Value) bool {
	load := f.Def(startOf(f, operand.Text))
	if load == nil || load.Op != "load" {
		return false
	}
	return slices.ContainsFunc(f.Blocks[0].Instrs, func(in *llvm.Instr) bool {
		return in.Op == "store" && in.Arg(0).Text == param.Text && in.Arg(1).Text == load.Arg(0).Text
	})
}

// meantType returns the type of a parameter or, for a void * that the function assigns to a pointer to a struct, that one's.
func meantType(f *llvm.Function, param llvm.Value, declared llvm.DebugType) llvm.DebugType {
	if declared.Kind() != llvm.Pointer || declared.Elem().Kind() != llvm.Void {
		return declared
	}
	for in := range f.Instrs() {
		if in.Op != "store" || !isValueOf(f, in.Arg(0), param) {
			continue
		}
		for _, local := range f.Locals {
			if local.Address == in.Arg(1).Text && local.Type.Elem().Kind() == llvm.Struct {
				return local.Type
			}
		}
	}
	return declared
}

// allocates reports whether the function tests a pointer, as it would after an allocation that may fail.
func (a *arguments) allocates() bool {
	for in := range a.object.function.Instrs() {
		if in.Op == "icmp" && in.Arg(1).Text == "null" {
			return true
		}
	}
	return false
}

// usesMember reports whether the function takes the last member of a path. clang names the address after the member.
func (a *arguments) usesMember(path string) bool {
	member := "%" + path[strings.LastIndex(path, ".")+1:]
	for in := range a.object.function.Instrs() {
		if in.Op == "getelementptr" && strings.TrimRight(in.Result, "0123456789") == strings.TrimRight(member, "0123456789") {
			return true
		}
	}
	return !strings.Contains(path, ".")
}
