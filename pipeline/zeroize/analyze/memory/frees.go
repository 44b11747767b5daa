package memory

import (
	"cmp"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// ClearingFree returns the function that frees an opaque object as this one does, and wipes it too, or "".
func ClearingFree(free string) string { return table.OpaqueFrees[free] }

// heapCall notes the accesses of a call that frees or locks a block, and reports whether it was one.
func (b *Body) heapCall(in *llvm.Instr, name string, block Ref) bool {
	switch {
	case slices.Contains(table.ClearingFrees, name), ClearingFree(name) != "" && isSecure(block.Region):
		b.note(Zero, in, block, b.Length(in.Arg(1))).Durable = true
		b.note(Free, in, block, Length{})
	case Named(b.library.Frees, name), ClearingFree(name) != "":
		b.note(Free, in, block, Length{})
	case Named(b.library.Locks, name):
		b.note(Lock, in, block, Length{})
	default:
		return b.freeCallback(in)
	}
	return true
}

// isSecure reports whether an object comes from a constructor such as BN_secure_new, so that any free wipes it.
func isSecure(r *Region) bool {
	return r != nil && slices.ContainsFunc(r.Origins, func(call *llvm.Instr) bool { return strings.Contains(call.Calls(), "secure") })
}

// callback is the pointer through which a call goes, as in ctx->free(p).
type callback struct {
	name      string
	signature llvm.DebugType
	// owner is the struct that holds it, if one does.
	owner *Region
}

func (r *Resolver) callback(call *llvm.Instr) callback {
	load := r.Function.Def(r.uncast(call.Callee.Text))
	if load == nil || load.Op != "load" {
		return callback{}
	}
	at := r.Resolve(load.Arg(0))
	if at.Region == nil || !at.Exact {
		return callback{}
	}
	name, typ := r.declared(at.Region)
	if path, member := MemberAt(typ, at.Offset); path != "" {
		name, typ = path[strings.LastIndex(path, ".")+1:], member
	}
	return callback{name: strings.ToLower(name), signature: typ.Elem(), owner: at.Region}
}

func (c callback) named(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(c.name, word) })
}

// AllocatesByCallback reports whether a call takes a block from an allocator that the project's user supplies.
func (r *Resolver) AllocatesByCallback(call *llvm.Instr) bool {
	c := r.callback(call)
	result, _ := c.signature.Signature()
	return isVoidPointer(result) && c.named([]string{"alloc"}) && !c.named([]string{"realloc"})
}

// freeCallback notes the free in a call such as ctx->free(ctx->opaque, block), and reports whether the call is one.
func (b *Body) freeCallback(in *llvm.Instr) bool {
	c := b.callback(in)
	if !c.named(table.FreeWords) || c.named(table.ClearingWords) || b.library.SoundsLikeWipe(c.name) {
		return false
	}
	block := b.freedBlock(in, c)
	if block.Region != nil {
		b.note(Free, in, block, Length{})
	}
	return block.Region != nil
}

// freedBlock picks the block from a callback's void pointers. A member of the struct that holds the callback is more likely
// the allocator's own state, and that struct itself goes to a destructor, which may wipe it.
func (b *Body) freedBlock(in *llvm.Instr, c callback) Ref {
	var member, other Ref
	_, params := c.signature.Signature()
	for i, param := range params {
		ref := b.Resolve(in.Arg(i))
		switch {
		case !isVoidPointer(param) || ref.Region == nil || ref.Region.Stack || ref.Region == c.owner:
		case slices.Contains(ref.Region.holds, c.owner):
			member = ref
		default:
			other = ref
		}
	}
	return cmp.Or(other, member)
}

func isVoidPointer(t llvm.DebugType) bool {
	return t.Kind() == llvm.Pointer && t.Elem().Kind() == llvm.Void
}
