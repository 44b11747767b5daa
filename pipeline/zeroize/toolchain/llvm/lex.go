package llvm

import (
	"strconv"
	"strings"
)

// Value is an operand or a parameter.
type Value struct {
	Type string
	// Attrs are words such as "noundef byval(%struct.s) align 8".
	Attrs string
	// Text is the value as written: "%x", "@g", "32", "null" or a constant expression.
	Text string
}

// Int returns the value of an integer constant.
func (v Value) Int() (int64, bool) {
	if v.Text == "" || v.Text[0] != '-' && (v.Text[0] < '0' || v.Text[0] > '9') {
		return 0, false
	}
	n, err := strconv.ParseInt(v.Text, 10, 64)
	return n, err == nil
}

// Zero reports whether the value is a constant with no bit set.
func (v Value) Zero() bool {
	switch v.Text {
	case "0", "null", "zeroinitializer", "false", "0.000000e+00":
		return true
	}
	return false
}

// Pointer reports whether the value's type is a pointer.
func (v Value) Pointer() bool { return IsPointer(v.Type) }

// IsPointer reports whether an IR type is a pointer, typed or opaque.
func IsPointer(typ string) bool { return strings.HasPrefix(typ, "ptr") || strings.HasSuffix(typ, "*") }

// Global returns the symbol that the value names, through any constant expression, or "".
func (v Value) Global() string {
	if strings.HasPrefix(v.Text, "%") {
		return ""
	}
	for i := 0; i < len(v.Text); i++ {
		switch v.Text[i] {
		case '"':
			i = quoteEnd(v.Text, i)
		case '@':
			return unquote(v.Text[i+1 : nameEnd(v.Text, i+1)])
		}
	}
	return ""
}

// quoteEnd returns the index of the quote that closes the one at i. The IR writes an inner quote as \22.
func quoteEnd(s string, i int) int {
	if n := strings.IndexByte(s[i+1:], '"'); n >= 0 {
		return i + 1 + n
	}
	return len(s) - 1
}

// nameEnd returns the index just past the name, bare or quoted, that starts at i.
func nameEnd(s string, i int) int {
	if i < len(s) && s[i] == '"' {
		return quoteEnd(s, i) + 1
	}
	for i < len(s) && !strings.ContainsRune(" ,()[]{}<>*:=", rune(s[i])) {
		i++
	}
	return i
}

// unquote takes the quotes off a name or string and decodes its \XX escapes.
func unquote(s string) string {
	if len(s) < 2 || s[0] != '"' {
		return s
	}
	s = s[1 : len(s)-1]
	if !strings.Contains(s, `\`) {
		return s
	}
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) && s[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out.WriteByte(c)
	}
	return out.String()
}

// groupEnd returns the index just past the bracket that closes the one at i.
func groupEnd(s string, i int) int {
	for depth := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			i = quoteEnd(s, i)
		case '(', '[', '{', '<':
			depth++
		case ')', ']', '}', '>':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(s)
}

// cut splits s at the first sep outside brackets and quotes.
func cut(s string, sep byte) (before, after string) {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case sep:
			return s[:i], strings.TrimLeft(s[i+1:], " ")
		case '"':
			i = quoteEnd(s, i)
		case '(', '[', '{', '<':
			i = groupEnd(s, i) - 1
		}
	}
	return s, ""
}

// split cuts s at every sep outside brackets and quotes.
func split(s string, sep byte) []string {
	parts := make([]string, 0, 4)
	for s = strings.TrimSpace(s); s != ""; {
		var part string
		part, s = cut(s, sep)
		parts = append(parts, part)
	}
	return parts
}

// inner returns what lies between a group's first and last character.
func inner(group string) string {
	if len(group) < 2 {
		return ""
	}
	return strings.TrimSpace(group[1 : len(group)-1])
}

func startsType(word string) bool {
	if word == "" {
		return false
	}
	if strings.ContainsRune("%[{<", rune(word[0])) || len(word) > 1 && word[0] == 'i' && word[1] >= '0' && word[1] <= '9' {
		return true
	}
	switch strings.TrimRight(word, "*,") {
	case "void", "ptr", "half", "bfloat", "float", "double", "fp128", "x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx",
		"label", "metadata", "token":
		return true
	}
	return false
}

// skipToType drops leading keywords such as "inbounds" or "dso_local noundef".
func skipToType(s string) string {
	for s != "" {
		word, rest := cut(s, ' ')
		if startsType(word) {
			break
		}
		s = rest
	}
	return s
}

// cutType splits off the type that s begins with.
func cutType(s string) (typ, rest string) {
	_, rest = cut(s, ' ')
	for strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "addrspace(") {
		_, rest = cut(rest, ' ')
	}
	return strings.TrimSpace(s[:len(s)-len(rest)]), rest
}

func startsValue(word string) bool {
	if word == "" || strings.ContainsRune(`%@!-0123456789[{<`, rune(word[0])) || strings.HasPrefix(word, `c"`) {
		return true
	}
	switch word {
	case "null", "undef", "poison", "true", "false", "zeroinitializer", "none", "splat", "getelementptr", "bitcast",
		"inttoptr", "ptrtoint", "addrspacecast", "trunc", "zext", "sext", "add", "sub", "mul", "and", "or", "xor", "icmp", "select":
		return true
	}
	return strings.HasPrefix(word, "blockaddress(")
}

// parseValue reads "type attributes value".
func parseValue(s string) Value {
	typ, all := cutType(s)
	rest := all
	for rest != "" {
		word, after := cut(rest, ' ')
		if startsValue(word) {
			break
		}
		if word == "align" {
			_, after = cut(after, ' ')
		}
		rest = after
	}
	return Value{Type: typ, Attrs: strings.TrimSpace(all[:len(all)-len(rest)]), Text: rest}
}

// ref reads a reference such as "!12"; it gives -1 for anything else.
func ref(s string) int {
	if len(s) < 2 || s[0] != '!' {
		return -1
	}
	n, err := strconv.Atoi(s[1:])
	if err != nil {
		return -1
	}
	return n
}
