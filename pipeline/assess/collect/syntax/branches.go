package syntax

import "auditdesk/pipeline/assess/collect/lexer"

// level is what is known inside one pair of brackets.
type level struct {
	// questions counts the question marks that a colon would make ternaries.
	questions int
	// awaitsArms is set between a match, when or switch and its block, and holdsArms inside that block.
	awaitsArms, holdsArms bool
	arms                  int
}

// branch is what a token adds to its function.
type branch uint8

const (
	noBranch branch = iota
	plainBranch
	// armBranch is one of the cases of a switch.
	armBranch
)

var startsArm = lexer.Set("case when in => ->")

func (c *code) branches() []branch {
	branches := make([]branch, len(c.tokens))
	levels := []level{{}}
	for i, t := range c.tokens {
		here := &levels[len(levels)-1]
		switch step := bracketStep(t); {
		case step > 0:
			arms := here.awaitsArms && t.Text == "{" && c.text(i-1) != "unsafe"
			here.awaitsArms = here.awaitsArms && !arms
			levels = append(levels, level{holdsArms: arms})
		case step < 0:
			levels = levels[:len(levels)-1]
		case t.Kind == lexer.Word && c.wordBranches(i, here), t.Kind == lexer.Punct && c.operatorBranches(i, here):
			branches[i] = plainBranch
			if startsArm[t.Text] {
				branches[i] = armBranch
			}
		}
	}
	return branches
}

func (c *code) wordBranches(i int, here *level) bool {
	l := c.language
	if c.text(i) == l.arms.keyword && !c.isMember(i) {
		here.awaitsArms = true
		return false
	}
	return c.isKeyword(i, l.branchWords) && (l.isBranch == nil || l.isBranch(c, i, here))
}

func (c *code) operatorBranches(i int, here *level) bool {
	l := c.language
	switch text := c.text(i); text {
	case "&&", "||":
		return l.isBranch == nil || l.isBranch(c, i, here)
	case "?":
		if l.startsTernary != nil && l.startsTernary(c, i) {
			here.questions++
		}
	case ":":
		here.questions--
		if here.questions >= 0 {
			return true
		}
		here.questions = 0
	case ";":
		here.questions, here.awaitsArms = 0, false
	case l.arms.arrow:
		return here.holdsArms && c.armBranches(i, here)
	}
	return false
}

// arms describes a choice whose arms have an arrow and no keyword.
type arms struct {
	keyword, arrow string
	// fallback marks the default arm, which adds nothing. Without one, the first arm adds nothing.
	fallback string
}

func (c *code) armBranches(i int, here *level) bool {
	here.arms++
	if fallback := c.language.arms.fallback; fallback != "" {
		// A lambda in a statement of a switch has an arrow too, but no arm starts its block with "case".
		first := c.text(c.partner(i) + 1)
		return c.text(i-1) != fallback && first != "case" && (first != "default" || fallback == "default")
	}
	return here.arms > 1
}

// endsOperand reports whether the token at i can end a value, so that an operator after it is binary.
func (c *code) endsOperand(i int) bool {
	if c.token(i).Kind == lexer.Punct {
		return c.ends(i) || c.text(i) == "?" || c.text(i) == ">"
	}
	return !startsOperand[c.text(i)]
}

var startsOperand = lexer.Set("move return in async static mut if match while else")

var followsOptional = lexer.Set(": , > ) = ; extends super")

// plainTernary leaves out Java's List<?>, TypeScript's name?: and the like.
func plainTernary(c *code, i int) bool { return !followsOptional[c.text(i+1)] }

// scriptTernary also leaves out TypeScript's conditional type: T extends string ? A : B.
func scriptTernary(c *code, i int) bool {
	const maxType = 30
	for j, n := c.previous(i), 0; n < maxType && j >= 0 && !startsCondition[c.text(j)] && !c.opens(j-1); j, n = c.previous(j), n+1 {
		if c.text(j) == "extends" && !c.isMember(j) {
			return false
		}
	}
	return plainTernary(c, i)
}

var startsCondition = lexer.Set("= => ; : ? return class && || === !==")

// spacedTernary leaves out Swift's Int? and try?.
func spacedTernary(c *code, i int) bool { return c.token(i).Spaced }

// phpTernary leaves out the nullable ?int, and counts ?: as it tests truth.
func phpTernary(c *code, i int) bool {
	return c.endsOperand(i-1) || c.text(i-1) == "++" || c.text(i-1) == "--"
}

// cBranch leaves out the && of a reference: auto&& item, static_cast<T&&>(item).
func cBranch(c *code, i int, _ *level) bool {
	if c.text(i) != "&&" {
		return true
	}
	typeSuffix := !c.token(i).Spaced && c.token(i+1).Spaced && !c.token(i+1).First
	return !typeSuffix && c.text(i-1) != "auto" && !followsOptional[c.text(i+1)]
}

// cSharpBranch leaves out goto case, and counts when only as a guard.
func cSharpBranch(c *code, i int, _ *level) bool {
	if c.text(i) == "when" {
		return c.endsOperand(i-1) && (c.token(i+1).Kind != lexer.Punct || c.text(i+1) == "(" || c.text(i+1) == "!")
	}
	return c.text(i-1) != "goto"
}

// rustBranch leaves out the closure ||, the reference &&, for<'a> and impl Trait for Type.
func rustBranch(c *code, i int, _ *level) bool {
	switch c.text(i) {
	case "&&", "||":
		return c.endsOperand(i - 1)
	case "for":
		return c.text(i+1) != "<" && c.text(c.lineStart(i)) != "impl"
	}
	return true
}

var takesPattern = lexer.Set("if guard for while ,")

// swiftBranch leaves out the case of an enum or a condition, and the label in (for key: Key).
func swiftBranch(c *code, i int, here *level) bool {
	switch c.text(i) {
	case "case":
		return here.holdsArms && !takesPattern[c.text(i-1)]
	case "for":
		return c.text(c.partner(i)) != "("
	}
	return true
}

// pythonBranch counts case only where it is the keyword, and not for the default arm.
func pythonBranch(c *code, i int, _ *level) bool {
	if c.text(i) != "case" {
		return true
	}
	if !c.token(i).First || c.partner(i) >= 0 || c.text(i+1) == "_" && c.text(i+2) == ":" {
		return false
	}
	for j, n := i+1, 0; n < maxLook && !c.token(j).First; j, n = c.next(j), n+1 {
		if c.text(j) == ":" {
			return true
		}
	}
	return false
}

// rubyBranch counts in only as the arm of a case, and leaves out the empty parameters of a block.
func rubyBranch(c *code, i int, _ *level) bool {
	switch c.text(i) {
	case "in":
		return c.token(i).First
	case "||":
		return c.text(i-1) != "do" && c.text(i-1) != "{"
	}
	return c.text(i-1) != "def"
}
