package rustsrc

import "sort"

// Function is one that has a body.
type Function struct {
	Item
	// Body is the offset behind its opening brace and its inner attributes.
	Body int
	// Impl is nil unless it stands in an impl block or a trait.
	Impl *Impl
}

// Impl is an impl block. That of a trait's own methods has no Self.
type Impl struct {
	Self, Trait string
	Generics    []string
	End         int
}

func (f *File) addFunction(keyword int) {
	item, rest := f.item(keyword)
	body := f.seek(rest, "{", ";")
	if f.at(body) != "{" {
		return
	}
	item.End = f.offset(f.after(body)-1) + 1
	first := body + 1
	for f.at(first) == "#" && f.at(first+1) == "!" && f.at(first+2) == "[" {
		first = f.after(first + 2)
	}
	f.Functions = append(f.Functions, &Function{Item: item, Body: f.offset(first-1) + 1, Impl: f.impl(f.tokens[keyword].parent)})
}

// impl reads the head of the block that opens at a position, if that is an impl block or a trait.
func (f *File) impl(open int) *Impl {
	if open < 0 {
		return nil
	}
	keyword := f.seek(f.statement(open), "impl", "trait", "fn", "{")
	block := &Impl{End: f.offset(f.after(open)-1) + 1}
	switch f.at(keyword) {
	case "trait":
		block.Trait = f.at(keyword + 1)
	case "impl":
		var start int
		_, block.Generics, start = f.generics(keyword + 1)
		end := f.seek(start, "for", "where", "{")
		if f.at(end) == "for" {
			block.Trait, start = f.between(start, end), end+1
		}
		block.Self = f.between(start, f.seek(start, "where", "{"))
	default:
		return nil
	}
	return block
}

// FunctionAt returns the innermost function that holds an offset, or nil.
func (f *File) FunctionAt(offset int) (found *Function) {
	for _, function := range f.Functions {
		if function.Start <= offset && offset < function.End {
			found = function
		}
	}
	return found
}

// statement goes back from a token to the first of its statement, within the same brackets.
func (f *File) statement(i int) int {
	for i > f.tokens[i].parent+1 {
		before := f.tokens[i-1]
		if before.text == ";" || before.text == "}" && f.at(i) != "else" && f.at(i) != "." && f.at(i) != "=" {
			break
		}
		i--
		if before.pair >= 0 && before.pair < i {
			i = before.pair
		}
	}
	return i
}

// statementAt is statement for an offset, in the nearest block that holds statements. It returns -1 where there is none.
func (f *File) statementAt(offset int) int {
	i := sort.Search(len(f.tokens), func(i int) bool { return f.tokens[i].offset >= offset })
	for i >= 0 && i < len(f.tokens) {
		open := f.tokens[i].parent
		// The braces of a match or of a struct hold no statements.
		if f.at(open) == "{" && !f.opensMatch(open) && !f.opensStruct(open) {
			return f.statement(i)
		}
		i = open
	}
	return -1
}

func (f *File) opensMatch(brace int) bool {
	return f.at(f.seek(brace+1, ";", "=>", ",", "let")) == "=>"
}

// opensStruct matches `{ key: …` and `{ key, …`.
func (f *File) opensStruct(brace int) bool { return f.at(brace+2) == ":" || f.at(brace+2) == "," }

// BeforeStatement returns the offset of the statement that holds another.
func (f *File) BeforeStatement(offset int) (int, bool) {
	start := f.statementAt(offset)
	return f.offset(max(start, 0)), start >= 0
}

// Let is a let statement that gives a value.
type Let struct {
	// Pattern, Type and Value are its three parts. The Type may be empty.
	Pattern, Type, Value string
	// End is the offset behind its semicolon.
	End int
}

// LetAt returns the statement that declares the variable at an offset.
func (f *File) LetAt(offset int) (let Let, found bool) {
	start := f.pastAttributes(f.statementAt(offset))
	if f.at(start) != "let" {
		return let, false
	}
	colon := f.seek(start, ":", "=", ";")
	equals := f.seek(start, "=", ";")
	end := f.seek(start, ";")
	let = Let{Pattern: f.between(start+1, colon), Type: f.between(colon+1, equals), Value: f.between(equals+1, end), End: f.offset(end) + 1}
	return let, f.at(equals) == "=" && offset < f.offset(equals) && f.at(end) == ";"
}

// IsGeneric reports whether the function, or its impl block, has a parameter that is a type or a constant.
func (f *Function) IsGeneric() bool {
	return len(f.Generics) > 0 || f.Impl != nil && (len(f.Impl.Generics) > 0 || f.Impl.Self == "")
}
