// Package cxx reads the mangled names of C++ functions and classes.
package cxx

import (
	"slices"
	"strings"
	"sync"

	"github.com/ianlancetaylor/demangle"
)

// Kind says what a symbol stands for.
type Kind int

// The kinds of symbol.
const (
	// NotMangled is a symbol of C, or one that cannot be read.
	NotMangled Kind = iota
	// Ordinary is a function, a variable or a class that goes by an identifier.
	Ordinary
	Constructor
	Destructor
	Operator
)

// Param is the type of a parameter, as far as it tells the overloads of the standard library apart.
type Param int

// The types of parameter.
const (
	Other Param = iota
	Size
	// ConstRef and RvalueRef refer to a class.
	ConstRef
	RvalueRef
	VolatilePointer
)

// AnonymousNamespace stands for one in a Scope.
const AnonymousNamespace = "(anonymous namespace)"

// Name is a demangled symbol. For _ZNKSt6vectorIhSaIhEE4sizeEv the Scope is std and vector, and the Base is size.
type Name struct {
	Kind Kind
	// Scope lists the namespaces and classes around it, outermost first, without their template arguments.
	Scope []string
	// Base is its own name: that of the class for a constructor or destructor, and one such as operator[] for an operator.
	Base   string
	Params []Param
	// Template is set if it has template arguments of its own, and InTemplate if a class around it has.
	Template, InTemplate bool
	// Const is set for a const method, and Local for what is declared inside a function.
	Const, Local bool
}

// parsed holds a Name for each symbol. Most are the standard library's, which every unit repeats.
var parsed sync.Map

// Parse demangles a symbol. The caller must not change the result's slices.
func Parse(symbol string) Name {
	if !strings.HasPrefix(symbol, "_Z") {
		return Name{}
	}
	if known, ok := parsed.Load(symbol); ok {
		return known.(Name)
	}
	// The symbol is a slice of a unit's IR, which must not stay in memory for its sake.
	symbol = strings.Clone(symbol)
	var name Name
	if tree, err := demangle.ToAST(symbol); err == nil {
		name.read(tree)
	}
	parsed.Store(symbol, name)
	return name
}

func (n *Name) read(tree demangle.AST) {
	switch node := tree.(type) {
	case *demangle.Clone:
		n.read(node.Base)
	case *demangle.Special:
		// The type name or the table of virtual methods of a class.
		n.read(node.Val)
	case *demangle.Typed:
		n.read(node.Name)
		n.readSignature(node.Type)
	case *demangle.TaggedName:
		n.read(node.Name)
	case *demangle.Template:
		n.read(node.Name)
		n.Template = true
	case *demangle.Qualified:
		n.readQualified(node)
	case *demangle.Constructor:
		n.Kind = Constructor
	case *demangle.Destructor:
		n.Kind = Destructor
	case *demangle.Operator:
		n.Kind, n.Base = Operator, "operator"+node.Name
	case *demangle.Name:
		n.Kind, n.Base = Ordinary, node.Name
	default:
		n.Kind, n.Base = Ordinary, ""
	}
}

// readQualified reads scope::name. Base keeps the scope's name until the inner name replaces it, which a constructor does not.
func (n *Name) readQualified(node *demangle.Qualified) {
	if node.LocalName {
		n.Local = true
	} else {
		n.read(node.Scope)
		n.Scope = append(n.Scope, n.Base)
		n.InTemplate, n.Template = n.InTemplate || n.Template, false
	}
	n.read(node.Name)
}

func (n *Name) readSignature(tree demangle.AST) {
	if method, ok := tree.(*demangle.MethodWithQualifiers); ok {
		n.Const, tree = hasQualifier(method.Qualifiers, "const"), method.Method
	}
	if function, ok := tree.(*demangle.FunctionType); ok {
		for _, arg := range function.Args {
			n.Params = append(n.Params, param(arg))
		}
	}
}

func param(tree demangle.AST) Param {
	switch node := tree.(type) {
	case *demangle.BuiltinType:
		if node.Name == "unsigned long" || node.Name == "unsigned int" {
			return Size
		}
	case *demangle.RvalueReferenceType:
		if isClass(node.Base) {
			return RvalueRef
		}
	case *demangle.ReferenceType:
		if to, ok := node.Base.(*demangle.TypeWithQualifiers); ok && hasQualifier(to.Qualifiers, "const") && isClass(to.Base) {
			return ConstRef
		}
	case *demangle.PointerType:
		if to, ok := node.Base.(*demangle.TypeWithQualifiers); ok && hasQualifier(to.Qualifiers, "volatile") {
			return VolatilePointer
		}
	}
	return Other
}

func isClass(tree demangle.AST) bool {
	_, builtin := tree.(*demangle.BuiltinType)
	return !builtin
}

func hasQualifier(tree demangle.AST, word string) bool {
	list, ok := tree.(*demangle.Qualifiers)
	return ok && slices.ContainsFunc(list.Qualifiers, func(node demangle.AST) bool {
		qualifier, ok := node.(*demangle.Qualifier)
		return ok && qualifier.Name == word
	})
}

// Takes reports whether a function has just these parameters.
func (n Name) Takes(params ...Param) bool { return slices.Equal(n.Params, params) }

// Identifiers returns the names in it that stand in the source as identifiers, outermost first.
func (n Name) Identifiers() []string {
	all := slices.Clone(n.Scope)
	if n.Kind == Ordinary {
		all = append(all, n.Base)
	}
	return slices.DeleteFunc(all, func(name string) bool { return name == "" || name == AnonymousNamespace })
}

// InStd reports whether it belongs to the standard library.
func (n Name) InStd() bool { return len(n.Scope) > 0 && n.Scope[0] == "std" }

// inlineNamespaces are those of libstdc++, libc++ and Android's libc++.
var inlineNamespaces = []string{"__cxx11", "__1", "__ndk1"}

// StdClass returns the class of the standard library that it is a member of, such as "vector", or "".
func (n Name) StdClass() string {
	if !n.InStd() {
		return ""
	}
	for _, name := range n.Scope[1:] {
		if !slices.Contains(inlineNamespaces, name) {
			return name
		}
	}
	return ""
}

// IsStdFunction reports whether it is one of these functions of the standard library, outside any class.
func (n Name) IsStdFunction(names ...string) bool {
	return n.InStd() && n.StdClass() == "" && slices.Contains(names, n.Base)
}

// A class has up to three destructors, which demangle alike: D0 also frees the object, D1 ends all of it, and D2 ends its members.

// EndsObject reports whether a symbol is that of a destructor which leaves the object's memory allocated.
func EndsObject(symbol string) bool {
	return EndsMembers(symbol) || Parse(symbol).Kind == Destructor && strings.HasSuffix(symbol, "D1Ev")
}

// EndsMembers reports whether a symbol is that of the destructor which the other two call.
func EndsMembers(symbol string) bool {
	return Parse(symbol).Kind == Destructor && strings.HasSuffix(symbol, "D2Ev")
}
