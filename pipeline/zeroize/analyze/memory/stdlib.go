package memory

import (
	"slices"

	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

func isContainerMethod(f cxx.Name) bool { return slices.Contains(table.Containers, f.StdClass()) }

// isIdentity reports whether a call is one such as std::move(key), which returns its argument.
func isIdentity(f cxx.Name, in *llvm.Instr) bool {
	return len(in.Args) == 1 && f.IsStdFunction(table.Identities...)
}

// isAccessor reports whether a function returns a pointer or an iterator into its first argument, as key.data() does.
func isAccessor(f cxx.Name) bool {
	if !f.InStd() || !slices.Contains(table.FirstElement, f.Base) && !slices.Contains(table.OtherElement, f.Base) {
		return false
	}
	if f.StdClass() == "" {
		return f.IsStdFunction("begin", "end", "data")
	}
	return !f.Template && (f.Takes() || f.Takes(cxx.Size))
}

// isDereference reports whether a function is the operator * of an iterator that wraps a pointer, in libstdc++ or libc++.
func isDereference(f cxx.Name) bool {
	return f.Base == "operator*" && (slices.Equal(f.Scope, []string{"__gnu_cxx", "__normal_iterator"}) || f.StdClass() == "__wrap_iter")
}

// isSizeQuery reports whether a function says how much a container holds, or whether it is empty.
func isSizeQuery(f cxx.Name) bool {
	return f.StdClass() != "" && f.Takes() && slices.Contains([]string{"empty", "size", "length"}, f.Base)
}

// isFill reports whether a function is std::fill or one of its kin.
func isFill(f cxx.Name) bool {
	return f.IsStdFunction("fill", "fill_n") || f.StdClass() == "array" && f.Base == "fill"
}

// isInert reports whether a container's method leaves the elements alone, or is a constructor that puts nothing in.
func isInert(f cxx.Name) bool {
	named := f.Kind == cxx.Constructor || f.Kind == cxx.Destructor || slices.Contains(table.InertMethods, f.Base)
	// The reference is to an allocator.
	return named && !f.Template && (f.Takes() || f.Takes(cxx.Size) || f.Takes(cxx.Size, cxx.ConstRef))
}

// assigns reports whether a method is the constructor or the assignment that takes another container in this way.
func assigns(f cxx.Name, from cxx.Param) bool {
	return (f.Kind == cxx.Constructor || f.Base == "operator=") && !f.Template && f.Takes(from)
}

// elementOf returns where the result of an accessor points.
func elementOf(container Ref, accessor cxx.Name) Ref {
	inPlace := accessor.StdClass() == "array" || accessor.StdClass() == ""
	switch {
	case !inPlace:
		container.Inside = true
	case slices.Contains(table.OtherElement, accessor.Base):
		container.Exact = false
	}
	return container
}

// stdCall notes the accesses of a call into the C++ standard library, and reports whether it was one that is known.
func (b *Body) stdCall(in *llvm.Instr, f cxx.Name, first Ref) bool {
	switch {
	case isAccessor(f) || isIdentity(f, in):
	case isFill(f):
		b.stdFill(in, f, first)
	case f.IsStdFunction("copy", "copy_n"):
		b.copy(in, b.Resolve(lastArg(in)), first, Length{})
	case isContainerMethod(f):
		b.containerCall(in, f, first)
	default:
		return false
	}
	return true
}

func lastArg(in *llvm.Instr) llvm.Value { return in.Arg(len(in.Args) - 1) }

func (b *Body) stdFill(in *llvm.Instr, f cxx.Name, first Ref) {
	// The value is passed by reference, so it lies in a temporary.
	kind, values := Write, b.stores[b.slot(lastArg(in).Text)]
	if len(values) == 1 && values[0].Arg(0).Zero() {
		kind = Zero
	}
	var length Length
	if end := b.Resolve(in.Arg(1)); end.Region == first.Region && end.Exact && !end.Inside {
		length.Bytes = end.Offset - first.Offset
	}
	b.note(kind, in, first, length).Durable = len(f.Params) > 0 && f.Params[0] == cxx.VolatilePointer
}

func (b *Body) containerCall(in *llvm.Instr, method cxx.Name, this Ref) {
	switch {
	case isInert(method):
	case assigns(method, cxx.RvalueRef) || method.Base == "swap":
		b.note(Move, in, b.Resolve(lastArg(in)), Length{})
		b.note(Write, in, this, Length{})
	case assigns(method, cxx.ConstRef):
		b.copy(in, this, b.Resolve(lastArg(in)), Length{})
	case method.Const:
		b.note(Read, in, this, Length{})
	default:
		b.copy(in, this, b.Resolve(in.Arg(1)), Length{})
	}
}
