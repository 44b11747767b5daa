package syntax

import (
	"strings"

	"auditdesk/pipeline/assess/collect/lexer"
)

// scriptFunctions finds the functions, methods and arrows of JavaScript and TypeScript.
func scriptFunctions(c *code) (spans []span) {
	module := false
	// typeEnd is the end of the last return type or type alias, in which an arrow is part of a type.
	typeEnd := -1
	for i := range c.tokens {
		var s span
		found := false
		switch text := c.text(i); {
		case text == "import" || text == "export" || text == "require":
			module = true
		case c.startsType(i):
			typeEnd = c.expressionEnd(i, i)
		case i <= typeEnd:
		case text == "(":
			s, found = c.scriptFunction(i)
		case text == "=>":
			s, found = c.arrow(i)
		}
		if found {
			// In a script that is no module, a function at the top is a global.
			s.public = !module && !strings.HasPrefix(s.name, "#")
			spans = append(spans, s)
		}
	}
	return spans
}

func (c *code) startsType(i int) bool {
	declares := c.text(i) == "type" || c.text(i) == "interface"
	return declares && c.isWord(i+1) && (c.token(i).First || c.text(i-1) == "export") && c.text(i+1) != "as" && c.text(i+1) != "in"
}

var (
	beforeMethod = lexer.Set("{ } , ; * async static get set public private protected override abstract")
	notMethods   = lexer.Set("if for while switch catch with return await typeof")
)

// scriptFunction is the function or method whose parameters open at i.
func (c *code) scriptFunction(open int) (span, bool) {
	body := c.next(open)
	if c.text(body) != "{" && c.text(body) != ":" {
		return span{}, false
	}
	s, found := c.scriptHead(c.beforeAngles(open - 1))
	if !found {
		return span{}, false
	}
	if c.text(body) == ":" {
		body = c.afterType(body + 1)
	}
	if c.text(body) != "{" {
		c.describe(s.name, s.at)
		return span{}, false
	}
	s.from, s.to = open, c.partner(body)
	return s, true
}

// scriptHead reads what stands in front of the parameters, and ends at the given token.
func (c *code) scriptHead(last int) (span, bool) {
	keyword, name := last, ""
	if c.isWord(last) && c.text(last) != "function" {
		keyword, name = last-1, c.text(last)
	}
	if c.text(keyword) == "*" {
		keyword--
	}
	switch {
	case c.text(keyword) == "function" && name == "":
		return span{name: c.variableOf(keyword), at: keyword, closure: true}, true
	case c.text(keyword) == "function":
		return span{name: name, at: keyword, private: c.token(keyword).First && c.partner(keyword) < 0}, true
	case c.text(last) == "]":
		at := c.partner(last)
		return span{name: "[" + c.text(last-1) + "]", at: at, closure: true}, c.startsMember(at)
	case c.token(last).Kind == lexer.Literal:
		name = strings.Trim(c.text(last), `'"`)
	}
	return span{name: name, at: last, private: strings.HasPrefix(name, "#")}, name != "" && !notMethods[name] && c.startsMember(last)
}

func (c *code) startsMember(i int) bool {
	return beforeMethod[c.text(i-1)] || c.token(i).First && c.endsOperand(i-1)
}

var continuesType = lexer.Set(": | & < , => ? . extends is keyof typeof readonly asserts")

// afterType is the token after the type that starts at i. A brace where a type is due opens one, and no body.
func (c *code) afterType(i int) int {
	angles := 0
	for n := 0; n < maxLook && !c.ends(i) && c.text(i) != ";"; n++ {
		text, due := c.text(i), continuesType[c.text(i-1)]
		stops := text == "{" || text == "," || text == "=" || c.token(i).First && !continuesType[text]
		if angles == 0 && !due && stops {
			break
		}
		switch text {
		case "<":
			angles++
		case ">":
			angles--
		}
		i = c.next(i)
	}
	return i
}

// arrow is the function whose arrow is at i.
func (c *code) arrow(i int) (span, bool) {
	parameters := c.arrowParameters(i)
	start := c.beforeAngles(parameters-1) + 1
	s := span{name: c.variableOf(start), at: start, from: i, closure: true}
	if c.text(i+1) == "{" {
		s.from, s.to = parameters, c.partner(i+1)
		return s, true
	}
	s.lambda = true
	s.to = c.expressionEnd(start, i)
	for j := i + 1; j <= s.to; j = c.next(j) {
		if c.text(j) == "," {
			s.to = j - 1
		}
	}
	// After a colon outside an object it is the type of a field.
	return s, c.text(start-1) != ":" || s.name != ""
}

// arrowParameters is the first token of the parameters of the arrow at i, which a return type may follow.
func (c *code) arrowParameters(arrow int) int {
	plain := c.previous(arrow)
	if c.text(plain) == "(" && c.text(plain-1) == ":" {
		return plain
	}
	for i, n := plain, 0; n < maxLook && i > 0 && !c.opens(i-1); i, n = c.previous(i), n+1 {
		if c.text(i) == ":" && c.text(i-1) == ")" && c.text(c.previous(i)-1) != "?" {
			return c.previous(i)
		}
		if c.text(i) == ">" {
			i = min(i, c.beforeAngles(i)+1)
		} else if endsType[c.text(i)] {
			break
		}
	}
	return plain
}

var endsType = lexer.Set("= , ; => : ? return")
