package rules

import (
	"slices"

	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

func (r *Rules) isPublicType(t llvm.DebugType) bool {
	return slices.ContainsFunc(t.Names(), func(name string) bool { return r.Names.Of(name).Public })
}

// marked reports whether a variable is annotated, or a marker stands in its declaration.
func (c *checker) marked(local *llvm.Local) bool {
	return c.Names.Marked(names.Declaration{
		Name: local.Name, Line: c.Text(local.File, local.SourceLine), Parameter: local.Arg > 0, Annotations: local.Annotations,
	})
}

// markedParts lists the members of a struct that have a marker in their declarations.
func (c *checker) markedParts(t llvm.DebugType) []part {
	var list []part
	for _, m := range t.Members() {
		declaration := &llvm.Local{Name: m.Name, File: t.File(), SourceLine: m.Line}
		if m.Name != "" && m.Type.Kind() != llvm.Pointer && c.Audited(t.File()) && c.marked(declaration) {
			list = append(list, part{name: m.Name, line: m.Line, typ: m.Type, span: extent(m.Type, m.Offset)})
		}
	}
	return list
}
