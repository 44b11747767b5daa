package memory

import (
	"cmp"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// cell is a place that holds a pointer.
type cell struct {
	region *Region
	offset int64
}

// Resolver follows the pointers of one function back to regions.
type Resolver struct {
	Module   *llvm.Module
	Function *llvm.Function
	// Regions are in the order in which they were met.
	Regions []*Region

	refs     map[string]Ref
	locals   map[string]*llvm.Local
	pointees map[cell]Ref
	// stores lists the stores into each slot, and escapes the slots whose address is handed on.
	stores  map[string][]*llvm.Instr
	escapes map[string]bool
	// storedAt is the address to which a call's result is stored.
	storedAt map[string]llvm.Value
	depth    int
}

// maxChain bounds how far one pointer is followed.
const maxChain = 500

// pending stands for a pointer that is being resolved, so that p = p + 1 is seen to add nothing new.
var pending = &Region{}

// NewResolver prepares to resolve the pointers of a defined function, at any optimisation level.
func NewResolver(m *llvm.Module, f *llvm.Function) *Resolver {
	r := &Resolver{
		Module: m, Function: f, refs: map[string]Ref{}, locals: map[string]*llvm.Local{}, pointees: map[cell]Ref{},
		stores: map[string][]*llvm.Instr{}, escapes: map[string]bool{}, storedAt: map[string]llvm.Value{},
	}
	for _, local := range f.Locals {
		r.locals[local.Address] = local
	}
	for in := range f.Instrs() {
		switch {
		case in.Op == "store" && f.Def(in.Arg(0).Text) != nil && f.Def(in.Arg(0).Text).Barrier:
			// A barrier puts back the value that it was given.
		case in.Op == "store":
			if slot := r.slot(in.Arg(1).Text); slot != "" {
				r.stores[slot] = append(r.stores[slot], in)
			}
			if in.Arg(0).Pointer() {
				r.storedAt[r.uncast(in.Arg(0).Text)] = in.Arg(1)
				r.escapes[r.slot(in.Arg(0).Text)] = true
			}
		case in.Op == "call" && !isMarker(in.Calls()):
			for _, arg := range in.Args {
				r.escapes[r.slot(arg.Text)] = true
			}
		}
	}
	for i, param := range f.Params {
		if !param.Pointer() {
			continue
		}
		region := r.add(&Region{Param: i + 1, Inherited: true})
		if local := r.locals[param.Text]; local != nil {
			region.declare(local)
			region.Address = param.Text
			// A result that is built in the caller's memory does not die here.
			region.Stack = local.Arg > 0
		}
		r.refs[param.Text] = start(region)
	}
	return r
}

// declare makes the region that of a variable of the source.
func (r *Region) declare(local *llvm.Local) {
	r.Local = local
	r.Name, r.Type = local.Name, local.Type
}

func (r *Resolver) add(region *Region) *Region {
	r.Regions = append(r.Regions, region)
	return region
}

// uncast looks through conversions.
func (r *Resolver) uncast(value string) string {
	for range maxChain {
		in := r.Function.Def(value)
		if in == nil || !in.IsCast() {
			break
		}
		value = in.Arg(0).Text
	}
	return value
}

// slot returns the alloca that an address lies in, if no load leads to it, or "".
func (r *Resolver) slot(value string) string {
	for range maxChain {
		in := r.Function.Def(value)
		switch {
		case in == nil:
			return ""
		case in.Op == "alloca":
			return value
		case in.Op == "bitcast" || in.Op == "getelementptr":
			value = in.Arg(0).Text
		default:
			return ""
		}
	}
	return ""
}

// Resolve returns where a pointer points.
func (r *Resolver) Resolve(v llvm.Value) Ref {
	if ref, ok := r.refs[v.Text]; ok || r.depth > maxChain {
		return ref
	}
	r.depth++
	ref := r.follow(v)
	r.depth--
	if ref.Region != pending {
		r.refs[v.Text] = ref
	}
	return ref
}

func (r *Resolver) follow(v llvm.Value) Ref {
	in := cmp.Or(r.Function.Def(v.Text), v.Expression())
	switch {
	case in == nil:
		return r.global(v)
	case in.Op == "alloca":
		region := r.add(&Region{Stack: true, Address: v.Text})
		if local := r.locals[v.Text]; local != nil {
			region.declare(local)
		}
		return start(region)
	case in.IsCast():
		return r.Resolve(in.Arg(0))
	case in.Op == "getelementptr":
		return r.element(in)
	case in.Op == "load" && llvm.IsPointer(in.Type):
		return r.pointee(r.Resolve(in.Arg(0)))
	case in.Op == "phi" || in.Op == "select":
		r.refs[v.Text] = start(pending)
		ref, sources := r.join(slices.DeleteFunc(slices.Clone(in.Args), func(arg llvm.Value) bool { return !arg.Pointer() }))
		if len(sources) > 1 {
			ref = start(r.add(&Region{holds: sources}))
		}
		return ref
	case in.Op == "call":
		return r.result(in)
	}
	return Ref{}
}

func (r *Resolver) global(v llvm.Value) Ref {
	name := v.Global()
	if _, ok := r.Module.Globals[name]; !ok {
		return Ref{}
	}
	if _, ok := r.refs["@"+name]; !ok {
		r.refs["@"+name] = start(r.add(&Region{Name: name, Global: true}))
	}
	return r.refs["@"+name]
}

// element follows a getelementptr to the member or array element that it names.
func (r *Resolver) element(gep *llvm.Instr) Ref {
	ref, typ := r.Resolve(gep.Arg(0)), gep.Type
	if ref.Inside || len(gep.Args) == 0 {
		return ref
	}
	for i, index := range gep.Args[1:] {
		n, constant := index.Int()
		isStruct := i > 0 && !strings.HasPrefix(typ, "[")
		offset := n * r.Module.SizeOf(typ)
		if i > 0 {
			typ, offset = r.Module.Step(typ, n)
		}
		ref.Offset += offset
		size := r.Module.SizeOf(typ)
		switch {
		case !constant:
			ref.indices++
			if ref.Exact {
				ref.index, ref.stride = index.Text, size
				ref.Exact = false
			}
		case isStruct && ref.Exact && size > 0:
			ref.Field = Span{ref.Offset, ref.Offset + size}
		}
	}
	return ref
}

// join returns the distinct regions that the values point into and, if there is just one, the place in it.
func (r *Resolver) join(values []llvm.Value) (joined Ref, sources []*Region) {
	moved := false
	for _, v := range values {
		ref := r.Resolve(v)
		switch {
		case v.Zero():
		case ref.Region == pending:
			moved = true
		case !slices.Contains(sources, ref.Region):
			joined, sources = ref, append(sources, ref.Region)
		case ref.Offset != joined.Offset || !ref.Exact:
			joined.Offset, joined.Field = min(ref.Offset, joined.Offset), Whole
			moved = true
		}
	}
	joined.Exact = joined.Exact && !moved
	return joined, sources
}

// isVariable reports whether a place is a pointer variable or a temporary, all of whose stores are in this function.
func (r *Resolver) isVariable(at Ref) bool {
	region := at.Region
	return region != nil && region.Stack && at.Exact && at.Offset == 0 && region.Param == 0 &&
		r.Module.SizeOf(r.Function.Def(region.Address).Type) == r.Module.PointerSize
}

// pointee returns where the pointer that is stored at a place points.
func (r *Resolver) pointee(at Ref) Ref {
	if at.Region == nil || at.Region == pending {
		return Ref{}
	}
	key := cell{at.Region, at.Offset}
	if ref, ok := r.pointees[key]; ok {
		return ref
	}
	var ref Ref
	if r.isVariable(at) {
		r.pointees[key] = start(pending)
		ref = r.variable(at.Region)
	} else {
		ref = start(r.add(r.member(at)))
	}
	r.pointees[key] = ref
	return ref
}

// declared returns the name and the type that the source gives a region.
func (r *Resolver) declared(region *Region) (string, llvm.DebugType) {
	if !region.Global {
		return region.Name, region.Type
	}
	if variable := r.Module.Variable(region.Name); variable != nil {
		return variable.Name, variable.Type
	}
	return region.Name, region.Type
}

// member makes the region that a pointer in a struct, an array or a global points to.
func (r *Resolver) member(at Ref) *Region {
	owner := at.Region
	region := &Region{Local: owner.Local, Inherited: owner.Inherited || owner.Local == nil, holds: []*Region{owner}}
	name, ownerType := r.declared(owner)
	path, typ := MemberAt(ownerType, at.Offset)
	switch {
	case name == "" || !at.Exact:
	case path != "" && (owner.Stack || owner.Global):
		region.Name = name + "." + path
	case path != "":
		region.Name = name + "->" + path
	case owner.Local == nil:
		region.Name = name
	case ownerType.Kind() == llvm.Pointer:
		region.Name = "*" + name
	}
	if typ.Kind() == llvm.Pointer {
		region.Type = typ.Elem()
	}
	return region
}

// variable returns where a pointer variable points: to what it was given, if that is always the same region.
func (r *Resolver) variable(slot *Region) Ref {
	var values []llvm.Value
	for _, store := range r.stores[slot.Address] {
		values = append(values, store.Arg(0))
	}
	ref, sources := r.join(values)
	// An iterator's address goes only to its own operators, which move it.
	typ := r.Function.Def(slot.Address).Type
	iterator := strings.Contains(typ, "__normal_iterator") || strings.Contains(typ, "__wrap_iter")
	oneTarget := len(sources) == 1 && ref.Region != nil
	if !oneTarget || r.escapes[slot.Address] && ref.Region.Param == 0 && !iterator {
		region := &Region{holds: slices.DeleteFunc(sources, func(source *Region) bool { return source == nil })}
		region.assignments = r.stores[slot.Address]
		for _, source := range region.holds {
			region.Origins = append(region.Origins, source.Origins...)
		}
		ref = start(r.add(region))
	}
	if slot.Local != nil && ref.Offset == 0 && ref.Field == Whole {
		r.nameAfter(slot.Local, ref.Region)
	}
	return ref
}

// nameAfter gives a region the name and type of a variable that points to its start.
func (r *Resolver) nameAfter(local *llvm.Local, region *Region) {
	// What alloca() returns has no name but that of its pointer.
	dynamic := region.Stack && region.Local == nil && len(r.Function.Def(region.Address).Args) > 0
	if region.Stack && !dynamic {
		return
	}
	if region.Name == "" {
		region.Name, region.Local = local.Name, local
	} else {
		region.Aliases = append(region.Aliases, local)
	}
	if local.Type.Kind() == llvm.Pointer && region.Type.Kind() == llvm.Void {
		region.Type = local.Type.Elem()
	}
}

// result returns where the result of a call points.
func (r *Resolver) result(call *llvm.Instr) Ref {
	callee := cxx.Parse(call.Calls())
	switch {
	case isIdentity(callee, call):
		return r.Resolve(call.Arg(0))
	case isDereference(callee):
		return r.pointee(r.Resolve(call.Arg(0)))
	case isAccessor(callee):
		return elementOf(r.Resolve(call.Arg(0)), callee)
	}
	// A result that is stored in a member, as in ctx->key = malloc(32), is what that member points to.
	if address, ok := r.storedAt[call.Result]; ok {
		r.refs[call.Result] = Ref{}
		if at := r.Resolve(address); at.Region != nil && at.Region != pending && !r.isVariable(at) {
			ref := r.pointee(at)
			ref.Region.Origins = append(ref.Region.Origins, call)
			return ref
		}
	}
	return start(r.add(&Region{Origins: []*llvm.Instr{call}}))
}

// isMarker reports whether a callee is an intrinsic that touches no memory, such as llvm.lifetime.start.
func isMarker(name string) bool {
	return strings.HasPrefix(name, "llvm.") && !strings.HasPrefix(name, "llvm.mem")
}
