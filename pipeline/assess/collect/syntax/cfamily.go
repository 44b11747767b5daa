package syntax

import (
	"strings"

	"auditdesk/pipeline/assess/collect/lexer"
)

// This file finds the functions of C, C++, Java and C#, which have no keyword: a name, parameters and a body.

// The words that take parentheses and name no function.
const controlWords = "if for while switch catch try return throw new do else case "

var (
	cReserved      = lexer.Set(controlWords + "sizeof alignas alignof decltype noexcept requires constexpr __attribute__ __declspec")
	javaReserved   = lexer.Set(controlWords + "synchronized")
	cSharpReserved = lexer.Set(controlWords + "foreach using lock fixed when base this typeof await async static delegate in is and or not")
)

// nameBefore is the name in front of the parenthesis at i, or -1.
func (c *code) nameBefore(open int, reserved map[string]bool) int {
	if c.text(open) != "(" {
		return -1
	}
	for i := open - 1; i >= open-len("()")-1; i-- {
		if c.text(i) == "operator" && c.text(c.next(open)) != "(" {
			return i
		}
	}
	name := c.beforeAngles(open - 1)
	if !c.isWord(name) || reserved[c.text(name)] {
		return -1
	}
	return name
}

func cFunctions(c *code) (spans []span) {
	// Inside a function, name(...) { is a macro that loops, unless a local class holds it.
	functionEnd := -1
	for i := 0; i < len(c.tokens); i++ {
		name := c.nameBefore(i, cReserved)
		if name < 0 || c.text(name-2) == "namespace" {
			continue
		}
		if i < functionEnd && (c.partner(name) < 0 || !c.isLocalClass(c.partner(name))) {
			continue
		}
		body := c.cBody(c.next(i))
		switch c.text(body) {
		case ";", "=":
			c.describe(c.text(name), name)
		case "{":
			spans = append(spans, c.cFunction(name, c.partner(i), body))
			functionEnd, i = max(functionEnd, c.partner(body)), body
		}
	}
	return spans
}

func (c *code) cFunction(name, parametersEnd, body int) span {
	// Only at the top of a file does static hide a function.
	member := c.partner(name) >= 0 && !c.headerHas(name, "namespace")
	return span{
		name: c.cName(name), at: name, from: parametersEnd, to: c.partner(body),
		documented: c.describes[c.text(name)],
		public:     member || isMacro(c.text(name)) || c.lineHas(name, "inline"),
	}
}

func (c *code) isLocalClass(brace int) bool {
	first := c.text(c.lineStart(brace))
	return c.text(brace) == "{" && (first == "class" || first == "struct") && c.text(brace-1) != "="
}

// cName keeps the class of a method that is defined outside it: Table::Open.
func (c *code) cName(i int) string {
	name := c.text(i)
	if c.text(i-1) == "~" {
		name, i = "~"+name, i-1
	}
	if class := c.beforeAngles(i - 2); c.text(i-1) == "::" && c.isWord(class) {
		return c.text(class) + "::" + name
	}
	return name
}

var cSpecifiers = lexer.Set("const volatile noexcept override final throw try mutable & && [")

func isMacro(word string) bool { return strings.HasPrefix(word, "__") || word == strings.ToUpper(word) }

// cBody steps from the end of the parameters over specifiers, a trailing type and initializers, to where a body would open.
func (c *code) cBody(i int) int {
	for range maxLook {
		switch word := c.text(i); {
		case word == ":":
			return c.afterInitializers(i)
		case word == "->" || word == "requires":
			end, _ := c.bodyAfter(i-1, nil)
			return end
		case !cSpecifiers[word] && (!c.isWord(i) || !isMacro(word)):
			return i
		case c.isWord(i) && c.text(i+1) == "(":
			i = c.next(i + 1)
		default:
			i = c.next(i)
		}
	}
	return i
}

// afterInitializers steps over ": size(0), items{}". The brace of an initializer follows its name.
func (c *code) afterInitializers(i int) int {
	for n := 0; n < maxLook && !c.ends(i) && c.text(i) != ";"; n++ {
		if c.text(i) == "{" && !c.isWord(i-1) && c.text(i-1) != ">" {
			break
		}
		i = c.next(i)
	}
	return i
}

var declaresType = lexer.Set("new record class struct is case , @")

// methodName is nameBefore, less what only looks like a method: new a.Listener() {, record Point(int x) {.
func (c *code) methodName(open int, reserved map[string]bool) int {
	name := c.nameBefore(open, reserved)
	if name < 0 {
		return -1
	}
	first := name
	for n := 0; n < maxLook && c.text(first-1) == "."; n++ {
		first = c.beforeAngles(first - 2)
	}
	if declaresType[c.text(first-1)] {
		return -1
	}
	return name
}

func javaFunctions(c *code) (spans []span) {
	for i := range c.tokens {
		name := c.methodName(i, javaReserved)
		if name < 0 || c.isEnumConstant(name) {
			continue
		}
		body := c.next(i)
		if c.text(body) == "throws" {
			body, _ = c.bodyAfter(body, nil)
		}
		if c.text(body) == "{" {
			spans = append(spans, span{name: c.text(name), at: name, from: body, to: c.partner(body)})
		}
	}
	return spans
}

func (c *code) isEnumConstant(name int) bool {
	return c.text(name-1) == "{" && c.headerHas(name, "enum")
}

var cSharpAccessors = lexer.Set("get set init add remove")

func cSharpFunctions(c *code) (spans []span) {
	for i := 0; i < len(c.tokens); i++ {
		s, found := c.cSharpMethod(i)
		if !found {
			s, found = c.cSharpProperty(i)
		}
		if found {
			spans = append(spans, s)
			i = s.from
		}
	}
	return spans
}

var cSharpBodies = lexer.Set("=>")

func (c *code) cSharpMethod(open int) (span, bool) {
	name := c.methodName(open, cSharpReserved)
	if name < 0 {
		return span{}, false
	}
	body := c.next(open)
	chained := c.text(body) == ":" && (c.text(body+1) == "base" || c.text(body+1) == "this")
	if chained || c.text(body) == "where" {
		body, _ = c.bodyAfter(body, cSharpBodies)
	}
	// A base class with arguments ends the head of a class, and a pattern starts the arm of a switch.
	if c.text(name-1) == ":" || c.text(body) == "=>" && c.text(c.partner(name)-1) == "switch" {
		return span{}, false
	}
	s, found := c.cSharpBody(c.text(name), name, body)
	// An engine or a designer calls the handlers of events.
	s.public = strings.HasPrefix(s.name, "On") || strings.Contains(s.name, "_")
	return s, found
}

// cSharpProperty finds an accessor, and a property that is an expression: int Area => width * height;.
func (c *code) cSharpProperty(i int) (span, bool) {
	if !c.isWord(i) || c.text(i+1) != "{" && c.text(i+1) != "=>" || c.text(c.partner(i)) != "{" {
		return span{}, false
	}
	name := i
	if cSharpAccessors[c.text(i)] {
		name = c.partner(i) - 1
	} else if c.text(i+1) == "{" || !c.headerHas(i, "class", "struct", "record", "interface") || c.lineHas(i, "=") {
		return span{}, false
	}
	s, found := c.cSharpBody(c.text(name), i, i+1)
	s.public = true
	s.documented = c.commented(c.declarationStart(name), name)
	if !c.isWord(name) {
		s.name = "this[]"
	}
	return s, found
}

func (c *code) cSharpBody(name string, at, body int) (span, bool) {
	s := span{name: name, at: at, from: body}
	switch c.text(body) {
	case "{":
		s.to = c.partner(body)
	case "=>":
		s.to = c.expressionEnd(c.declarationStart(at), body)
	default:
		return span{}, false
	}
	return s, true
}
