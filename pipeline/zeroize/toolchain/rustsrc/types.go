package rustsrc

import "strconv"

// Type is a struct, an enum or a union.
type Type struct {
	Item
	// Keyword says which.
	Keyword string
	Fields  []Field
}

// Field is one of a struct, or of an enum's variant. In a tuple its Name is its Index.
type Field struct {
	Variant, Name string
	Index         int
	// Type is as the source spells it.
	Type       string
	Line       int
	Attributes string
}

func (f *File) addType(keyword int) {
	item, rest := f.item(keyword)
	t := &Type{Item: item, Keyword: f.at(keyword)}
	end := f.seek(rest, "{", ";")
	if end >= len(f.tokens) {
		return
	}
	t.End = f.offset(f.after(end)-1) + 1
	switch {
	case t.Keyword == "enum":
		for _, start := range f.entries(end) {
			name := f.pastAttributes(start)
			t.Fields = append(t.Fields, f.fields(f.at(name), name+1)...)
		}
	case f.at(rest) == "(":
		t.Fields = f.fields("", rest)
	default:
		t.Fields = f.fields("", end)
	}
	f.Types = append(f.Types, t)
}

// entries returns where each entry of a list in brackets begins.
func (f *File) entries(open int) []int {
	if f.at(open) != "{" && f.at(open) != "(" {
		return nil
	}
	var starts []int
	for i := open + 1; i < f.tokens[open].pair; i = f.seek(i, ",") + 1 {
		starts = append(starts, i)
	}
	return starts
}

func (f *File) pastAttributes(i int) int {
	for f.at(i) == "#" && f.at(i+1) == "[" {
		i = f.after(i + 1)
	}
	return i
}

func (f *File) fields(variant string, open int) []Field {
	var fields []Field
	for index, start := range f.entries(open) {
		i := f.pastAttributes(start)
		field := Field{Variant: variant, Name: strconv.Itoa(index), Index: index}
		field.Line, field.Attributes = f.LineAt(f.offset(i)), f.between(start, i)
		if f.at(i) == "pub" {
			i++
			if f.at(i) == "(" && f.at(f.after(i)) != "," && f.at(f.after(i)) != ")" {
				i = f.after(i)
			}
		}
		if f.at(open) == "{" {
			field.Name = f.at(i)
			i += 2
		}
		field.Type = f.between(i, f.seek(i, ","))
		fields = append(fields, field)
	}
	return fields
}
