package mir

import (
	"slices"
	"strconv"
	"strings"
)

// inert are the statements that do nothing to memory.
var inert = []string{
	"StorageLive", "nop", "PlaceMention", "FakeRead", "AscribeUserType", "Retag", "ConstEvalCounter", "Deinit", "assume",
	"BackwardIncompatibleDropHint",
}

var operators = strings.Fields(`Add Sub Mul Div Rem BitXor BitAnd BitOr Shl Shr Eq Lt Le Ne Ge Gt Cmp Offset Not Neg
	AddWithOverflow SubWithOverflow MulWithOverflow AddUnchecked SubUnchecked MulUnchecked ShlUnchecked ShrUnchecked
	CheckedAdd CheckedSub CheckedMul PtrMetadata Len SizeOf AlignOf OffsetOf UbChecks ContractChecks ShallowInitBox`)

var plainTerminators = map[string]Kind{"return": Return, "resume": Resume, "unreachable": Other, "abort": Other, "coroutine_drop": Other}

func isInert(code string) bool {
	word, _, _ := strings.Cut(code, "(")
	return slices.Contains(inert, word) || strings.HasPrefix(word, "Coverage::")
}

func (s *Statement) parse(code string) bool {
	if kind, isPlain := plainTerminators[code]; isPlain {
		s.Kind = kind
		return true
	}
	code, jumps := s.cutTargets(code)
	if code == "goto" {
		s.Kind = Other
		return jumps
	}
	if left, right, assigns := cut(code, " = "); assigns {
		return s.assignment(left, right, jumps)
	}
	word, inside, _ := lastGroup(code, "()")
	return s.keyword(word, inside)
}

func (s *Statement) keyword(word, inside string) (ok bool) {
	switch word {
	case "StorageDead":
		s.Kind = StorageDead
		s.Place, ok = parsePlace(inside)
	case "drop":
		s.Kind = Drop
		s.Place, ok = parsePlace(inside)
	case "switchInt":
		s.Kind = Switch
		ok = s.operands(inside) && len(s.Args) == 1
	case "asm!":
		s.Kind, ok = Assembly, true
		for _, part := range split(inside, ", ") {
			// in(reg) move _1
			_, value, _ := cut(part, " ")
			if arg, ok := parseOperand(value); ok {
				s.Args = append(s.Args, arg)
			}
		}
	case "assert", "terminate":
		s.Kind, ok = Other, true
	}
	return ok
}

// cutTargets takes off the end of a terminator: -> bb1, -> unwind continue, or -> [return: bb1, unwind: bb2].
func (s *Statement) cutTargets(code string) (rest string, found bool) {
	arrow := strings.LastIndex(code, " -> ")
	if arrow < 0 {
		return code, false
	}
	rest, list := code[:arrow], code[arrow+len(" -> "):]
	if inner, ok := strings.CutPrefix(list, "["); ok {
		list = strings.TrimSuffix(inner, "]")
	} else if rest != "goto" && strings.HasPrefix(list, "bb") {
		// The only successor of a call that never returns is its cleanup.
		list = "unwind: " + list
	}
	next := *s
	for entry := range strings.SplitSeq(list, ", ") {
		if !next.addTarget(entry) {
			return code, false
		}
	}
	*s = next
	return rest, true
}

func (s *Statement) addTarget(entry string) bool {
	if action, ok := strings.CutPrefix(entry, "unwind "); ok {
		if action == "continue" {
			s.Unwind = Caller
		}
		return true
	}
	label, target, labelled := strings.Cut(entry, ": ")
	if !labelled {
		target = label
	}
	digits, isBlock := strings.CutPrefix(target, "bb")
	block, ok := number(digits)
	if label == "unwind" {
		s.Unwind = block
	} else {
		s.Targets, s.Cases = append(s.Targets, block), append(s.Cases, label)
	}
	return isBlock && ok
}

func (s *Statement) assignment(left, right string, isCall bool) (ok bool) {
	if word, inside, _ := lastGroup(left, "()"); word == "discriminant" {
		s.Kind, s.Name = SetVariant, right
		s.Place, ok = parsePlace(inside)
		return ok
	}
	if s.Place, ok = parsePlace(left); !ok {
		return false
	}
	if !isCall {
		return s.value(strings.TrimPrefix(right, "no_retag "))
	}
	callee, args, ok := lastGroup(right, "()")
	s.Kind, s.Name = Call, callee
	return ok && s.operands(args)
}

var borrowWords = []string{"mut ", "raw const ", "raw mut ", "(fake) ", "fake shallow ", "fake "}

func (s *Statement) value(text string) bool {
	if operand, target, isCast := cut(text, " as "); isCast {
		_, kind, ok := lastGroup(target, "()")
		s.Kind, s.Name = Cast, kind
		return ok && s.operands(operand) && len(s.Args) == 1
	}
	word, rest, _ := strings.Cut(text, " ")
	switch word {
	case "copy", "move", "const":
		s.Kind = Use
		return s.operands(text) && len(s.Args) == 1
	case "deref_copy":
		s.Kind = Use
		return s.place(rest)
	case "&/*tls*/":
		s.Kind, s.Args = Use, []Operand{{Constant: rest}}
		return true
	}
	if borrowed, ok := strings.CutPrefix(text, "&"); ok {
		for _, word := range borrowWords {
			borrowed = strings.TrimPrefix(borrowed, word)
		}
		s.Kind = Borrow
		return s.place(borrowed)
	}
	return s.composite(text)
}

// composite reads the values that end in brackets, and a path on its own, which is a struct or variant without fields.
func (s *Statement) composite(text string) bool {
	s.Kind = Aggregate
	if before, inside, ok := lastGroup(text, "[]"); ok && before == "" {
		element, _, repeats := cut(inside, "; ")
		if repeats {
			s.Kind = Repeat
		}
		return s.operands(element) && (!repeats || len(s.Args) == 1)
	}
	if before, inside, ok := lastGroup(text, "{}"); ok && strings.HasSuffix(before, " ") {
		s.Name = strings.TrimSpace(before)
		return isPath(s.Name) && s.namedFields(inside)
	}
	name, inside, _ := lastGroup(text, "()")
	s.Name = name
	switch {
	case name == "discriminant":
		s.Kind = Discriminant
		return s.place(inside)
	case slices.Contains(operators, name):
		s.Kind = Operator
	case strings.HasSuffix(name, " from "):
		// *const [u8] from (copy _1, copy _2)
		return s.operands(inside)
	}
	return isPath(name) && s.operands(inside)
}

func isPath(text string) bool {
	_, _, spaced := cut(text, " ")
	isLocal := len(text) > 1 && text[0] == '_' && isDigit(text[1])
	return !spaced && !strings.HasPrefix(text, "(") && !isLocal
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (s *Statement) namedFields(list string) bool {
	for _, field := range split(list, ", ") {
		name, value, _ := strings.Cut(field, ": ")
		arg, ok := parseOperand(value)
		if !ok {
			return false
		}
		s.Fields, s.Args = append(s.Fields, name), append(s.Args, arg)
	}
	return true
}

func (s *Statement) place(text string) bool {
	place, ok := parsePlace(text)
	s.Args = []Operand{{Place: place}}
	return ok
}

func (s *Statement) operands(list string) bool {
	for _, text := range split(strings.TrimSuffix(list, ","), ", ") {
		arg, ok := parseOperand(text)
		if !ok {
			return false
		}
		s.Args = append(s.Args, arg)
	}
	return true
}

// parseOperand takes a bare path for a constant, since that is how a function is named.
func parseOperand(text string) (Operand, bool) {
	word, rest, _ := strings.Cut(text, " ")
	switch word {
	case "copy", "move":
		place, ok := parsePlace(rest)
		return Operand{Place: place, Moved: word == "move"}, ok
	case "const":
		return Operand{Constant: rest}, rest != ""
	}
	if place, ok := parsePlace(text); ok {
		return Operand{Place: place}, true
	}
	return Operand{Constant: text}, text != "" && isPath(text)
}

// maxSteps bounds a place. rustc prints few that have more than six.
const maxSteps = 64

// parsePlace peels the steps off from the outside: ((*_1).0: [u8; 32])[_2]
func parsePlace(text string) (Place, bool) {
	var steps []Step
	for len(steps) < maxSteps {
		if digits, ok := strings.CutPrefix(text, "_"); ok && !strings.HasSuffix(text, "]") {
			local, ok := number(digits)
			slices.Reverse(steps)
			return Place{Local: local, Steps: steps}, ok
		}
		inner, step, ok := outerStep(text)
		if !ok {
			break
		}
		text, steps = inner, append(steps, step)
	}
	return Place{}, false
}

func outerStep(text string) (inner string, step Step, ok bool) {
	if inner, index, ok := lastGroup(text, "[]"); ok {
		if digits, isLocal := strings.CutPrefix(index, "_"); isLocal {
			local, ok := number(digits)
			return inner, Step{Kind: Index, Number: local}, ok
		}
		return inner, Step{Kind: Subslice}, true
	}
	before, inside, ok := lastGroup(text, "()")
	if !ok || before != "" {
		return "", step, false
	}
	if inner, ok := strings.CutPrefix(inside, "*"); ok {
		return inner, Step{Kind: Deref}, true
	}
	if inner, field, ok := cut(inside, "."); ok {
		digits, typ, _ := strings.Cut(field, ": ")
		index, ok := number(digits)
		return inner, Step{Kind: Field, Number: index, Text: typ}, ok
	}
	inner, variant, ok := cut(inside, " as ")
	return inner, Step{Kind: Downcast, Text: variant}, ok
}

func number(digits string) (int, bool) {
	n, err := strconv.ParseUint(digits, 10, 24)
	return int(n), err == nil
}
