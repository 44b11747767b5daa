package memory

import (
	_ "embed"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

//go:embed library.yaml
var tableText []byte

// table is library.yaml.
var table = func() (t struct {
	Copiers, Duplicators, Readers, Identities, Containers, Inputs, Assertions []string

	FirstElement []string `yaml:"first_element"`
	OtherElement []string `yaml:"other_element"`
	InertMethods []string `yaml:"inert_methods"`

	ClearingFrees []string          `yaml:"clearing_frees"`
	OpaqueFrees   map[string]string `yaml:"opaque_frees"`
	FreeWords     []string          `yaml:"free_words"`
	ClearingWords []string          `yaml:"clearing_words"`
}) {
	if err := yaml.Unmarshal(tableText, &t); err != nil {
		panic(err)
	}
	return t
}()

// Library is what is known of functions without seeing their bodies.
type Library struct {
	Wipers, Frees, Locks []string
	// SoundsLikeWipe judges a function by its name.
	SoundsLikeWipe func(name string) bool
}

// Named reports whether a symbol is one of the functions, by its plain or its mangled name.
func Named(functions []string, symbol string) bool {
	if slices.Contains(functions, symbol) {
		return true
	}
	base := cxx.Parse(symbol).Base
	return base != "" && slices.ContainsFunc(functions, func(name string) bool { return base == name[strings.LastIndex(name, ":")+1:] })
}

// LibcName gives memset for the intrinsic llvm.memset.p0.i64, and for the checked variant __memset_chk.
func LibcName(name string) string {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "llvm."), ".")
	if base, ok := strings.CutSuffix(name, "_chk"); ok {
		return strings.TrimPrefix(base, "__")
	}
	return name
}

func isMemset(name string) bool { return LibcName(name) == "memset" }

// Copies reports whether a function copies its second argument to its first.
func Copies(name string) bool { return slices.Contains(table.Copiers, LibcName(name)) }

// Duplicates reports whether a function returns a copy of its first argument in a new block.
func Duplicates(name string) bool { return slices.Contains(table.Duplicators, LibcName(name)) }

// MovesNothing reports whether a function only reads, wipes, frees or locks.
func (l *Library) MovesNothing(name string) bool {
	frees := Named(l.Frees, name) || slices.Contains(table.ClearingFrees, name) || ClearingFree(name) != ""
	return frees || l.Wipes(name) || Named(l.Locks, name) || slices.Contains(table.Readers, LibcName(name))
}

// Wipes reports whether the function is one that overwrites its first argument with a constant.
func (l *Library) Wipes(name string) bool {
	return isMemset(name) || LibcName(name) == "bzero" || Named(l.Wipers, LibcName(name))
}

// libraryCall notes the accesses of a call whose callee needs no summary, and reports whether it was one.
func (b *Body) libraryCall(in *llvm.Instr, name string) bool {
	first, base := b.Resolve(in.Arg(0)), LibcName(name)
	switch {
	case Named(b.library.Wipers, base):
		b.note(Zero, in, first, b.lastLength(in)).Durable = true
	case base == "memset":
		b.memset(in, first)
	case base == "bzero":
		b.note(Zero, in, first, b.Length(in.Arg(1)))
	case Copies(name):
		length := b.Length(in.Arg(2))
		b.copy(in, first, b.Resolve(in.Arg(1)), length)
	case Duplicates(name):
		b.copy(in, b.Resolve(llvm.Value{Text: in.Result}), first, Length{})
	case base == "posix_memalign":
		if block := b.pointee(first).Region; block != nil {
			block.Origins = append(block.Origins, in)
		}
	case slices.Contains(table.Readers, base):
		b.readAll(in)
	default:
		return b.heapCall(in, name, first) || b.stdCall(in, cxx.Parse(name), first)
	}
	return true
}

func (b *Body) memset(in *llvm.Instr, to Ref) {
	// A pattern other than zero is as good a wipe, but is more often what a test fills a key with.
	kind := Write
	if b.origin(in.Arg(1)).Zero() {
		kind = Zero
	}
	throughPointer := in.Calls() == ""
	b.note(kind, in, to, b.Length(in.Arg(2))).Durable = throughPointer || isVolatileIntrinsic(in)
}

// isVolatileIntrinsic reads the last argument of llvm.memset and llvm.memcpy.
func isVolatileIntrinsic(in *llvm.Instr) bool { return in.Arg(3).Text == "true" }

func (b *Body) readAll(in *llvm.Instr) {
	for _, arg := range in.Args {
		if arg.Pointer() {
			b.note(Read, in, b.Resolve(arg), Length{})
		}
	}
}

func (b *Body) copy(in *llvm.Instr, to, from Ref, length Length) {
	b.note(Read, in, from, length)
	if from.Region != nil && b.allZero(from.Region) {
		b.note(Zero, in, to, length).Durable = isVolatileIntrinsic(in)
		return
	}
	b.note(Write, in, to, length).From = from
}

// allZero reports whether a region is a constant of zeros, or a temporary such as (struct key){0}.
func (b *Body) allZero(region *Region) bool {
	if region.Stack {
		return region.Local == nil && len(region.Of(Zero)) > 0 && len(region.Of(Write, Call)) == 0
	}
	global := b.Module.Globals[region.Name]
	return region.Local == nil && strings.Contains(global, "constant ") && strings.Contains(global, " zeroinitializer")
}

// lastLength evaluates the last integer argument, which is the length for every wiping function in common use.
func (b *Body) lastLength(in *llvm.Instr) Length {
	for _, arg := range slices.Backward(in.Args) {
		if !arg.Pointer() {
			return b.Length(arg)
		}
	}
	return Length{}
}

// SourceName returns what the source calls a function.
func SourceName(m *llvm.Module, symbol string) string {
	demangled, f := cxx.Parse(symbol), m.Function(symbol)
	switch {
	case len(demangled.Scope) == 0 && strings.HasPrefix(demangled.Base, "operatornew"):
		return "new"
	case strings.HasPrefix(symbol, "llvm."):
		return strings.Split(symbol, ".")[1]
	case f == nil:
		return symbol
	}
	name, prefix := symbol, ""
	if source, ok := f.Subprogram(); ok {
		name, _, _ = strings.Cut(source.Name, "<")
	} else if demangled.Base != "" {
		name = demangled.Base
	}
	if slices.Equal(demangled.Scope, []string{"std"}) {
		prefix = "std::"
	}
	return prefix + name
}
