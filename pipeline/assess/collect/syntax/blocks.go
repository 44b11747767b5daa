package syntax

import (
	"strings"

	"auditdesk/pipeline/assess/collect/lexer"
)

// This file finds the functions of the languages without braces: Python by indentation, Ruby by its end.

// pythonBlock is an open def or class.
type pythonBlock struct {
	indent int32
	// function indexes the spans, and is -1 for a class.
	function int
	// inherits is set on a class with a base, whose methods may be hooks that the base calls.
	inherits bool
	// documented is set on a class with a docstring, which is where its constructor is described.
	documented bool
}

func pythonFunctions(c *code) (spans []span) {
	open := []pythonBlock{{indent: -1, function: -1}}
	for i := 0; i <= len(c.tokens); i = c.next(i) {
		t := c.token(i)
		for t.First && open[len(open)-1].indent >= t.Indent {
			if f := open[len(open)-1].function; f >= 0 {
				spans[f].to = i - 1
			}
			open = open[:len(open)-1]
		}
		switch {
		case t.Text == "class":
			open = append(open, pythonBlock{indent: t.Indent, function: -1, inherits: c.text(i+2) == "(", documented: c.hasDocstring(i)})
		case t.Text == "def" && c.isWord(i+1):
			spans = append(spans, c.pythonFunction(i, open[len(open)-1]))
			open = append(open, pythonBlock{indent: t.Indent, function: len(spans) - 1})
		}
	}
	return spans
}

var colon = lexer.Set(":")

func (c *code) hasDocstring(at int) bool {
	end, _ := c.bodyAfter(at, colon)
	return c.token(end+1).Kind == lexer.Literal && c.token(end+2).First
}

func (c *code) pythonFunction(at int, around pythonBlock) span {
	name := c.text(at + 1)
	s := span{name: name, at: at, from: at, documented: c.hasDocstring(at), public: around.inherits}
	s.private = strings.HasPrefix(name, "_") && !strings.HasSuffix(name, "_")
	switch {
	case name == "__init__" || name == "__new__":
		s.documented = s.documented || around.documented
	case s.documented && around.indent >= 0 && around.function < 0:
		// A method of this name in a subclass overrides it.
		c.describes[name] = true
	}
	return s
}

var (
	rubyKeywords    = lexer.Set("def class module begin case do if unless while until for end private public protected")
	rubyModifiers   = lexer.Set("if unless while until")
	rubyLoops       = lexer.Set("while until for")
	beforeRubyValue = lexer.Set("then else do and or not begin")
)

// rubyBlock is a block that awaits its end.
type rubyBlock struct {
	// function indexes the spans, and is -1 for any other block.
	function int
	// private is set once the block has had a bare private.
	private bool
	// hooks is set on a module and on a class with a base, whose private methods other code may call.
	hooks bool
}

func rubyFunctions(c *code) (spans []span) {
	open := []rubyBlock{{function: -1}}
	for i := range c.tokens {
		if !c.isKeyword(i, rubyKeywords) || c.text(i-1) == "def" {
			continue
		}
		top := &open[len(open)-1]
		switch word := c.text(i); word {
		case "private", "public", "protected":
			if c.token(i + 1).First {
				top.private = word == "private"
			}
		case "def":
			s, endless := c.rubyMethod(i)
			s.private = top.private && !top.hooks
			spans = append(spans, s)
			if !endless {
				open = append(open, rubyBlock{function: len(spans) - 1})
			}
		case "end":
			if len(open) == 1 {
				c.unbalanced = true
				return nil
			}
			if top.function >= 0 {
				spans[top.function].to = i
			}
			open = open[:len(open)-1]
		default:
			if c.opensRubyBlock(i) {
				open = append(open, rubyBlock{function: -1, hooks: word == "module" || c.inherits(i)})
			}
		}
	}
	c.unbalanced = len(open) > 1
	return spans
}

func (c *code) inherits(class int) bool {
	for i := class + 1; i < class+maxLook && !c.token(i).First; i++ {
		if c.text(i) == "<" {
			return true
		}
	}
	return false
}

// opensRubyBlock leaves out a modifier, as in "return if done", and the do of a loop.
func (c *code) opensRubyBlock(i int) bool {
	word := c.text(i)
	if word == "do" {
		return !rubyLoops[c.text(c.lineStart(i))]
	}
	if !rubyModifiers[word] || c.token(i).First || beforeRubyValue[c.text(i-1)] {
		return true
	}
	return c.token(i-1).Kind == lexer.Punct && !c.ends(i-1) && c.text(i-1) != "?" && c.text(i-1) != "!"
}

// rubyMethod reads the def at i. An endless one, def area = width * height, has its range at once.
func (c *code) rubyMethod(at int) (s span, endless bool) {
	i := at + 1
	if c.text(i+1) == "." {
		i += 2
	}
	s = span{name: c.text(i), at: at, from: at, to: at}
	// The rest of an operator or of a setter's name follows without a space.
	for i++; i < at+maxLook && c.token(i).Kind == lexer.Punct && !c.token(i).Spaced && c.text(i) != "(" && c.text(i) != ";"; i++ {
		s.name += c.text(i)
		s.public = true
	}
	if c.text(i) == "(" {
		i = c.next(i)
	}
	if c.text(i) == "=" && !c.token(i).First {
		s.to = c.expressionEnd(at, i)
		return s, true
	}
	return s, false
}
