package harness

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// role is what a function does for a context. The functions of one context are called in this order.
type role int

const (
	// returnsNew is ctx *ctx_new(…), and storesNew is int ctx_new(ctx **out, …).
	returnsNew role = iota
	storesNew
	// initialises is int ctx_init(ctx *, …), and keys is int ctx_setkey(ctx *, …).
	initialises
	keys
)

// constructor is a function of the project that makes or prepares a context.
type constructor struct {
	role role
	// name is a function's in the source. A constructor of C++ has a symbol in its place.
	name, symbol string
	// params and names leave out the context.
	params []llvm.DebugType
	names  []string
}

const maxCandidates = 12

var (
	// declared matches a function whose name suggests a constructor. Its groups are the result, the name and the parameters.
	//
	//	struct session *session_new(const uint8_t *key, size_t key_len);
	declared = regexp.MustCompile(`(?m)(?:^|[;{}])\s*([\w\s*]*?[\s*])` +
		`(\w*(?i:new|create|alloc|open|init|setup|set_?key|starts?|seed|expand)\w*)\s*\(([^;{}()]*)\)`)
	initName = regexp.MustCompile(`(?i)init|new|create|open`)
	// parameterName matches the key of "const uint8_t key[32]".
	parameterName = regexp.MustCompile(`(\w+)\s*(?:\[.*\])?\s*$`)
)

// findConstructors returns, by the position of a parameter that points to a struct, the calls that build one.
func (p *prover) findConstructors(ctx context.Context, o *object, preprocessed string) map[int][]constructor {
	sub, _ := o.function.Subprogram()
	var declarations [][]string
	found := map[int][]constructor{}
	for i, t := range sub.Params {
		if len(sub.Params) == len(o.function.Params) {
			t = meantType(o.function, o.function.Params[i], t)
		}
		if t.Kind() != llvm.Pointer || t.Elem().Kind() != llvm.Struct || standardClass(t.Elem()) != "" {
			continue
		}
		if own := classConstructor(o, t.Elem()); own != nil {
			found[i] = own
			continue
		}
		if declarations == nil {
			declarations = declared.FindAllStringSubmatch(preprocessed, -1)
		}
		if chain := chainOf(p.constructorsOf(ctx, t, sub.Name, declarations)); len(chain) > 0 {
			found[i] = chain
		}
	}
	return found
}

// constructorsOf lists the functions that can build what t points to, first those whose name is most like the target's.
func (p *prover) constructorsOf(ctx context.Context, t llvm.DebugType, target string, declarations [][]string) (all []constructor) {
	typeNames := slices.Concat(t.Elem().Names(), t.Names())
	var names []string
	parameters := map[string]string{}
	for _, m := range declarations {
		first, _, _ := strings.Cut(m[3], ",")
		mentioned := slices.ContainsFunc(identifier.FindAllString(m[1]+" "+first, -1), func(word string) bool {
			return slices.Contains(typeNames, word)
		})
		if mentioned && m[2] != target && !slices.Contains(names, m[2]) {
			names, parameters[m[2]] = append(names, m[2]), m[3]
		}
	}
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(sharedPrefix(b, target, "_")-sharedPrefix(a, target, "_"), len(a)-len(b))
	})
	names = names[:min(len(names), maxCandidates)]
	signatures := p.signatures(ctx, names)
	for _, name := range names {
		if c, ok := asConstructor(name, signatures[name], parameters[name], t.Elem()); ok {
			all = append(all, c)
		}
	}
	return all
}

// sharedPrefix counts the parts, between separators, with which two names begin alike.
func sharedPrefix(a, b, separator string) (n int) {
	first, second := strings.Split(a, separator), strings.Split(b, separator)
	for n < min(len(first), len(second)) && first[n] == second[n] {
		n++
	}
	return n
}

// signatures asks the compiler for the types of functions. It returns none if one of the names is overloaded.
func (p *prover) signatures(ctx context.Context, names []string) map[string]llvm.DebugType {
	if len(names) == 0 {
		return nil
	}
	var body strings.Builder
	for _, name := range names {
		fmt.Fprintf(&body, "__typeof__(%[1]s) *poc_%[1]s = 0;\n", name)
	}
	f := p.compileBody(ctx, body.String())
	if f == nil {
		return nil
	}
	types := map[string]llvm.DebugType{}
	for _, local := range f.Locals {
		types[strings.TrimPrefix(local.Name, "poc_")] = local.Type.Elem()
	}
	return types
}

// compileBody returns the IR of a function with these statements and all of the unit in scope, or nil if that does not compile.
func (p *prover) compileBody(ctx context.Context, statements string) *llvm.Function {
	unit := p.wrapped()
	unit.File = p.path("declared")
	if os.WriteFile(unit.File, []byte("void poc_declared(void) {\n"+statements+"}\n"), 0o600) != nil {
		return nil
	}
	ir, _ := p.clang.IR(ctx, unit, "O0", "-w", "-fstandalone-debug") // A failure leaves no function to find.
	m, err := llvm.Parse(ir)
	if err != nil {
		return nil
	}
	for _, f := range m.Functions {
		if sourceName(f) == "poc_declared" {
			return f
		}
	}
	return nil
}

func asConstructor(name string, signature llvm.DebugType, parameters string, context llvm.DebugType) (constructor, bool) {
	result, params := signature.Signature()
	c := constructor{name: name, params: params}
	for parameter := range strings.SplitSeq(parameters, ",") {
		c.names = append(c.names, identifier.FindString(parameterName.FindString(parameter)))
	}
	switch {
	case signature.Kind() != llvm.Func || len(params) > len(c.names) || len(params) > integerRegisters:
		return c, false
	case pointsTo(result, context) && !result.Elem().Const():
		return c, canPassAll(params, context)
	case len(params) == 0 || result.Kind() == llvm.Struct:
		return c, false
	case params[0].Kind() == llvm.Pointer && pointsTo(params[0].Elem(), context):
		c.role = storesNew
	case !pointsTo(params[0], context) || params[0].Elem().Const():
		return c, false
	case initName.MatchString(name):
		c.role = initialises
	default:
		c.role = keys
	}
	c.params, c.names = c.params[1:], c.names[1:]
	return c, canPassAll(c.params, context)
}

func pointsTo(t, context llvm.DebugType) bool {
	return t.Kind() == llvm.Pointer && t.Elem().Kind() == llvm.Struct &&
		slices.ContainsFunc(t.Elem().Names(), func(name string) bool { return slices.Contains(context.Names(), name) })
}

// canPassAll rules out what does not go in an integer register, and a function that only copies another context.
func canPassAll(params []llvm.DebugType, context llvm.DebugType) bool {
	return !slices.ContainsFunc(params, func(t llvm.DebugType) bool {
		return !isInteger(t) && t.Kind() != llvm.Pointer || pointsTo(t, context)
	})
}

// chainOf takes the first function that makes or initialises a context, and then the first that gives it a key.
func chainOf(all []constructor) (chain []constructor) {
	if i := slices.IndexFunc(all, func(c constructor) bool { return c.role != keys }); i >= 0 {
		chain = append(chain, all[i])
	}
	if i := slices.IndexFunc(all, func(c constructor) bool { return c.role == keys }); i >= 0 {
		chain = append(chain, all[i])
	}
	return chain
}

// classConstructor returns, of the constructors of a C++ class that the unit defines, the one that takes most.
func classConstructor(o *object, class llvm.DebugType) (chain []constructor) {
	for _, f := range o.module.Functions {
		sub, ok := f.Subprogram()
		if !ok || !f.Defined() || f == o.function || cxx.Parse(f.Name).Kind != cxx.Constructor || sub.Class.Symbol() != class.Symbol() {
			continue
		}
		inRegisters := len(sub.Params) > 0 && len(sub.Params) == len(f.Params) && len(f.Params) <= integerRegisters
		if !inRegisters || !canPassAll(sub.Params[1:], class) || chain != nil && len(chain[0].params) >= len(sub.Params)-1 {
			continue
		}
		chain = []constructor{{role: initialises, name: sub.Name, symbol: f.Name, params: sub.Params[1:], names: namesAfterThis(f)}}
	}
	return chain
}

func namesAfterThis(method *llvm.Function) []string {
	names := make([]string, len(method.Params)-1)
	for _, local := range method.Locals {
		if local.Arg > 1 && local.Arg <= len(method.Params) {
			names[local.Arg-2] = local.Name
		}
	}
	return names
}

// constructed returns an expression for a context that the project's own functions have built, or else for the invented one.
// The search tries both, since a constructor may leave no secret in it, or need arguments that cannot be invented.
func (a *arguments) constructed(chain []constructor, context llvm.DebugType, invented string) string {
	if len(a.slots) == maxSlots {
		return invented
	}
	object := a.temporary("void *", invented)
	a.addf("if (%s) { /* Built by the project's own functions. */", a.number(construction, 1, 0))
	start := len(a.build)
	if chain[0].role >= initialises {
		size := cmp.Or(context.Size(), bufferSize)
		a.addf("poc_clear(%[1]s = poc_bytes(%[2]d), 0, %[2]d);", object, size)
	}
	for _, c := range chain {
		a.construct(c, object)
	}
	for i := start; i < len(a.build); i++ {
		a.build[i] = "    " + a.build[i]
	}
	a.addf("}")
	return object
}

func (a *arguments) construct(c constructor, object string) {
	var words []string
	switch c.role {
	case returnsNew:
	case storesNew:
		words = []string{"&" + object}
	case initialises, keys:
		words = []string{object}
	}
	for i, t := range c.params {
		// Each has a statement, since compilers differ in the order in which they work out arguments.
		name := cmp.Or(c.names[i], "argument")
		if t.Kind() == llvm.Pointer {
			words = append(words, a.temporary("void *", a.pointer(name, t, 1)))
		} else {
			words = append(words, a.temporary("long", a.integer(name, t, parameter)))
		}
	}
	function := c.name
	if c.symbol != "" {
		function = fmt.Sprint("poc_constructor_", len(a.stubs)+1)
		a.stubs = append(a.stubs, fmt.Sprintf("POC_FUNCTION(%s, %s);", function, quoteC(c.symbol)))
	}
	call := "poc_construct((void (*)(void))" + function
	for _, word := range words {
		call += ", (poc_word)" + word
	}
	call += strings.Repeat(", 0", integerRegisters-len(words)) + ");"
	if c.role == returnsNew {
		call = object + " = (void *)" + call
	}
	a.addf("%s", call)
	a.constructors = appendNew(a.constructors, c.name)
}

func (a *arguments) temporary(typ, value string) string {
	a.names++
	name := fmt.Sprint("poc_", a.names)
	a.declare(name, typ, value)
	return name
}

// plainConstructor returns the call of a function such as "struct clock *clock_new(void)" that makes a struct, or "".
func plainConstructor(preprocessed string, t llvm.DebugType) string {
	for _, name := range t.Names() {
		declaration := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + ` ?\* ?(\w*(?:new|create)\w*) ?\(void\);`)
		if m := declaration.FindStringSubmatch(preprocessed); m != nil {
			return m[1] + "()"
		}
	}
	return ""
}
