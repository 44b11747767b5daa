package harness

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// pointer returns an expression for a value of a pointer type, after any statements that it needs.
func (a *arguments) pointer(path string, t llvm.DebugType, depth int) string {
	to := t.Elem()
	switch {
	case to.Kind() == llvm.Func:
		return a.stub(to)
	case slices.Contains(to.Names(), "FILE"):
		return "poc_file()"
	case to.IsChar():
		return a.input(path, to, "poc_text()")
	case to.Kind() == llvm.Struct && (to.Size() > 0 || a.ready(t).name != ""), to.Kind() == llvm.Pointer:
		return a.pointerToParts(path, t, depth)
	case to.Kind() == llvm.Struct && a.inStruct > 0 && a.secrecyOf(path) != Secret:
		// Nothing is known of its members, and random bytes would make wild pointers of them.
		return cmp.Or(a.fresh(to), zeros(to))
	case to.Kind() == llvm.Basic && to.Size() >= 4 && lengthName.MatchString(path):
		return a.block(path, to, depth+1)
	default:
		return a.input(path, to, fmt.Sprintf("poc_bytes(%d)", max(to.Size(), bufferSize)))
	}
}

// pointerToParts is pointer for a struct or a further pointer.
func (a *arguments) pointerToParts(path string, t llvm.DebugType, depth int) string {
	if depth >= maxNesting {
		return zeros(t.Elem())
	}
	value := a.block(path, t.Elem(), depth+1)
	var constant string
	switch ready := a.ready(t); ready.form {
	case notReady:
		return value
	case readyVariable:
		constant = "&" + ready.name
	case readyFunction:
		constant = ready.name + "()"
	case readyByNumber:
		// The first values of such an enum are often none, or something obsolete.
		constant = fmt.Sprintf("poc_construct((void (*)(void))%s, %s, 0, 0, 0, 0, 0)", ready.name, a.number(member, 6, 4, 2, 1, 3, 5, 0))
	}
	// A constant, such as a curve, is best taken as the project has it.
	return fmt.Sprintf("(%s ? %s : (void *)%s)", a.number(switches, 0, 1), value, constant)
}

// zeros returns an expression for an empty value of a type, which ends a list and is what most destructors can take.
func zeros(t llvm.DebugType) string { return fmt.Sprintf("poc_zeros(%d)", max(t.Size(), bufferSize)) }

// lengthName matches out_len, keySize, lenp, nbytes and n.
var lengthName = regexp.MustCompile(`(?i)(?:len|length|size|sz|count|bytes|capacity|(?:^|[_.])(?:n|cap|used|allocated))[p_]?$`)

// block returns an expression for new memory that holds a value of the type.
func (a *arguments) block(path string, t llvm.DebugType, depth int) string {
	a.names++
	name, before := fmt.Sprintf("poc_%d", a.names), len(a.build)
	memory := fmt.Sprintf("poc_bytes(%d)", cmp.Or(t.Size(), bufferSize))
	if t.Kind() == llvm.Struct {
		memory = a.input(path, t, memory)
	}
	a.addf("void *%s = %s; /* %s */", name, memory, comment(path))
	a.fill(name, 0, path, t, depth)
	if len(a.build) == before+1 {
		a.build = a.build[:before]
		return memory
	}
	return name
}

// fill replaces those of a block's random bytes that would not do: pointers, counts and flags.
func (a *arguments) fill(block string, offset int64, path string, t llvm.DebugType, depth int) {
	put := func(at, size int64, value string) { a.put(block, offset+at, size, value, path) }
	kind := t.Kind()
	switch {
	case !a.hasRoom(path):
		a.clearPointers(block, offset, t.Size(), path, t)
	case slices.ContainsFunc(t.Names(), func(name string) bool { return strings.HasPrefix(name, "pthread_") }):
		a.clear(block, offset, t.Size(), path)
	case strings.Contains(path, "_vptr$"):
		put(0, 8, "poc_methods()")
	case kind == llvm.Pointer:
		put(0, 8, a.pointer(path, t, depth))
	case isInteger(t):
		put(0, t.Size(), a.integerAt(path, t))
	case kind == llvm.Array:
		a.fillElements(block, offset, path, t, depth)
	case kind == llvm.Struct && !a.fillStandard(block, offset, path, t, put):
		a.fillMembers(block, offset, path, t.Members(), depth)
	}
}

// clearPointers zeroes memory that is not built member by member, if values of its type have pointers.
func (a *arguments) clearPointers(block string, offset, size int64, path string, t llvm.DebugType) {
	if size > 0 && !pointerFree(t, 0) {
		a.clear(block, offset, size, path)
	}
}

func (a *arguments) clear(block string, offset, size int64, path string) {
	a.addf("poc_clear(%s, %d, %d); /* %s */", block, offset, size, comment(path))
}

// hasRoom reports whether the PoC is still short enough to build a member. One that the function itself uses has more room.
func (a *arguments) hasRoom(path string) bool {
	const maxPath = 200
	return len(path) <= maxPath && (len(a.build) <= maxStatements || len(a.build) <= 2*maxStatements && a.usesMember(path))
}

func (a *arguments) fillMembers(block string, offset int64, path string, members []llvm.Member, depth int) {
	a.inStruct++
	defer func() { a.inStruct-- }()
	for i, m := range members {
		name := strings.TrimSuffix(path+"."+m.Name, ".")
		switch {
		case m.BitField:
		case isNumbers(m.Type) && a.secrecy(m.Name) == Public:
			a.public = appendNew(a.public, name)
			a.addf("poc_public_member(%s, %d, %d); /* %s */", block, offset+m.Offset, m.Type.Size(), comment(name))
		case isBufferLength(members, i) && a.hasRoom(name):
			a.put(block, offset+m.Offset, m.Type.Size(), a.bufferLength(), name)
		default:
			a.fill(block, offset+m.Offset, name, m.Type, depth)
		}
	}
}

func isNumbers(t llvm.DebugType) bool { return t.Kind() == llvm.Array && t.Elem().Kind() == llvm.Basic }

// isBufferLength reports whether a member may give the length of a buffer that the struct points to: it is named as a
// length, or is a size_t beside the pointer.
func isBufferLength(members []llvm.Member, i int) bool {
	length := members[i]
	named, isSize := lengthName.MatchString(length.Name), slices.Contains(length.Type.Names(), "size_t")
	if slices.ContainsFunc(members, func(m llvm.Member) bool {
		// peers_length counts the structs at peers.
		return m.Type.Kind() == llvm.Pointer && m.Type.Elem().Kind() == llvm.Struct && strings.HasPrefix(length.Name, m.Name+"_")
	}) {
		return false
	}
	for j, m := range members {
		isBuffer := m.Type.Kind() == llvm.Pointer && (m.Type.Elem().Kind() == llvm.Basic || m.Type.Elem().Kind() == llvm.Void)
		if isBuffer && isInteger(length.Type) && (named || isSize && (j == i-1 || j == i+1)) {
			return true
		}
	}
	return false
}

// bufferLength covers at least the bytes that are taken for the secret, so that a wipe of this length removes them.
func (a *arguments) bufferLength() string {
	fitting := slices.DeleteFunc(a.constants(), func(n int64) bool { return n < likelyKey || n > bufferSize })
	return a.length(member, union([]int64{likelyKey, 2 * likelyKey}, fitting)...)
}

func (a *arguments) put(block string, offset, size int64, value, path string) {
	a.addf("poc_put(%s, %d, %d, (poc_word)%s); /* %s */", block, offset, size, value, comment(path))
}

// integerAt returns the value for what a parameter points to, or for a member such as ctx.rounds.
func (a *arguments) integerAt(path string, t llvm.DebugType) string {
	if dot := strings.LastIndex(path, "."); dot >= 0 {
		return a.integer(path[dot+1:], t, member)
	}
	return a.integer(path, t, parameter)
}

// fillElements fills the first few of an array of structs or pointers. An array of numbers stays random.
func (a *arguments) fillElements(block string, offset int64, path string, array llvm.DebugType, depth int) {
	const most = 2
	element := array.Elem()
	if element.Size() == 0 || element.Kind() != llvm.Struct && element.Kind() != llvm.Pointer {
		return
	}
	for i := range min(array.Size()/element.Size(), most) {
		a.fill(block, offset+i*element.Size(), fmt.Sprintf("%s[%d]", path, i), element, depth)
	}
	built := most * element.Size()
	a.clearPointers(block, offset+built, array.Size()-built, path, element)
}

// fillStandard lays out the classes of libstdc++ whose members depend on each other, and reports whether t is one.
func (a *arguments) fillStandard(block string, offset int64, path string, t llvm.DebugType, put func(at, size int64, value string)) bool {
	const length = 32
	arguments := t.Arguments()
	class := standardClass(t)
	switch {
	case class == "vector" && t.Size() == 24 && len(arguments) > 0 && arguments[0].Kind() == llvm.Basic:
		a.names++
		size := length * arguments[0].Size()
		a.addf("char *poc_%d = (char *)%s; /* %s */", a.names, a.input(path, t, fmt.Sprintf("poc_bytes(%d)", size)), comment(path))
		put(0, 8, fmt.Sprintf("poc_%d", a.names))
		put(8, 8, fmt.Sprintf("(poc_%d + %d)", a.names, size))
		put(16, 8, fmt.Sprintf("(poc_%d + %d)", a.names, size))
	case class == "basic_string" && t.Size() == 32:
		put(0, 8, a.input(path, t, "poc_text()"))
		put(8, 8, strconv.Itoa(length))
		put(16, 8, strconv.Itoa(length))
	case class == "" || slices.Contains([]string{"array", "pair", "span", "basic_string_view"}, class):
		return false
	case class == "unique_ptr" && t.Size() == 8 && len(arguments) > 0 && arguments[0].Kind() != llvm.Struct:
		put(0, 8, fmt.Sprintf("poc_bytes(%d)", bufferSize))
	default:
		// Zeros are an empty value of most other classes.
		a.clear(block, offset, t.Size(), path)
	}
	return true
}

// stub defines a callback. It fills the first buffer that comes with a length, as a source of randomness would.
func (a *arguments) stub(signature llvm.DebugType) string {
	result, params := signature.Signature()
	params = slices.DeleteFunc(params, func(t llvm.DebugType) bool { return t.Encoding() == "float" })
	name, body := fmt.Sprintf("poc_stub_%d", len(a.stubs)+1), ""
	words := []string{"poc_word a0"}
	for i := 1; i < len(params); i++ {
		words = append(words, fmt.Sprintf("poc_word a%d", i))
		buffer := params[i-1]
		writableBytes := buffer.Kind() == llvm.Pointer && !buffer.Elem().Const() && buffer.Elem().Size() <= 1
		if body == "" && writableBytes && params[i].Kind() == llvm.Basic {
			body = fmt.Sprintf("poc_fill((void *)a%d, (unsigned)a%d); ", i-1, i)
		}
	}
	value := "0"
	switch result.Kind() {
	case llvm.Pointer:
		value = fmt.Sprintf("(long)poc_bytes(%d)", bufferSize)
	case llvm.Basic, llvm.Enum:
		if body != "" && len(a.slots) < maxSlots {
			a.fillers = append(a.fillers, len(a.slots))
		}
		value = a.number(switches, 0, 1)
	default:
	}
	a.stubs = append(a.stubs, fmt.Sprintf("static long %s(%s) { %sreturn %s; }", name, strings.Join(words, ", "), body, value))
	return name
}
