package flow

import (
	"slices"
	"strings"

	"auditdesk/model/wording"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// addObjects lists what ends in the function: its locals, the blocks that it frees and, in a destructor, the members.
func (r *reader) addObjects() {
	for _, region := range r.body.Regions {
		root, hasRoot := r.rootOf[region.Address]
		switch {
		case region.Stack && hasRoot && region.Name != "":
			local := Object{ID: region.Address, Places: []Place{{Root: root}}, Stack: true, Bytes: bounded(region.Type.Size())}
			r.Objects = append(r.Objects, local)
		case region.Name == "this":
			r.addMembers(region)
		case !region.Stack && region.Name != "":
			r.addBlock(region)
		}
	}
}

func (r *reader) addBlock(region *memory.Region) {
	for _, a := range region.Of(memory.Free, memory.Call) {
		pointer := r.body.Operand(a)
		o := Object{ID: pointer.Text, Places: slices.Clone(r.valueOf(pointer).points)}
		if region.Type.Kind() == llvm.Struct {
			o.Types = structNames(region.Type)
		}
		if a.Kind == memory.Call {
			if a.Callee == "" || a.Ref.Field != memory.Whole || !r.body.Ends(a.At, region.Of(memory.Read, memory.Write, memory.Call)) {
				continue
			}
			o.If = Handing{Callee: a.Callee, Arg: a.Arg, Count: len(a.Instr.Args)}
		}
		r.Objects = append(r.Objects, o)
	}
}

func (r *reader) addMembers(this *memory.Region) {
	if !cxx.EndsMembers(r.Symbol) {
		return
	}
	for _, m := range this.Type.Members() {
		r.Objects = append(r.Objects, Object{ID: MemberID(m.Name), Types: structNames(this.Type), Member: m.Name})
	}
}

// structNames leaves out template arguments, as the names of IR types do.
func structNames(t llvm.DebugType) []string {
	return wording.Each(t.Names(), func(name string) string {
		name, _, _ = strings.Cut(name, "<")
		return name
	})
}
