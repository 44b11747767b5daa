package flow

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

//go:embed library.yaml
var tableText []byte

// table is library.yaml.
var table = func() (t struct {
	Formatters, Finders, Inert, Lookups, Fillers, Iterators []string
	Secrets, Readers                                        map[string]int
}) {
	if err := yaml.Unmarshal(tableText, &t); err != nil {
		panic(err)
	}
	return t
}()

// callResult returns the value of a call: a root of its own, unless the callee is known.
func (r *reader) callResult(in *llvm.Instr) *value {
	name, returnsPointer := r.body.Callee(in), llvm.IsPointer(in.Type)
	base := memory.LibcName(name)
	switch {
	case in.Callee.Text == "asm" || strings.HasPrefix(name, "llvm."):
		// An intrinsic such as a byte swap, or inline assembly on registers.
		return r.combine(in.Args, true)
	case returnsPointer && (memory.Copies(name) || base == "memset" || slices.Contains(table.Finders, base)):
		return r.valueOf(in.Arg(0))
	case returnsPointer && isStd(cxx.Parse(name)) && in.Arg(0).Pointer():
		return r.stdResult(in, cxx.Parse(name))
	}
	if _, made := r.rootOf[in.Result]; made {
		return r.values[in.Result]
	}
	if !returnsPointer {
		return &value{data: []datum{{place: r.numberRoot(in, name), kind: copied}}}
	}
	local := r.variableOf(in.Result)
	return pointerTo(r.root(in.Result, func() Root { return r.describe(local, true) }), contentType(local, true))
}

// maxResults is how many calls of one function get a root each. The rest share the last one: in an unrolled cipher every
// value would otherwise depend on hundreds of rotations.
const maxResults = 12

// numberRoot returns the root for the result of a call that gives a number.
func (r *reader) numberRoot(in *llvm.Instr, callee string) Place {
	roots := r.results[callee]
	if len(roots) == maxResults {
		r.rootOf[in.Result] = roots[maxResults-1].Root
		return roots[maxResults-1]
	}
	place := r.root(in.Result, func() Root { return Root{} })
	r.results[callee] = append(roots, place)
	return place
}

// call adds the edges of a function that is known, and keeps any other call for Link.
func (r *reader) call(in *llvm.Instr) {
	name := r.body.Callee(in)
	base := memory.LibcName(name)
	first := r.valueOf(in.Arg(0)).points
	r.addRead(in, base)
	switch {
	case in.Callee.Text == "asm":
		r.assembly(in)
	case memory.Copies(name):
		r.connect(in, r.valueOf(in.Arg(1)).points, first, Edge{Kind: assigned, Bytes: bounded(r.body.Length(in.Arg(2)).Constant())})
	case memory.Duplicates(name):
		r.connect(in, first, r.valueOf(llvm.Value{Text: in.Result}).points, Edge{Kind: copied})
	case slices.Contains(table.Formatters, base):
		r.fill(in, first, in.Args[min(1, len(in.Args)):])
	case isStd(cxx.Parse(name)):
		r.stdCall(in, cxx.Parse(name))
	case strings.HasPrefix(name, "llvm.") || r.Library.MovesNothing(name):
	case r.allocates(in, name):
	case slices.Contains(table.Inert, base) || slices.Contains(table.Finders, base):
	default:
		r.openCall(in, name)
	}
}

// fill copies what some arguments point to into the places.
func (r *reader) fill(in *llvm.Instr, to []Place, args []llvm.Value) {
	for _, arg := range args {
		if arg.Pointer() {
			r.connect(in, r.valueOf(arg).points, to, Edge{Kind: copied})
		}
	}
}

// assembly mixes all the operands of inline assembly into those in memory.
func (r *reader) assembly(in *llvm.Instr) {
	if in.Barrier {
		return
	}
	operands := r.combine(in.Args, true)
	from := slices.Clone(operands.points)
	for _, d := range operands.data {
		from = append(from, d.place)
	}
	r.connect(in, from, operands.points, Edge{Kind: mixed})
}

func (r *reader) openCall(in *llvm.Instr, callee string) {
	c := Call{Callee: callee, Name: memory.SourceName(r.module, callee), Line: r.line(in)}
	if r.module.Function(callee) == nil {
		c.Callee, c.Name = "", r.pointerName(in.Callee)
		if t := r.valueOf(in.Callee).content; t.Kind() == llvm.Func {
			c.Signature = signature(t.Signature())
		} else {
			c.Shape = shape(in.Args)
		}
	}
	for _, arg := range in.Args {
		c.Args = append(c.Args, r.argument(arg))
	}
	if in.Result != "" {
		c.Result = r.argument(llvm.Value{Type: in.Type, Text: in.Result})
	}
	if r.addCallSource(in, c) {
		// A generator's state must not tie together all the buffers that it fills.
		return
	}
	r.Calls = append(r.Calls, c)
}

func (r *reader) argument(operand llvm.Value) Argument {
	v := r.valueOf(operand)
	if operand.Pointer() {
		return Argument{Places: slices.Clone(v.points), Pointer: true, Hub: r.isHub(v.content)}
	}
	var arg Argument
	for _, d := range v.data {
		arg.Places = append(arg.Places, d.place)
		arg.Mixed = arg.Mixed || d.kind == mixed
	}
	return arg
}

// pointerName spells the pointer that a call goes through, as in ctx->f_rng, or gives "".
func (r *reader) pointerName(callee llvm.Value) string {
	for _, place := range r.valueOf(callee).points {
		root := r.Roots[place.Root]
		if root.Name == "" {
			// A table that another unit defines has no debug information here.
			root.Name = r.globalName(place.Root)
		}
		if name := members(r.unit.Members).spell(root, place.Path); name != "" {
			return name
		}
	}
	return ""
}

func (r *reader) globalName(root int32) string {
	for id, other := range r.rootOf {
		if name, isGlobal := strings.CutPrefix(id, "@"); isGlobal && other == root {
			return name
		}
	}
	return ""
}

// signature spells a function's type so that typedefs make no difference.
func signature(result llvm.DebugType, params []llvm.DebugType) string {
	var text strings.Builder
	for _, t := range append([]llvm.DebugType{result}, params...) {
		for depth := 0; t.Kind() == llvm.Pointer && depth < maxNesting; depth++ {
			t = t.Elem()
			text.WriteByte('*')
			if t.Const() {
				text.WriteByte('c')
			}
		}
		if t.Kind() == llvm.Struct || t.Kind() == llvm.Union {
			text.WriteString(strings.Join(t.Bare().Names(), ""))
		} else {
			text.WriteString(strconv.FormatInt(t.Size(), 10))
		}
		text.WriteByte(',')
	}
	return text.String()
}

func shape(values []llvm.Value) string {
	var text strings.Builder
	for _, v := range values {
		if v.Pointer() {
			text.WriteByte('p')
		} else {
			text.WriteByte('n')
		}
	}
	return text.String()
}

// allocates reports whether a call returns a new block, which has nothing to do with others from the same pool.
func (r *reader) allocates(in *llvm.Instr, name string) bool {
	byName := strings.HasSuffix(name, "alloc") && !strings.HasSuffix(name, "realloc") && llvm.IsPointer(in.Type)
	return byName || memory.Named(r.Config.AllocFuncs, name) || r.body.AllocatesByCallback(in)
}
