package syntax

import (
	"strings"

	"auditdesk/pipeline/assess/collect/lexer"
)

// This file finds the functions of the languages that start one with a keyword and put its body in braces.

// bodyAfter finds the brace that opens the body of the declaration at i. It stops early at any of the stops.
func (c *code) bodyAfter(at int, stops map[string]bool) (end int, isBody bool) {
	i := at + 1
	for n := 0; n < maxLook && !c.ends(i) && c.text(i) != "{" && c.text(i) != ";"; n++ {
		if stops[c.text(i)] && i > at+1 && !c.isMember(i) {
			break
		}
		i = c.next(i)
	}
	return i, c.text(i) == "{"
}

// declared is the function whose keyword is at i, if it has a body in braces.
func (c *code) declared(at int, name string, stops map[string]bool) []span {
	body, found := c.bodyAfter(at, stops)
	if !found {
		c.describe(name, at)
		return nil
	}
	return []span{{name: name, at: at, from: body, to: c.partner(body)}}
}

// nameAfter is the name that follows a keyword, or the keyword itself, as with init.
func (c *code) nameAfter(i int) string {
	if c.token(i+1).Kind == lexer.Punct {
		return c.text(i)
	}
	return strings.Trim(c.text(i+1), "`")
}

func rustFunctions(c *code) (spans []span) {
	testsEnd := -1
	for i := range c.tokens {
		if c.text(i) == "#" && c.text(i+1) == "[" && c.marksRustTests(i+1) {
			if body, found := c.bodyAfter(i, nil); found {
				testsEnd = max(testsEnd, c.partner(body))
			}
		}
		if c.text(i) != "fn" || !c.isWord(i+1) {
			continue
		}
		for _, s := range c.declared(i, c.text(i+1), nil) {
			implements := c.headerHas(i, "for")
			s.documented, s.test = implements, i < testsEnd
			s.private = c.text(c.lineStart(i)) != "pub" && !implements && !s.test && !c.headerHas(i, "trait", "!", "=>")
			spans = append(spans, s)
		}
	}
	return spans
}

// marksRustTests recognises the brackets of #[test], #[cfg(test)] and #[cfg(all(test, unix))].
func (c *code) marksRustTests(open int) bool {
	i := open + 1
	for i < open+maxLook && (c.text(i) == "cfg" || c.text(i) == "all") && c.text(i+1) == "(" {
		i += 2
	}
	return c.text(i) == "test"
}

var solidityKeywords = lexer.Set("function modifier constructor fallback receive")

func solidityFunctions(c *code) (spans []span) {
	for i := range c.tokens {
		named := c.text(i) == "function" || c.text(i) == "modifier"
		if !c.isKeyword(i, solidityKeywords) || c.text(i-1) == "function" || named != c.isWord(i+1) {
			continue
		}
		for _, s := range c.declared(i, c.nameAfter(i), solidityKeywords) {
			// The visibility follows the parameters.
			for j := i; j < s.from; j = c.next(j) {
				s.private = s.private || c.text(j) == "private"
				s.documented = s.documented || c.text(j) == "override"
			}
			spans = append(spans, s)
		}
	}
	return spans
}

var phpKeywords = lexer.Set("function")

func phpFunctions(c *code) (spans []span) {
	for i := range c.tokens {
		if !c.isKeyword(i, phpKeywords) || c.text(i-1) == "use" {
			continue
		}
		name := i + 1
		if c.text(name) == "&" {
			name++
		}
		if c.isWord(name) {
			spans = append(spans, c.declared(i, c.text(name), nil)...)
		} else if body, found := c.bodyAfter(i, nil); found {
			spans = append(spans, span{name: c.variableOf(i), at: i, from: body, to: c.partner(body), closure: true})
		}
	}
	return spans
}

var (
	swiftKeywords = lexer.Set("func init deinit subscript")
	swiftStops    = lexer.Set("func init deinit subscript var let case class struct enum typealias associatedtype")
)

func swiftFunctions(c *code) (spans []span) {
	for i := range c.tokens {
		switch {
		case c.isKeyword(i, swiftKeywords) && c.text(i-1) != "func" && c.text(i-1) != "import":
			name := c.nameAfter(i)
			for _, s := range c.declared(i, name, swiftStops) {
				s.public = swiftKeywords[name]
				spans = append(spans, s)
			}
		case c.text(i) == "var" && c.text(i+2) == ":":
			spans = append(spans, c.swiftProperty(i)...)
		}
	}
	return spans
}

// swiftProperty is the computed property at i: var area: Int { width * height }.
func (c *code) swiftProperty(at int) []span {
	i := at + 1
	for n := 0; n < maxLook && !c.token(i).First && !c.ends(i) && c.text(i) != "=" && c.text(i) != "{"; n++ {
		i = c.next(i)
	}
	requirement := c.text(i+1) == "get" && c.text(i+2) != "{"
	if c.text(i) != "{" || requirement {
		return nil
	}
	return []span{{name: c.nameAfter(at), at: at, from: i, to: c.partner(i), public: true}}
}

var (
	kotlinStops     = lexer.Set("= fun val var class object interface constructor init typealias")
	kotlinAccessors = lexer.Set("get set")
)

func kotlinFunctions(c *code) (spans []span) {
	property := ""
	for i := range c.tokens {
		if !c.isWord(i) || c.isMember(i) {
			continue
		}
		switch word := c.text(i); {
		case word == "val" || word == "var":
			property = c.nameAfter(i)
		case word == "fun" && c.text(i+1) != "interface":
			spans = append(spans, c.kotlinFunction(i, c.kotlinName(i))...)
		case c.isKotlinInitializer(i):
			spans = append(spans, c.kotlinFunction(i, word)...)
		case c.isKotlinAccessor(i):
			spans = append(spans, c.kotlinFunction(i, property)...)
		}
	}
	return spans
}

// isKotlinInitializer leaves out the primary constructor, whose braces are the body of its class.
func (c *code) isKotlinInitializer(i int) bool {
	if c.text(i) == "constructor" {
		return c.text(i+1) == "(" && c.headerHas(i, "class") && c.text(c.partner(i)) == "{" && !c.lineHas(i, "class")
	}
	return c.text(i) == "init" && c.text(i+1) == "{"
}

func (c *code) lineHas(at int, word string) bool {
	for i := c.lineStart(at); i < at; i = c.next(i) {
		if c.text(i) == word {
			return true
		}
	}
	return false
}

func (c *code) isKotlinAccessor(i int) bool {
	if !kotlinAccessors[c.text(i)] || c.text(i+1) != "(" || c.text(i-1) == "fun" {
		return false
	}
	inside, after := c.partner(i+1)-(i+2), c.text(c.next(i+1))
	fits := c.text(i) == "get" && inside == 0 || c.text(i) == "set" && inside == 1 && c.isWord(i+2)
	return fits && (after == "=" || after == "{")
}

// kotlinName is the word before the parameters: fun <T> List<T>.name(). An anonymous function has none.
func (c *code) kotlinName(at int) string {
	for i := at + 1; i < at+maxLook && !c.ends(i); i = c.next(i) {
		if c.text(i) == "(" && i > at+1 && c.token(i-1).Kind != lexer.Punct {
			return strings.Trim(c.text(i-1), "`")
		}
		if c.text(i) == "{" || c.text(i) == "=" {
			break
		}
	}
	return ""
}

func (c *code) kotlinFunction(at int, name string) []span {
	end, _ := c.bodyAfter(at, kotlinStops)
	if c.text(end) == "=" {
		return []span{{name: name, at: at, from: end, to: c.expressionEnd(at, end)}}
	}
	return c.declared(at, name, kotlinStops)
}
