package syntax

import (
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/assess/collect/lexer"
)

// declarationStart is the first token of the declaration at i, with the annotations and types on the lines above it.
func (c *code) declarationStart(at int) int {
	const maxLinesAbove = 12
	start := c.lineStart(at)
	for n := 0; n < maxLinesAbove && start > 0 && !c.opens(start-1); n++ {
		above := c.lineStart(c.previous(start))
		last := c.text(start - 1)
		finished := last == ";" || last == "}"
		typeAbove := c.language.typeFirst && (c.isWord(start-1) || last == "*" || last == ">" || last == "&")
		if !typeAbove && (finished || !c.isAnnotation(above)) {
			break
		}
		start = above
	}
	return start
}

func (c *code) isAnnotation(i int) bool {
	switch c.text(i) {
	case "@", "#", "sig", "__attribute__":
		return true
	case "[":
		return c.language.typeFirst && c.token(i).First
	}
	return false
}

type modifiers struct{ private, annotated, overrides bool }

func (c *code) modifiers(start, at int) (m modifiers) {
	for i := start; i < at; i = c.next(i) {
		word := c.text(i)
		m.private = m.private || c.language.private[word]
		m.annotated = m.annotated || c.isAnnotation(i) || word == "operator" || word == "extern"
		// Kotlin's actual implements what an expect declares.
		m.overrides = m.overrides || word == "override" || word == "Override" || word == "actual"
	}
	return m
}

// commented reports whether a doc comment stands above a declaration, or among its annotations.
func (c *code) commented(start, at int) bool {
	first := int(c.token(start).Line)
	// The block comment that C puts above a function often stands one blank line off.
	if i := commentsBefore(c.comments, first); i > 0 && strings.HasPrefix(c.comments[i-1].Text, "/*") {
		if c.comments[i-1].EndLine == first-2 && int(c.token(start-1).EndLine) < first-2 {
			first--
		}
	}
	return explained(c.comments, first, int(c.token(at).Line))
}

// explained reports whether the comments that end just above the first line, or before the last, hold prose.
func explained(comments []lexer.Comment, first, last int) bool {
	i := commentsBefore(comments, last)
	for n := 0; n < maxLook && i > 0; n++ {
		i--
		comment := comments[i]
		if comment.EndLine < first-1 || comment.Trailing && comment.EndLine < first {
			return false
		}
		if isProse(comment.Text) {
			return true
		}
		first = min(first, comment.Line)
	}
	return false
}

// commentsBefore counts the comments that end above a line.
func commentsBefore(comments []lexer.Comment, line int) int {
	n, _ := slices.BinarySearchFunc(comments, line, func(c lexer.Comment, line int) int { return c.EndLine - line })
	return n
}

// notProse matches a comment for a tool, or a marker: "//nolint:gocyclo", "# rubocop:disable", "// TODO: split".
var notProse = regexp.MustCompile(
	`^\W*(go:|nolint|NOLINT|noqa|lint:|eslint|biome-|prettier-|@ts-|rubocop:|pylint:|type:|swiftlint:|solhint-|TODO|FIXME|HACK|XXX|MARK:)`)

func isProse(comment string) bool {
	words := 0
	for word := range lexer.Words(comment) {
		// One "word" of a script without spaces is a sentence.
		words += 1 + len(word)/24
		if words >= 2 || word == "inheritdoc" || word == "inheritDoc" {
			return !notProse.MatchString(comment[:min(len(comment), 40)])
		}
	}
	return false
}

// describe notes a declaration without a body, if it has a doc comment.
func (c *code) describe(name string, at int) {
	if !c.describes[name] && c.commented(c.declarationStart(at), at) {
		c.describes[name] = true
		c.described = append(c.described, strings.Clone(name))
	}
}

var declaresVariable = lexer.Set("const let var")

// declaredOnLine is the variable that the line of the token at i declares, if any.
func (c *code) declaredOnLine(at int) string {
	for i := c.lineStart(at); i < at; i = c.next(i) {
		if declaresVariable[c.text(i)] && c.isWord(i+1) {
			return c.text(i + 1)
		}
	}
	return ""
}

// variableOf names the closure that starts at i after the variable or key that it is given to.
func (c *code) variableOf(i int) string {
	for c.text(i-1) == "async" || c.text(i-1) == "static" {
		i--
	}
	switch c.text(i - 1) {
	case "=":
		if name := c.declaredOnLine(i); name != "" && !c.isMember(i-2) && c.text(i-3) != "," {
			return name
		}
	case ":":
		if before := c.text(i - 3); before != "{" && before != "," {
			return ""
		}
	default:
		return ""
	}
	if c.isWord(i - 2) {
		return c.text(i - 2)
	}
	return ""
}
