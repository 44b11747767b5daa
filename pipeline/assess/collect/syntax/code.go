package syntax

import (
	"slices"
	"strings"

	"auditdesk/pipeline/assess/collect/lexer"
)

// maxLook bounds each search through neighbouring tokens, which keeps the time linear on any text.
const maxLook = 300

// code is a file's tokens with their brackets paired.
type code struct {
	language *Language
	tokens   []lexer.Token
	comments []lexer.Comment
	// partners holds, for a bracket, the index of the other one, and for any other token that of the bracket around it, or -1.
	partners []int32
	// unbalanced is set by a finder whose blocks do not pair up.
	unbalanced bool
	described  []string
	describes  map[string]bool
}

// code pairs the brackets: with every branch of each #if or, where those open a block twice, with the first only.
func (r *Reader) code(language *Language) (*code, bool) {
	c := &code{language: language, comments: r.Comments, describes: map[string]bool{}}
	r.partners = slices.Grow(r.partners[:0], len(r.Tokens))
	for _, firstOnly := range []bool{false, true} {
		c.tokens, c.partners = compiled(r.Tokens, firstOnly), r.partners
		if !r.Broken && c.pair() {
			return c, true
		}
	}
	return c, false
}

// compiled drops the directives, the code under #if 0 and, if asked, every branch but the first.
func compiled(tokens []lexer.Token, firstOnly bool) []lexer.Token {
	if !slices.ContainsFunc(tokens, func(t lexer.Token) bool { return t.Kind == lexer.Directive }) {
		return tokens
	}
	kept := make([]lexer.Token, 0, len(tokens))
	conditions := []condition{{}}
	for _, t := range tokens {
		if t.Kind == lexer.Directive {
			conditions = follow(conditions, strings.TrimSpace(t.Text[1:]), firstOnly)
		} else if !conditions[len(conditions)-1].off {
			kept = append(kept, t)
		}
	}
	return kept
}

// condition is an open #if. It is taken once one of its branches has been kept.
type condition struct{ off, taken bool }

func follow(open []condition, directive string, firstOnly bool) []condition {
	top := len(open) - 1
	switch {
	case strings.HasPrefix(directive, "if"):
		never := directive == "if 0" || strings.HasPrefix(directive, "if 0 ") || directive == "if false"
		return append(open, condition{off: never || open[top].off, taken: !never})
	case top == 0:
	case strings.HasPrefix(directive, "endif"):
		return open[:top]
	case strings.HasPrefix(directive, "el"):
		open[top] = condition{off: open[top-1].off || firstOnly && open[top].taken, taken: true}
	}
	return open
}

func bracketStep(t lexer.Token) int {
	if t.Kind != lexer.Punct {
		return 0
	}
	switch t.Text[0] {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

func (c *code) pair() bool {
	c.partners = c.partners[:len(c.tokens)]
	open := []int32{-1}
	for i, t := range c.tokens {
		top := open[len(open)-1]
		c.partners[i] = top
		switch bracketStep(t) {
		case 1:
			open = append(open, int32(i))
		case -1:
			if top < 0 || strings.IndexByte("([{", c.tokens[top].Text[0]) != strings.IndexByte(")]}", t.Text[0]) {
				return false
			}
			c.partners[top] = int32(i)
			open = open[:len(open)-1]
		}
	}
	return len(open) == 1
}

// token returns an empty token outside the file.
func (c *code) token(i int) *lexer.Token {
	if i < 0 || i >= len(c.tokens) {
		return &noToken
	}
	return &c.tokens[i]
}

var noToken = lexer.Token{Kind: lexer.Directive, First: true}

func (c *code) text(i int) string { return c.token(i).Text }

func (c *code) isWord(i int) bool { return c.token(i).Kind == lexer.Word }

func (c *code) opens(i int) bool { return bracketStep(*c.token(i)) > 0 }

// ends reports whether the group or the file ends at i.
func (c *code) ends(i int) bool { return i >= len(c.tokens) || bracketStep(*c.token(i)) < 0 }

func (c *code) partner(i int) int { return int(c.partners[i]) }

// next is the token after i, or after the group that i opens.
func (c *code) next(i int) int {
	if c.opens(i) {
		return c.partner(i) + 1
	}
	return i + 1
}

// previous is the token before i; where that closes a group, it is the group's first.
func (c *code) previous(i int) int {
	if i > 0 && i <= len(c.tokens) && c.ends(i-1) {
		return c.partner(i - 1)
	}
	return i - 1
}

// isMember reports whether the word at i follows a dot or the like, and so is no keyword.
func (c *code) isMember(i int) bool {
	switch c.text(i - 1) {
	case ".", "?.", "::":
		return true
	case "->", "?->":
		return c.language.arrowMembers
	}
	return false
}

// isKeyword reports whether the word at i is one of a set, and is used as neither a member nor a label.
func (c *code) isKeyword(i int, set map[string]bool) bool {
	return c.isWord(i) && set[c.text(i)] && !c.isMember(i) && c.text(i+1) != ":"
}

// lineStart is the first token of the line that holds i, taking a group as one token.
func (c *code) lineStart(i int) int {
	for n := 0; n < maxLook && !c.token(i).First; n++ {
		i = c.previous(i)
	}
	return i
}

// headerHas reports whether one of the words stands in the head of the block around the token at i.
func (c *code) headerHas(i int, words ...string) bool {
	if c.opens(i) || c.ends(i) {
		return false
	}
	head := c.previous(c.partner(i))
	for n := 0; n < maxLook && head >= 0 && c.text(head) != ";" && c.text(head) != "{"; n++ {
		if slices.Contains(words, c.text(head)) {
			return true
		}
		head = c.previous(head)
	}
	return false
}

var continuesLine = lexer.Set(". ?. ? : && || ?? else catch finally")

// expressionEnd is the last token of the expression that follows from, in a declaration at the given token.
func (c *code) expressionEnd(at, from int) int {
	i := from + 1
	for n := 0; n < maxLook && !c.ends(i) && c.text(i) != ";"; n++ {
		t := c.token(i)
		outdented := t.First && t.Indent <= c.token(at).Indent && i > from+1 && !continuesLine[t.Text]
		// The languages that put the type first always have the semicolon.
		if outdented && !c.language.typeFirst {
			break
		}
		i = c.next(i)
	}
	return i - 1
}

// beforeAngles is the token before the type parameters that end at i, or i if none do.
func (c *code) beforeAngles(i int) int {
	if c.text(i) != ">" {
		return i
	}
	depth := 0
	for j, n := i, 0; n < maxLook && j >= 0 && c.text(j) != ";"; j, n = c.previous(j), n+1 {
		switch c.text(j) {
		case ">":
			depth++
		case "<":
			depth--
		}
		if depth == 0 {
			return j - 1
		}
	}
	return i
}
