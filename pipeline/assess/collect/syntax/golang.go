package syntax

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"auditdesk/pipeline/assess/collect/lexer"
)

// goFile gathers the functions of one Go file.
type goFile struct {
	positions *token.FileSet
	comments  []lexer.Comment
	functions []Function
	// variables names the closures that are given to a variable or a field.
	variables map[ast.Expr]string
}

func goFunctions(text string, comments []lexer.Comment) (functions []Function, unbalanced bool) {
	f := &goFile{positions: token.NewFileSet(), comments: comments, variables: map[ast.Expr]string{}}
	parsed, err := parser.ParseFile(f.positions, "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil, true
	}
	ast.Walk(&goVisitor{f, -1}, parsed)
	return f.functions, false
}

// goVisitor walks the inside of one function, or of none at -1.
type goVisitor struct {
	*goFile
	function int
}

func (v *goVisitor) Visit(node ast.Node) ast.Visitor {
	switch n := node.(type) {
	case *ast.FuncDecl:
		if n.Body == nil {
			return nil
		}
		name := n.Name.Name
		return v.enter(n, Function{Name: name, Private: !n.Name.IsExported() && !entryPoints[name] && !v.hasPragma(n)})
	case *ast.FuncLit:
		return v.enter(n, v.closure(n))
	case *ast.AssignStmt:
		for i := range min(len(n.Lhs), len(n.Rhs)) {
			v.name(n.Rhs[i], n.Lhs[i])
		}
	case *ast.ValueSpec:
		for i := range min(len(n.Names), len(n.Values)) {
			v.name(n.Values[i], n.Names[i])
		}
	case *ast.KeyValueExpr:
		// A field such as Run says less than the name of the function around it.
		if v.function < 0 {
			v.name(n.Value, n.Key)
		}
	default:
		if v.function >= 0 {
			v.functions[v.function].add(goBranch(node))
		}
	}
	return v
}

func goBranch(node ast.Node) branch {
	switch n := node.(type) {
	case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt:
		return plainBranch
	case *ast.CaseClause:
		if n.List != nil {
			return armBranch
		}
	case *ast.CommClause:
		if n.Comm != nil {
			return plainBranch
		}
	case *ast.BinaryExpr:
		if n.Op == token.LAND || n.Op == token.LOR {
			return plainBranch
		}
	}
	return noBranch
}

func (v *goVisitor) closure(literal *ast.FuncLit) Function {
	if name := v.variables[literal]; name != "" {
		return Function{Name: name}
	}
	if v.function < 0 {
		return Function{Name: Anonymous}
	}
	host := v.functions[v.function]
	return Function{Name: host.Name, Documented: host.Documented}
}

func (f *goFile) name(value, variable ast.Expr) {
	if _, closure := value.(*ast.FuncLit); !closure {
		return
	}
	switch v := variable.(type) {
	case *ast.Ident:
		f.variables[value] = v.Name
	case *ast.SelectorExpr:
		f.variables[value] = v.Sel.Name
	}
}

// line ignores //line comments, which would name a place in another file.
func (f *goFile) line(at token.Pos) int { return f.positions.PositionFor(at, false).Line }

func (f *goFile) enter(node ast.Node, function Function) ast.Visitor {
	function.Line, function.EndLine = f.line(node.Pos()), f.line(node.End()-1)
	function.Complexity = 1
	function.Documented = function.Documented || explained(f.comments, function.Line, function.Line)
	f.functions = append(f.functions, function)
	return &goVisitor{f, len(f.functions) - 1}
}

// hasPragma reports whether the line above a function hands it to the linker or to C.
func (f *goFile) hasPragma(function *ast.FuncDecl) bool {
	i := commentsBefore(f.comments, f.line(function.Pos()))
	if i == 0 || f.comments[i-1].EndLine != f.line(function.Pos())-1 {
		return false
	}
	text := f.comments[i-1].Text
	return strings.HasPrefix(text, "//go:") || strings.HasPrefix(text, "//export ") || strings.HasPrefix(text, "//nolint")
}
