// Package rustsrc finds in Rust source what MIR does not say: where types, fields and functions are declared,
// and where code can be inserted. It knows tokens and brackets, and expands no macro.
package rustsrc

import (
	"slices"
	"sort"
	"strings"
)

// File is one source file.
type File struct {
	Text      string
	Types     []*Type
	Functions []*Function

	tokens []token
	// lines has the offset at which each begins.
	lines []int
	// conditional is set if the whole file stands under a #![cfg].
	conditional bool
}

// Item is what all declarations have.
type Item struct {
	Name string
	Line int
	// Start is the offset behind its attributes, and End that behind its last token.
	Start, End int
	Attributes string
	Public     bool
	// Lifetimes and Generics are its parameters, each as it is declared.
	Lifetimes, Generics []string
	// Modules are the inline ones around it, the outermost first.
	Modules []string
	// Conditional is set under a #[cfg], and InMacro within a macro's definition or arguments.
	Conditional, InMacro bool
}

// Parse never fails: it finds less in a file that does not compile.
func Parse(text string) *File {
	f := &File{Text: text, tokens: tokenize(text), lines: []int{0}}
	for i := range len(text) {
		if text[i] == '\n' {
			f.lines = append(f.lines, i+1)
		}
	}
	for i := 0; f.at(i) == "#" && f.at(i+1) == "!" && f.at(i+2) == "["; i = f.after(i + 2) {
		f.conditional = f.conditional || f.at(i+3) == "cfg"
	}
	for i, t := range f.tokens {
		if !isName(f.at(i + 1)) {
			continue
		}
		switch t.text {
		case "struct", "enum", "union":
			f.addType(i)
		case "fn":
			f.addFunction(i)
		}
	}
	return f
}

func isName(text string) bool {
	return text != "" && (text[0] == '_' || text[0] >= 'a' && text[0] <= 'z' || text[0] >= 'A' && text[0] <= 'Z' || text[0] >= 0x80)
}

// LineAt returns the number of the line that holds an offset.
func (f *File) LineAt(offset int) int { return sort.SearchInts(f.lines, offset+1) }

// Offset is that of a line and a column, which counts characters from 1.
func (f *File) Offset(line, column int) int {
	if line < 1 || line > len(f.lines) {
		return len(f.Text)
	}
	start := f.lines[line-1]
	for i := range f.Text[start:] {
		column--
		if column <= 0 {
			return start + i
		}
	}
	return len(f.Text)
}

// Line returns a line without its indentation.
func (f *File) Line(number int) string {
	line, _, _ := strings.Cut(f.Text[f.Offset(number, 1):], "\n")
	return strings.TrimSpace(line)
}

// Mention returns the first line that has a name as an argument of a macro, or 0.
func (f *File) Mention(name string) int {
	for i, t := range f.tokens {
		if t.text == name && f.surroundings(i).InMacro {
			return f.LineAt(t.offset)
		}
	}
	return 0
}

var qualifiers = []string{"pub", "const", "async", "unsafe", "safe", "extern", "default"}

// item reads the declaration whose keyword is at a position, and returns the position behind its generics.
func (f *File) item(keyword int) (Item, int) {
	item := f.surroundings(keyword)
	item.Name, item.Line = f.at(keyword+1), f.LineAt(f.offset(keyword))
	start, attributes := f.head(keyword)
	item.Start, item.Attributes = f.offset(start), f.between(attributes, start)
	item.Public = f.at(start) == "pub" && f.at(start+1) != "("
	item.Conditional = item.Conditional || f.conditional || isConditional(item.Attributes)
	var rest int
	item.Lifetimes, item.Generics, rest = f.generics(keyword + 2)
	return item, rest
}

func isConditional(attributes string) bool { return strings.Contains(attributes, "[cfg(") }

// head goes back from a keyword to the first of its qualifiers, and to the first of its attributes.
func (f *File) head(keyword int) (start, attributes int) {
	start = f.firstQualifier(keyword)
	attributes = start
	for f.at(attributes-1) == "]" && f.at(f.tokens[attributes-1].pair-1) == "#" {
		attributes = f.tokens[attributes-1].pair - 1
	}
	return start, attributes
}

func (f *File) firstQualifier(i int) int {
	for {
		switch before := f.at(i - 1); {
		case before == ")" && f.at(f.tokens[i-1].pair-1) == "pub":
			i = f.tokens[i-1].pair
		case f.at(i-2) == "$" && isName(before):
			i -= 2
		case slices.Contains(qualifiers, before) || strings.HasPrefix(before, `"`):
			i--
		default:
			return i
		}
	}
}

func (f *File) generics(i int) (lifetimes, others []string, rest int) {
	if f.at(i) != "<" {
		return nil, nil, i
	}
	for f.at(i) == "<" || f.at(i) == "," {
		end := f.seek(i+1, ",", ">")
		if param := f.between(i+1, end); strings.HasPrefix(param, "'") {
			lifetimes = append(lifetimes, param)
		} else if param != "" {
			others = append(others, param)
		}
		i = end
	}
	return lifetimes, others, i + 1
}

// Parameters spells them twice for an impl block: `'a, const N: usize` and `'a, N`.
func (item *Item) Parameters() (declared, used string) {
	var declarations, names []string
	for _, param := range slices.Concat(item.Lifetimes, item.Generics) {
		param, _, _ = strings.Cut(param, " = ")
		name, _, _ := strings.Cut(strings.TrimPrefix(param, "const "), ":")
		declarations, names = append(declarations, param), append(names, strings.TrimSpace(name))
	}
	return strings.Join(declarations, ", "), strings.Join(names, ", ")
}

// maxDepth bounds the brackets that are followed outwards.
const maxDepth = 64

// surroundings fills in what an item has from the brackets around it.
func (f *File) surroundings(i int) Item {
	var item Item
	for depth := 0; depth < maxDepth && f.tokens[i].parent >= 0; depth++ {
		i = f.tokens[i].parent
		switch {
		case f.at(i-1) == "!" || f.at(i-3) == "macro_rules":
			item.InMacro = true
		case f.at(i-2) == "mod":
			item.Modules = slices.Insert(item.Modules, 0, f.at(i-1))
			start, attributes := f.head(i - 2)
			item.Conditional = item.Conditional || isConditional(f.between(attributes, start))
		default:
			// A function's body may be left out of the build, or be that of a test.
			item.Conditional = true
		}
	}
	return item
}
