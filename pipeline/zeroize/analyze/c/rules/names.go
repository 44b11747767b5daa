package rules

import (
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

var (
	lowerUpper = regexp.MustCompile(`([a-z])([A-Z])`)
	acronym    = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
)

// words splits a name at anything but a letter and at changes of case: AESKey2 gives aes and key.
func words(name string) []string {
	if lower := strings.ToLower(name); lower != name {
		name = strings.ToLower(acronym.ReplaceAllString(lowerUpper.ReplaceAllString(name, "${1}_$2"), "${1}_$2"))
	}
	return strings.FieldsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' })
}

// match returns the first of the words that is in the list, as it is or as a plural.
// An entry such as auth_token stands for two words in a row.
func match(words, list []string) string {
	candidates := slices.Clone(words)
	for i := 1; i < len(words); i++ {
		candidates = append(candidates, words[i-1]+"_"+words[i])
	}
	for _, word := range candidates {
		if slices.ContainsFunc(list, func(entry string) bool {
			return strings.EqualFold(word, entry) || len(entry) > 2 && strings.EqualFold(strings.TrimSuffix(word, "s"), entry)
		}) {
			return word
		}
	}
	return ""
}

// leaf returns the last part of a name such as ctx->keys.mac.
func leaf(name string) string { return name[strings.LastIndexAny(name, ".>*")+1:] }

// public reports whether a name says that it is no secret, or only something about one.
func (r *Rules) public(name string) bool {
	a, all := r.config.Analysis, words(leaf(name))
	last := len(all) - 1
	for last > 0 && match(all[last:], a.SensitiveWords) == "" {
		last--
	}
	return match(all, a.PublicWords) != "" || match(all[max(last, 0):], a.AttributeWords) != ""
}

// SensitiveName reports whether a name alone, whatever its type, suggests a secret.
func (r *Rules) SensitiveName(name string) bool {
	return r.userPattern(name) || r.secretWord(name) != ""
}

// secretWord returns the word that makes a name sensitive, or "".
func (r *Rules) secretWord(name string) string {
	word := match(words(leaf(name)), r.config.Analysis.SensitiveWords)
	if word == "" || r.public(name) {
		return ""
	}
	return word
}

func (r *Rules) userPattern(name string) bool {
	return name != "" && slices.ContainsFunc(r.patterns, func(re *regexp.Regexp) bool { return re.MatchString(leaf(name)) })
}

// marked reports whether a variable is annotated, or a marker stands in its declaration.
func (c *checker) marked(local *llvm.Local) bool {
	texts := []string{c.Text(local.File, local.SourceLine)}
	if local.Arg > 0 || strings.Count(texts[0], ";") > 1 {
		// Several declarations share the line.
		texts = slices.DeleteFunc(strings.FieldsFunc(texts[0], func(r rune) bool { return r == ',' || r == ';' || r == '{' }),
			func(part string) bool { return !strings.Contains(part, local.Name) })
	}
	for _, annotation := range local.Annotations {
		texts = append(texts, `annotate("`+annotation+`")`)
	}
	return slices.ContainsFunc(c.markers, func(re *regexp.Regexp) bool { return slices.ContainsFunc(texts, re.MatchString) })
}

// markedParts lists the members of a struct that have a marker in their declarations.
func (c *checker) markedParts(t llvm.DebugType) []part {
	var list []part
	for _, m := range t.Members() {
		if m.Name != "" && m.Type.Kind() != llvm.Pointer && c.Audited(t.File()) && c.marked(&llvm.Local{Name: m.Name, File: t.File(), SourceLine: m.Line}) {
			list = append(list, part{name: m.Name, line: m.Line, typ: m.Type, span: extent(m.Type, m.Offset)})
		}
	}
	return list
}

var containerName = regexp.MustCompile(`^(?:vector|basic_string)<.*std::(?:__1::)?allocator<|^unique_ptr<.*\[\].*default_delete<`)

// isContainer reports whether a type is a standard container of numbers whose storage is freed unwiped.
func isContainer(t llvm.DebugType) bool {
	if t.Kind() != llvm.Struct {
		return false
	}
	names, args := t.Names(), t.Arguments()
	return len(names) > 0 && containerName.MatchString(names[len(names)-1]) && (len(args) == 0 || args[0].Kind() != llvm.Pointer)
}

// part is a member of a struct that can hold a secret.
type part struct {
	name string
	line int
	typ  llvm.DebugType
	span memory.Span
}

// maxNesting bounds the search through structs inside structs.
const maxNesting = 8

// parts lists the arrays, unions and containers inside a type, and reports whether it also holds a pointer.
func parts(t llvm.DebugType, name string, offset int64, depth int) (list []part, pointers bool) {
	whole := []part{{name: name, typ: t, span: extent(t, offset)}}
	switch kind := t.Kind(); {
	case isContainer(t) || kind == llvm.Union:
		return whole, false
	case kind == llvm.Pointer:
		return nil, true
	case depth > maxNesting:
	case kind == llvm.Array:
		if inner, pointers := parts(t.Elem(), name, offset, depth+1); len(inner) == 0 && pointers {
			return nil, true
		}
		return whole, false
	case kind == llvm.Struct:
		for _, m := range t.Members() {
			path := strings.Trim(name+"."+m.Name, ".")
			if strings.HasPrefix(m.Name, "_M_") || strings.HasPrefix(m.Name, "__") {
				// The inside of a std::array goes by the name of the array.
				path = name
			}
			inner, has := parts(m.Type, path, offset+m.Offset, depth+1)
			for _, p := range inner {
				if depth == 0 {
					p.line = m.Line
				}
				list = append(list, p)
			}
			pointers = pointers || has
		}
	}
	return list, pointers
}

func extent(t llvm.DebugType, offset int64) memory.Span {
	if t.Size() == 0 {
		return memory.Span{Start: offset, End: memory.Far}
	}
	return memory.Span{Start: offset, End: offset + t.Size()}
}

// payload returns the bytes of a type that can hold a secret, or nil if there are too few.
func (r *Rules) payload(t llvm.DebugType) []memory.Span {
	list, pointers := parts(t, "", 0, 0)
	if len(list) == 0 && !pointers && t.Kind() == llvm.Struct && t.Size() > 0 {
		list = []part{{span: extent(t, 0)}}
	}
	var spans []memory.Span
	var total int64
	for _, p := range list {
		if !r.public(p.name) {
			spans, total = append(spans, p.span), min(total+p.span.Len(), memory.Far)
		}
	}
	if total < r.config.Analysis.MinSecretBytes {
		return nil
	}
	return spans
}

// secretParts lists the members of a struct that are sensitive by their names.
func (r *Rules) secretParts(t llvm.DebugType) []part {
	if t.Kind() != llvm.Struct || slices.ContainsFunc(t.Names(), r.public) {
		return nil
	}
	list, _ := parts(t, "", 0, 0)
	return slices.DeleteFunc(list, func(p part) bool {
		path := strings.ReplaceAll(p.name, ".", "_")
		return !r.userPattern(p.name) && (r.secretWord(path) == "" || p.span.Len() < r.config.Analysis.MinSecretBytes)
	})
}
