package flow

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// The C++ library is known by its names, and not by its bodies. A container's elements stand for the container itself.

func isStd(f cxx.Name) bool { return f.InStd() || len(f.Scope) > 0 && f.Scope[0] == "__gnu_cxx" }

// stdResult takes the pointer that a function returns to lead into its first argument, as that of key.data() does.
func (r *reader) stdResult(in *llvm.Instr, f cxx.Name) *value {
	first := r.valueOf(in.Arg(0))
	v := &value{points: slices.Clone(first.points)}
	isIterator := slices.ContainsFunc(f.Scope, func(class string) bool { return slices.Contains(table.Iterators, class) })
	if isIterator && f.Base != "operator++" && f.Base != "operator--" {
		for i, place := range v.points {
			v.points[i] = place.then(deref)
		}
	}
	return v
}

func (r *reader) stdCall(in *llvm.Instr, f cxx.Name) {
	if len(in.Args) < 2 {
		return
	}
	first, last := in.Args[0], in.Args[len(in.Args)-1]
	switch {
	case f.IsStdFunction("copy", "copy_n", "copy_backward", "reverse_copy", "move") && last.Pointer():
		r.fill(in, r.valueOf(last).points, in.Args[:1])
	case f.StdClass() != "" && (f.Kind == cxx.Constructor || slices.Contains(table.Fillers, f.Base)),
		strings.Contains(first.Attrs, "sret("):
		r.fill(in, r.valueOf(first).points, in.Args[1:])
	}
}
