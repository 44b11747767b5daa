package flow

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// value is what is known of an IR value. Scalar variables are values too, so that edges lead straight from memory to memory.
type value struct {
	// points are the places that it may point to, and content their type where that is known.
	points  []Place
	content llvm.DebugType
	// data is what a number is computed from. For a pointer into a global table it is what the index is computed from.
	data []datum
}

type datum struct {
	place Place
	kind  Kind
	// bytes is the size of a load from a fixed position in a local, or 0.
	bytes int32
}

// maxTargets bounds the places of one pointer, which a walk over a tree would multiply.
const maxTargets = 16

func pointerTo(place Place, content llvm.DebugType) *value {
	return &value{points: []Place{place}, content: content}
}

// join takes in another value, and reports whether that added anything.
func (v *value) join(other *value) (grew bool) {
	for _, place := range other.points {
		if len(v.points) < maxTargets && !slices.Contains(v.points, place) {
			v.points, grew = append(v.points, place), true
		}
	}
	for _, d := range other.data {
		i := slices.IndexFunc(v.data, func(own datum) bool { return own.place == d.place })
		switch {
		case i < 0:
			v.data, grew = append(v.data, d), true
		case d.kind > v.data[i].kind:
			v.data[i], grew = d, true
		}
	}
	if v.content.Kind() == llvm.Void {
		v.content = other.content
	}
	return grew
}

func (v *value) mix() *value {
	for i := range v.data {
		v.data[i].kind = mixed
	}
	return v
}

// findVariables picks the slots that hold one number or pointer, and are only ever loaded and stored.
func (r *reader) findVariables() {
	r.variables = map[string]bool{}
	for in := range r.body.Function.Instrs() {
		if in.Op == "alloca" && len(in.Args) == 0 && !isAggregate(in.Type) {
			local := r.locals[in.Result]
			// A marked number is a source, and so needs a place.
			r.variables[in.Result] = local == nil || llvm.IsPointer(in.Type) || !r.Marked(local)
		}
		for i, arg := range in.Args {
			isAddress := in.Op == "load" || in.Op == "store" && i == 1
			if !isAddress {
				delete(r.variables, arg.Text)
			}
		}
	}
}

func isAggregate(typ string) bool { return !llvm.IsPointer(typ) && strings.ContainsAny(typ[:1], "%[{") }

// evaluate goes over the function until no value grows.
func (r *reader) evaluate() {
	for grew := true; grew; {
		grew = false
		for in := range r.body.Function.Instrs() {
			switch {
			case in.Op == "store" && r.variables[in.Arg(1).Text]:
				changed := r.setVariable(in.Arg(1).Text, in.Arg(0))
				grew = grew || changed
			case in.Result != "" && !r.variables[in.Result]:
				changed := r.entry(in.Result).join(r.compute(in))
				// Values come before their uses, but for those of a phi.
				grew = grew || changed && in.Op == "phi"
			}
		}
	}
}

func (r *reader) entry(id string) *value {
	if r.values[id] == nil {
		r.values[id] = &value{}
	}
	return r.values[id]
}

func (r *reader) setVariable(address string, stored llvm.Value) (grew bool) {
	local, variable := r.locals[address], r.entry(address)
	if local != nil && local.Type.Kind() == llvm.Pointer {
		variable.content = local.Type.Elem()
	} else if local != nil && r.isLength(local.Name) {
		return false
	}
	return variable.join(r.valueOf(stored))
}

// valueOf returns what is known of an operand. The caller must not change it.
func (r *reader) valueOf(operand llvm.Value) *value {
	if v := r.values[operand.Text]; v != nil {
		return v
	}
	if expression := operand.Expression(); expression != nil {
		return r.compute(expression)
	}
	name := operand.Global()
	definition, ok := r.module.Globals[name]
	if !ok {
		return &value{}
	}
	variable := r.module.Variable(name)
	place := r.root("@"+name, func() Root {
		root := r.describe(variable, false)
		root.ReadOnly = strings.Contains(definition, "constant ")
		return root
	})
	r.values[operand.Text] = pointerTo(place, contentType(variable, false))
	return r.values[operand.Text]
}

func (r *reader) compute(in *llvm.Instr) *value {
	switch in.Op {
	case "alloca":
		local := r.locals[in.Result]
		return pointerTo(r.root(in.Result, func() Root { return r.describe(local, false) }), contentType(local, false))
	case "load":
		return r.load(in)
	case "getelementptr":
		return r.element(in)
	case "call":
		return r.callResult(in)
	case "select":
		// The condition is a branch in all but name.
		return r.combine(in.Args[1:], false)
	case "phi", "or", "insertvalue", "insertelement", "shufflevector":
		return r.combine(in.Args, false)
	case "icmp", "fcmp":
		return &value{data: r.combine(in.Args, true).mix().data}
	}
	return r.combine(in.Args, true)
}

// combine joins operands. An operation that mixes is still a copy if only one of them carries data.
func (r *reader) combine(operands []llvm.Value, mixes bool) *value {
	joined, carriers := &value{}, 0
	for _, operand := range operands {
		v := r.valueOf(operand)
		joined.join(v)
		if len(v.data) > 0 {
			carriers++
		}
	}
	if mixes && carriers > 1 {
		joined.mix()
	}
	return joined
}

func (r *reader) load(in *llvm.Instr) *value {
	address := r.valueOf(in.Arg(0))
	if r.variables[in.Arg(0).Text] {
		return address
	}
	loaded := &value{}
	if llvm.IsPointer(in.Type) {
		for _, place := range address.points {
			loaded.points = append(loaded.points, place.then(deref))
		}
		loaded.content = element(address.content).Elem()
		return loaded
	}
	loaded.join(&value{data: address.data})
	loaded.mix()
	d := datum{kind: copied}
	if r.isFixed(in.Arg(0)) {
		d.bytes = bounded(r.module.SizeOf(in.Type))
	}
	for _, place := range address.points {
		d.place = place
		loaded.data = append(loaded.data, d)
	}
	return loaded
}

func (r *reader) isFixed(address llvm.Value) bool {
	at := r.body.Resolve(address)
	return at.Exact && at.Region != nil && at.Region.Stack
}

// element follows a getelementptr. Only the members of structs make steps.
func (r *reader) element(gep *llvm.Instr) *value {
	base := r.valueOf(gep.Arg(0))
	v := &value{points: slices.Clone(base.points), content: base.content, data: slices.Clone(base.data)}
	typ, isTable := gep.Type, r.isGlobal(gep.Arg(0))
	for i, index := range gep.Args[min(1, len(gep.Args)):] {
		n, _ := index.Int()
		if isTable {
			v.join(&value{data: r.valueOf(index).data})
		}
		if i == 0 {
			continue
		}
		if strings.HasPrefix(typ, "%") {
			r.enterMember(v, gep, typ, n)
		}
		typ, _ = r.module.Step(typ, n)
	}
	return v
}

func (r *reader) isGlobal(address llvm.Value) bool {
	region := r.body.Resolve(address).Region
	return region != nil && region.Global
}

// element returns the type of an array's innermost elements, and any other type as it is.
func element(t llvm.DebugType) llvm.DebugType {
	for depth := 0; t.Kind() == llvm.Array && depth < maxNesting; depth++ {
		t = t.Elem()
	}
	return t
}

// maxNesting bounds the search through types, which in broken IR may form a cycle.
const maxNesting = 8

// isLength reports whether a number is one that takes no secret. An index does: it may pick an entry in constant time.
func (r *reader) isLength(name string) bool { return r.role(name) == inert && names.IsLength(name) }
