package flow

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// Extractor reads the flow out of a unit's IR.
type Extractor struct {
	Config  configs.Analysis
	Names   *names.Judge
	Library *memory.Library
	// Audited reports whether a file is the project's own. Only there do names make sources.
	Audited func(file string) bool
	// Marked reports whether a declaration is marked as sensitive.
	Marked func(*llvm.Local) bool
}

// unitReader holds what the functions of a unit share.
type unitReader struct {
	Extractor
	module *llvm.Module
	unit   Unit
	steps  map[memberKey]Step
	// pointers counts those in each struct.
	pointers map[llvm.DebugType]int
}

// reader builds one Function.
type reader struct {
	*unitReader
	*Function
	body   *memory.Body
	source llvm.Subprogram
	// locals are by their addresses.
	locals map[string]*llvm.Local
	// values has what is known of each IR value and, under its address, of each variable.
	values    map[string]*value
	variables map[string]bool
	// rootOf has the root that was made for an IR value.
	rootOf map[string]int32
	// results has, for each callee, the roots of the numbers that it returns.
	results map[string][]Place
	// edgeAt has the position of each edge, less its line and size.
	edgeAt map[Edge]int
}

// Extract reads every function that the unoptimised IR defines, but for those of the C++ library.
func (e Extractor) Extract(m *llvm.Module) Unit {
	u := &unitReader{Extractor: e, module: m, steps: map[memberKey]Step{}, pointers: map[llvm.DebugType]int{}}
	for _, f := range m.Functions {
		if source, ok := f.Subprogram(); ok && f.Defined() && !isStd(cxx.Parse(f.Name)) {
			u.unit.Functions = append(u.unit.Functions, u.read(f, source))
		}
	}
	u.unit.AddressTaken = addressTaken(m)
	return u.unit
}

func (u *unitReader) read(f *llvm.Function, source llvm.Subprogram) *Function {
	r := &reader{
		unitReader: u, body: memory.Scan(u.module, f, u.Library), source: source, results: map[string][]Place{},
		locals: map[string]*llvm.Local{}, values: map[string]*value{}, rootOf: map[string]int32{}, edgeAt: map[Edge]int{},
		Function: &Function{
			Symbol: f.Name, Name: source.Name, File: source.File, Private: f.Linkage == "internal" || f.Linkage == "private",
			Test: u.Names.IsTest(source.Name), Verifies: names.Has(source.Name, u.Config.VerifyWords),
			Encodes: names.Has(source.Name, u.Config.EncodeWords), Shape: shape(f.Params),
			Signature: signature(source.Result, source.Params), Roots: make([]Root, firstParam), Params: len(f.Params),
		},
	}
	for _, local := range f.Locals {
		r.locals[local.Address] = local
	}
	r.findVariables()
	r.addParams()
	r.evaluate()
	for in := range f.Instrs() {
		r.transfer(in)
	}
	r.addObjects()
	if u.Audited(source.File) && !r.Test {
		r.addSources()
	} else {
		r.Sources = nil
	}
	return r.Function
}

// root returns the root that stands for an IR value, and makes it if there is none yet.
func (r *reader) root(id string, describe func() Root) Place {
	if _, ok := r.rootOf[id]; !ok {
		r.rootOf[id] = int32(len(r.Roots))
		r.Roots = append(r.Roots, describe())
	}
	return Place{Root: r.rootOf[id]}
}

func (r *reader) addParams() {
	for _, param := range r.body.Function.Params {
		local, inMemory := r.locals[param.Text], true
		if local == nil {
			local, inMemory = r.variableOf(param.Text), false
		}
		place := r.root(param.Text, func() Root {
			root := r.describe(local, param.Pointer() && !inMemory)
			switch {
			case local == nil:
			case r.Names.Of(local.Name).Input:
				root.Role = inert
			case root.Role == inert && !param.Pointer() && !r.isLength(local.Name):
				root.Role = neutral
			}
			return root
		})
		if param.Pointer() {
			r.values[param.Text] = pointerTo(place, contentType(local, !inMemory))
		} else {
			r.values[param.Text] = &value{data: []datum{{place: place, kind: copied}}}
		}
		isConst := local != nil && param.Pointer() && local.Type.Elem().Const()
		r.Roots[place.Root].ReadOnly = isConst && !inMemory
	}
}

// variableOf returns the variable of the source that a value is stored in, or nil.
func (r *reader) variableOf(id string) *llvm.Local {
	for in := range r.body.Function.Instrs() {
		if in.IsCast() && in.Arg(0).Text == id {
			id = in.Result
		}
		if in.Op == "store" && in.Arg(0).Text == id {
			return r.locals[in.Arg(1).Text]
		}
	}
	return nil
}

// describe makes the root of a variable, or of what it points to.
func (r *reader) describe(local *llvm.Local, pointee bool) Root {
	if local == nil {
		return Root{}
	}
	root := Root{Name: local.Name, Pointee: pointee, Role: r.role(local.Name), Hub: r.isHub(contentType(local, pointee))}
	if t := contentType(local, pointee); t.Kind() == llvm.Struct && root.Role != output {
		if slices.ContainsFunc(t.Names(), func(name string) bool { return r.Names.Of(name).Public }) {
			root.Role = output
		}
	}
	return root
}

func contentType(local *llvm.Local, pointee bool) llvm.DebugType {
	switch {
	case local == nil:
		return llvm.DebugType{}
	case pointee:
		return local.Type.Elem()
	}
	return local.Type
}

// role judges a name. That of a salt or an IV counts only for parameters and members, so callers see to it.
func (u *unitReader) role(name string) Role {
	meaning := u.Names.Of(name)
	switch {
	case meaning.Sensitive():
		return sensitive
	case meaning.Attribute:
		return inert
	case meaning.Public || meaning.Output:
		return output
	}
	return neutral
}

// transfer adds the edges of one instruction.
func (r *reader) transfer(in *llvm.Instr) {
	switch {
	case in.Op == "store" && !r.variables[in.Arg(1).Text]:
		r.assign(in, r.valueOf(in.Arg(1)).points, in.Arg(0))
	case in.Op == "ret" && len(in.Args) > 0 && in.Arg(0).Pointer():
		r.link(in, []Place{{Root: result}}, r.valueOf(in.Arg(0)).points)
	case in.Op == "ret" && len(in.Args) > 0:
		r.assign(in, []Place{{Root: result}}, in.Arg(0))
	case in.Op == "call":
		r.call(in)
	}
}

// assign stores a value in each of the places.
func (r *reader) assign(in *llvm.Instr, places []Place, stored llvm.Value) {
	v := r.valueOf(stored)
	for _, to := range places {
		if stored.Pointer() {
			r.link(in, []Place{to.then(deref)}, v.points)
			continue
		}
		for _, d := range v.data {
			r.addEdge(in, Edge{From: d.place, To: to, Kind: d.kind, Bytes: d.bytes})
		}
	}
}

// link makes two names for the same memory pass a secret to each other.
func (r *reader) link(in *llvm.Instr, these, those []Place) {
	r.connect(in, these, those, Edge{Kind: aliased})
	r.connect(in, those, these, Edge{Kind: aliased})
}

// connect adds an edge like this one from each place to each other.
func (r *reader) connect(in *llvm.Instr, from, to []Place, like Edge) {
	for _, source := range from {
		for _, target := range to {
			like.From, like.To = source, target
			r.addEdge(in, like)
		}
	}
}

// addEdge keeps the first of edges that are alike, and adds up the bytes that they copy.
func (r *reader) addEdge(in *llvm.Instr, e Edge) {
	if e.From == e.To && e.Kind != mixed {
		return
	}
	key := Edge{From: e.From, To: e.To, Kind: e.Kind}
	if i, ok := r.edgeAt[key]; ok {
		if r.Edges[i].Bytes != 0 {
			r.Edges[i].Bytes = min(r.Edges[i].Bytes+e.Bytes, maxBytes)
		}
		if e.Bytes == 0 {
			r.Edges[i].Bytes = 0
		}
		return
	}
	e.Line = r.line(in)
	r.edgeAt[key] = len(r.Edges)
	r.Edges = append(r.Edges, e)
}

// maxBytes keeps a sum of two sizes from overflowing.
const maxBytes = 1 << 29

func bounded(bytes int64) int32 { return int32(min(bytes, maxBytes)) }

// line is that of an instruction in this function's text, even if it comes from a function that is always inlined.
func (r *reader) line(in *llvm.Instr) int32 {
	if at := r.module.Locations(in); len(at) > 0 && at[len(at)-1].Line > 0 {
		return int32(at[len(at)-1].Line)
	}
	return int32(r.source.Line)
}

// symbol matches the @open and the @"a b" in the initial value of a global.
var symbol = regexp.MustCompile(`@(?:"[^"]*"|[\w.$]+)`)

func addressTaken(m *llvm.Module) []string {
	taken := map[string]bool{}
	for _, initial := range m.Globals {
		for _, name := range symbol.FindAllString(initial, -1) {
			taken[strings.Trim(name, `@"`)] = true
		}
	}
	for _, f := range m.Functions {
		for in := range f.Instrs() {
			for _, arg := range in.Args {
				if arg.Pointer() {
					taken[arg.Global()] = true
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(taken)), func(name string) bool { return m.Function(name) == nil })
}
