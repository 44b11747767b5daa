// Package syntax measures one source file: its lines of code, and the complexity of each function.
//
// Go is parsed. For the other languages the brackets are paired, a finder gives each function's range of tokens,
// and every branch is charged to the innermost range around it:
//
//	int sign(int n) {          1 for the function
//	    if (n == 0) return 0;  1 for the if
//	    return n > 0 ? 1 : -1; 1 for the ternary, so 3
//	}
package syntax

import (
	"cmp"
	"slices"
	"strings"

	"auditdesk/pipeline/assess/collect/lexer"
)

// File is the measure of a source file.
type File struct {
	// Lines counts those with a token that is neither a comment nor a docstring.
	Lines int
	// Functions are in the order of the text. There are none where the language or the text cannot be followed.
	Functions []Function
	// Unbalanced is set where the language can be followed, and this text cannot.
	Unbalanced bool
	// Described names the functions that are declared with a doc comment and no body, as in a header.
	Described []string
}

// Function is a function, a method or a closure.
type Function struct {
	Name          string
	Line, EndLine int
	Complexity    int
	// Arms is the part of the complexity that the cases of a switch make up.
	Arms int
	// Documented is set by a doc comment, and on a method that overrides another and so has its contract.
	Documented bool
	// Private is set where only code that names the function can call it: not an export, a hook or an entry point.
	Private bool
	// Test is set inside Rust's #[cfg(test)].
	Test bool
}

func (f *Function) add(b branch) {
	if b != noBranch {
		f.Complexity++
	}
	if b == armBranch {
		f.Arms++
	}
}

// IsTable reports whether the function is little but a list of cases, which reads easily however long it is.
func (f Function) IsTable() bool { return f.Arms*4 >= f.Complexity*3 }

// BareName is the name as a search for words finds it, without JavaScript's #, Ruby's ? or a C++ class.
func (f Function) BareName() string {
	return strings.Trim(f.Name[strings.LastIndexByte(f.Name, ':')+1:], "#?!")
}

// TestLines counts the lines of the test functions inside a Rust file.
func (f File) TestLines() (n int) {
	for _, function := range f.Functions {
		if function.Test {
			n += function.EndLine - function.Line + 1
		}
	}
	return n
}

// FunctionAt names the innermost function around a line, if there is one.
func (f File) FunctionAt(line int) (name string) {
	for _, function := range f.Functions {
		if function.Line <= line && line <= function.EndLine && function.Name != Anonymous {
			name = function.Name
		}
	}
	return name
}

// Anonymous names a closure that has neither a variable nor a function around it.
const Anonymous = "(anonymous)"

// Reader measures files one after another. Source holds the tokens and comments of the last.
type Reader struct {
	lexer.Source
	partners []int32
}

// Read measures a text whose lines end in \n.
func (r *Reader) Read(text string, language *Language) File {
	r.Scan(text, language.dialect)
	file := File{Lines: countLines(r.Tokens, language.docstrings)}
	switch {
	case language.Name == "Go":
		file.Functions, file.Unbalanced = goFunctions(text, r.Comments)
	case language.find != nil:
		c, balanced := r.code(language)
		if balanced {
			file.Functions, file.Described = c.functions(), c.described
		}
		file.Unbalanced = !balanced || c.unbalanced
	}
	if file.Unbalanced {
		file.Functions = nil
	}
	// The names outlive the text.
	for i := range file.Functions {
		file.Functions[i].Name = strings.Clone(file.Functions[i].Name)
	}
	return file
}

// SizeOnly counts the lines of a text too large to follow, or written by a machine. Comments count as code.
func SizeOnly(text string) File {
	var file File
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			file.Lines++
		}
	}
	return file
}

func countLines(tokens []lexer.Token, docstrings bool) int {
	var lines, counted int32
	depth := 0
	for i, t := range tokens {
		if docstrings {
			depth += bracketStep(t)
			alone := t.First && (i+1 == len(tokens) || tokens[i+1].First)
			if t.Kind == lexer.Literal && depth == 0 && alone {
				continue
			}
		}
		if t.EndLine > counted {
			lines += t.EndLine - max(counted, t.Line-1)
			counted = t.EndLine
		}
	}
	return int(lines)
}

// span is a function as a range of tokens.
type span struct {
	// name is empty for a closure without a variable.
	name string
	// at is the token that declares it. Its branches lie after from, up to and including to.
	at, from, to int
	closure      bool
	// lambda is a closure without a body. It is a function only where there is none around it.
	lambda bool
	// public is set where the finder knows that code can call the function without naming it.
	public, documented, private, test bool
}

// functions charges each branch to the innermost function around it.
func (c *code) functions() []Function {
	spans := c.language.find(c)
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.from-b.from, b.to-a.to) })
	branches := c.branches()
	var functions []Function
	type entered struct{ index, to int }
	var open []entered
	for i := range c.tokens {
		for len(open) > 0 && open[len(open)-1].to < i {
			open = open[:len(open)-1]
		}
		var host *Function
		if len(open) > 0 {
			host = &functions[open[len(open)-1].index]
			host.add(branches[i])
		}
		for ; len(spans) > 0 && spans[0].from <= i; spans = spans[1:] {
			if !spans[0].lambda || host == nil {
				open = append(open, entered{len(functions), spans[0].to})
				functions = append(functions, c.function(spans[0], host))
			}
		}
	}
	return functions
}

func (c *code) function(s span, host *Function) Function {
	start := c.declarationStart(s.at)
	modifiers := c.modifiers(start, s.at)
	f := Function{
		Name:       s.name,
		Line:       int(c.token(s.at).Line),
		EndLine:    int(c.token(s.to).EndLine),
		Complexity: 1,
		Documented: s.documented || modifiers.overrides || c.commented(start, s.at) || c.describes[s.name],
		Test:       s.test,
	}
	hidden := s.private || modifiers.private
	f.Private = hidden && !s.public && !s.closure && !modifiers.annotated && !modifiers.overrides && !entryPoints[s.name]
	if s.name == "" {
		f.Name = cmp.Or(c.declaredOnLine(s.at), Anonymous)
		if host != nil {
			f.Name, f.Documented = host.Name, host.Documented
		}
	}
	return f
}

// entryPoints are private functions that a runtime calls by their name.
var entryPoints = lexer.Set(`main Main init _ readObject readObjectNoData readResolve writeObject writeReplace constructor
	__construct __clone __destruct __wakeup initialize initialize_copy initialize_dup initialize_clone method_missing respond_to_missing?
	Awake Start Update FixedUpdate LateUpdate`)
