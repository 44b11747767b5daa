package harness

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// comparisonKind is enum kind in poc_trace.h.
type comparisonKind int

const (
	equality comparisonKind = iota
	order
	factor
	comparedBytes
	comparedStrings
)

const (
	// sitesPerUnit keeps apart the numbers of two units' comparisons.
	sitesPerUnit = 1 << 24
	maxCases     = 12
	// usualTag is the length of a comparison that names none.
	usualTag = 16
)

var (
	// comparer matches memcmp, CRYPTO_memcmp, timingsafe_bcmp, crypto_verify_32 and ct_equal.
	comparer     = regexp.MustCompile(`(?i)cmp|compare|equal|memeq|_eq$|verify_?\d+$|verify_bytes`)
	lengthInName = regexp.MustCompile(`\d+$`)
	narrowInt    = regexp.MustCompile(`^i(?:8|16|32|64)$`)
)

// tracer writes the calls that tell the runtime of a module's comparisons.
type tracer struct {
	site, values int
	code         strings.Builder
}

// traceComparisons returns the code to insert, by line of the IR, and the declarations that it needs.
func traceComparisons(m *llvm.Module, unit int) (added map[int]string, declarations string) {
	t, added := &tracer{site: unit * sitesPerUnit}, map[int]string{}
	for _, f := range m.Functions {
		for in := range f.Instrs() {
			t.code.Reset()
			t.trace(in)
			if t.code.Len() > 0 {
				added[in.Line] = t.code.String()
			}
		}
	}
	return added, "declare void @poc_compared(i64, i64, i64, i64, i64, i64) nounwind\n" +
		"declare void @poc_compared_memory(i64, i64, i64, i64, i64) nounwind\n"
}

func (t *tracer) trace(in *llvm.Instr) {
	a, b := in.Arg(0), in.Arg(1)
	switch {
	case in.Op == "call":
		t.traceCall(in)
	case !narrowInt.MatchString(a.Type) || !isPlain(a):
	case in.Op == "switch":
		for _, value := range in.Args[1:min(len(in.Args), 1+maxCases)] {
			t.compared(equality, "eq", a, value)
		}
	case !isPlain(b):
	case in.Op == "icmp" && (in.Predicate == "eq" || in.Predicate == "ne"):
		t.compared(equality, in.Predicate, a, b)
	case in.Op == "icmp":
		t.compared(order, in.Predicate, a, b)
	case in.Op == "mul", slices.Contains([]string{"udiv", "sdiv", "shl"}, in.Op) && !isConstant(b):
		t.compared(factor, "", a, b)
	}
}

func isConstant(v llvm.Value) bool {
	_, constant := v.Int()
	return constant
}

func isPlain(v llvm.Value) bool { return isConstant(v) || strings.HasPrefix(v.Text, "%") }

// value adds an instruction and returns its result.
func (t *tracer) value(format string, args ...any) string {
	t.values++
	name := fmt.Sprintf("%%poc.trace.%d", t.values)
	fmt.Fprintf(&t.code, "  %s = %s\n", name, fmt.Sprintf(format, args...))
	return name
}

func (t *tracer) widened(typ, value string) string {
	if typ == "i64" {
		return value
	}
	return t.value("zext %s %s to i64", typ, value)
}

func (t *tracer) compared(kind comparisonKind, predicate string, a, b llvm.Value) {
	outcome, constants := "0", 0
	if predicate != "" {
		outcome = t.widened("i1", t.value("icmp %s %s %s, %s", predicate, a.Type, a.Text, b.Text))
	}
	for i, operand := range []llvm.Value{a, b} {
		if isConstant(operand) {
			constants |= 1 << i
		}
	}
	first, second := t.widened(a.Type, a.Text), t.widened(a.Type, b.Text)
	t.site++
	fmt.Fprintf(&t.code, "  call void @poc_compared(i64 %d, i64 %d, i64 %d, i64 %s, i64 %s, i64 %s)\n",
		t.site, kind, constants, first, second, outcome)
}

// traceCall goes by a function's name, since one that takes constant time makes no comparison that could be seen.
func (t *tracer) traceCall(call *llvm.Instr) {
	name := plainName(call.Calls())
	if !comparer.MatchString(name) || len(call.Args) > 3 || !call.Arg(0).Pointer() || !call.Arg(1).Pointer() {
		return
	}
	kind, size := comparedBytes, strconv.Itoa(usualTag)
	if strings.HasPrefix(name, "str") {
		kind, size = comparedStrings, "-1"
	}
	if length := call.Arg(2); narrowInt.MatchString(length.Type) && isPlain(length) {
		size = t.widened(length.Type, length.Text)
	} else if digits := lengthInName.FindString(name); digits != "" {
		size = digits
	}
	address := func(v llvm.Value) string { return t.value("ptrtoint %s %s to i64", v.Type, v.Text) }
	first, second := address(call.Arg(0)), address(call.Arg(1))
	t.site++
	fmt.Fprintf(&t.code, "  call void @poc_compared_memory(i64 %d, i64 %d, i64 %s, i64 %s, i64 %s)\n", t.site, kind, first, second, size)
}
