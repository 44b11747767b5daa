package memory

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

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
	return strings.HasPrefix(symbol, "_Z") && slices.ContainsFunc(functions, func(name string) bool {
		name = name[strings.LastIndex(name, ":")+1:]
		return strings.Contains(symbol, strconv.Itoa(len(name))+name)
	})
}

// plain gives the C library's name for an intrinsic or a checked variant.
func plain(name string) string {
	if rest, ok := strings.CutPrefix(name, "llvm."); ok {
		name = rest
	}
	name, _, _ = strings.Cut(name, ".")
	if base, ok := strings.CutSuffix(name, "_chk"); ok {
		return strings.TrimPrefix(base, "__")
	}
	return name
}

// IsDestructor reports whether a symbol is that of a C++ destructor.
func IsDestructor(symbol string) bool {
	return strings.HasPrefix(symbol, "_Z") && (strings.HasSuffix(symbol, "D1Ev") || strings.HasSuffix(symbol, "D2Ev"))
}

func isMemset(name string) bool { return plain(name) == "memset" }

// Wipes reports whether the function is one that overwrites its first argument with a constant.
func (l *Library) Wipes(name string) bool {
	return isMemset(name) || plain(name) == "bzero" || Named(l.Wipers, plain(name))
}

var (
	copiers = []string{"memcpy", "memmove", "mempcpy", "strncpy", "strlcpy", "strcpy", "stpcpy", "strcat", "strncat"}
	readers = []string{
		"memcmp", "bcmp", "memchr", "strcmp", "strncmp", "strlen", "strnlen", "strchr", "strrchr", "strstr",
		"write", "send", "fwrite", "puts", "fputs", "printf", "fprintf", "munlock", "madvise", "CRYPTO_memcmp", "timingsafe_bcmp",
	}
	stdFill  = regexp.MustCompile(`^_Z(?:St|NSt3__1)(?:4fill|6fill_n)[IB]|^_ZNSt(?:3__1)?5array.*4fill[EB]`)
	stdCopy  = regexp.MustCompile(`^_Z(?:St|NSt3__1)(?:4copy|6copy_n)[IB]`)
	stdOwner = regexp.MustCompile(`^_ZNK?St(?:3__1|7__cxx11)?(?:6vector|12basic_string|5array|10unique_ptr)I`)
	// stdIdle matches destructors, methods that leave the elements alone, and constructors that put nothing in.
	stdIdle = regexp.MustCompile(`(?:D[012]|C[12]|4size|6length|5empty|5clear|8capacity|7reserve|6resize|13shrink_to_fit)(?:B\d+\w+)?E(?:v|[mj]|[mj]RKS\d*_)$`)
	stdMove = regexp.MustCompile(`(?:C[12]|aS)(?:B\d+\w+)?EOS\d*_$|4swap`)
	stdSame = regexp.MustCompile(`(?:C[12]|aS)(?:B\d+\w+)?ERKS\d*_$`)
)

// known notes the accesses of a call whose callee needs no summary, and reports whether it was one.
func (b *Body) known(in *llvm.Instr, name string) bool {
	first, base := b.Resolve(in.Arg(0)), plain(name)
	switch {
	case Named(b.library.Wipers, base):
		b.note(Zero, in, first, b.lastLength(in)).Durable = true
	case base == "memset":
		// A pattern other than zero is as good a wipe, but is more often what a test fills a key with.
		kind := Write
		if b.origin(in.Arg(1)).Zero() {
			kind = Zero
		}
		b.note(kind, in, first, b.Length(in.Arg(2))).Durable = in.Calls() == "" || in.Arg(3).Text == "true"
	case base == "bzero":
		b.note(Zero, in, first, b.Length(in.Arg(1)))
	case slices.Contains(copiers, base):
		length := b.Length(in.Arg(2))
		b.copy(in, first, b.Resolve(in.Arg(1)), length)
	case base == "strdup" || base == "strndup":
		b.copy(in, b.Resolve(llvm.Value{Text: in.Result}), first, Length{})
	case base == "posix_memalign":
		if block := b.pointee(first).Region; block != nil {
			block.Origins = append(block.Origins, in)
		}
	case slices.Contains(readers, base):
		for _, arg := range in.Args {
			if arg.Pointer() {
				b.note(Read, in, b.Resolve(arg), Length{})
			}
		}
	case Named(b.library.Frees, name):
		b.note(Free, in, first, Length{})
	case Named(b.library.Locks, name):
		b.note(Lock, in, first, Length{})
	default:
		return strings.HasPrefix(name, "_Z") && b.standard(in, name, first)
	}
	return true
}

func (b *Body) copy(in *llvm.Instr, to, from Ref, length Length) {
	b.note(Read, in, from, length)
	if from.Region != nil && b.allZero(from.Region) {
		b.note(Zero, in, to, length).Durable = in.Arg(3).Text == "true"
		return
	}
	b.note(Write, in, to, length).From = from
}

// allZero reports whether a region is a constant of zeros, or a temporary such as (struct key){0}.
func (b *Body) allZero(region *Region) bool {
	if region.Stack {
		return region.Local == nil && len(region.Of(Zero)) > 0 && len(region.Of(Write, call)) == 0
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

// standard is known for the C++ standard library.
func (b *Body) standard(in *llvm.Instr, name string, first Ref) bool {
	last := in.Arg(len(in.Args) - 1)
	switch {
	case accessor.MatchString(name) || len(in.Args) == 1 && passesOn.MatchString(name):
	case stdFill.MatchString(name):
		kind, length := Write, Length{}
		if stores := b.stores[b.slot(last.Text)]; len(stores) == 1 && stores[0].Arg(0).Zero() {
			kind = Zero
		}
		if end := b.Resolve(in.Arg(1)); end.Region == first.Region && end.Exact && !end.Inside {
			length.Bytes = end.Offset - first.Offset
		}
		b.note(kind, in, first, length).Durable = strings.Contains(name, "IPV")
	case stdCopy.MatchString(name):
		b.copy(in, b.Resolve(last), first, Length{})
	case !stdOwner.MatchString(name):
		return false
	case stdIdle.MatchString(name):
	case stdMove.MatchString(name):
		b.note(Move, in, b.Resolve(last), Length{})
		b.note(Write, in, first, Length{})
	case stdSame.MatchString(name):
		b.copy(in, first, b.Resolve(last), Length{})
	case strings.HasPrefix(name, "_ZNK"):
		b.note(Read, in, first, Length{})
	default:
		b.copy(in, first, b.Resolve(in.Arg(1)), Length{})
	}
	return true
}
