package flow

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

type memberKey struct {
	structName string
	index      int64
}

// irStructName matches the parts of an IR type that differ between units: all but the Key of %"class.ns::Key.12".
var irStructName = regexp.MustCompile(`^%"?(?:struct|class|union)\.(?:.*::)?|(?:\.base|\.\d+)*"?$`)

// enterMember moves a pointer to the member at an index of an IR struct.
func (r *reader) enterMember(v *value, gep *llvm.Instr, typ string, index int64) {
	fieldType, offset := r.module.Step(typ, index)
	declared := declaredMember(element(v.content), r.module.SizeOf(typ), offset)
	v.content = declared.Type
	if strings.Contains(typ, ".std::") || strings.Contains(typ, ".__gnu_cxx::") || strings.HasPrefix(typ, "%union.") {
		// The inside of a std::array, an iterator or a union stands for the whole.
		return
	}
	key := memberKey{typ, index}
	if _, known := r.steps[key]; !known {
		if declared.Name == "" && declared.Type.Kind() == llvm.Void {
			// Behind a cast there is no debug type, but clang names the value after the member.
			declared.Name = strings.TrimRight(strings.TrimPrefix(gep.Result, "%"), "0123456789")
		}
		r.steps[key] = firstMember + Step(len(r.unit.Members))
		r.unit.Members = append(r.unit.Members, Member{
			Struct: r.structName(typ), Index: index, Name: declared.Name, Role: r.memberRole(declared, fieldType),
			Small: !llvm.IsPointer(fieldType) && r.module.SizeOf(fieldType) < 8 && !isAggregate(fieldType),
		})
	}
	for i, place := range v.points {
		v.points[i] = place.then(r.steps[key])
	}
}

// structName tells structs without a name apart by their size, which is the same in every unit.
func (u *unitReader) structName(typ string) string {
	name := irStructName.ReplaceAllString(typ, "")
	if name == "anon" {
		return name + strconv.FormatInt(u.module.SizeOf(typ), 10)
	}
	return name
}

// declaredMember returns the member at an offset, if the debug type is that of the IR's struct.
func declaredMember(t llvm.DebugType, size, offset int64) llvm.Member {
	list := t.Members()
	if t.Kind() == llvm.Union {
		if i := slices.IndexFunc(list, func(m llvm.Member) bool { return m.Type.Kind() == llvm.Struct && m.Type.Size() == size }); i >= 0 {
			t = list[i].Type
			list = t.Members()
		}
	}
	i := slices.IndexFunc(list, func(m llvm.Member) bool { return m.Offset == offset })
	if t.Kind() != llvm.Struct || t.Size() != size || i < 0 {
		return llvm.Member{}
	}
	return list[i]
}

func (u *unitReader) memberRole(m llvm.Member, irType string) Role {
	meaning := u.Names.Of(m.Name)
	switch isText := m.Type.Elem().IsChar(); {
	case meaning.Input:
		return inert
	case isText && meaning.Sensitive() && !u.Names.OfText(m.Name).Sensitive():
		return neutral
	case meaning.Pattern || !meaning.Sensitive():
		return u.role(m.Name)
	case u.Names.IsVague(m.Name) && u.isRecord(m.Type):
		return neutral
	case llvm.IsPointer(irType) && u.pointsToSecret(m.Name, m.Type.Elem()):
		return sensitive
	case isAggregate(irType) && (u.module.SizeOf(irType) >= u.Config.MinSecretBytes || u.module.SizeOf(irType) == 0):
		return sensitive
	}
	return neutral
}

// hubPointers is how many pointers make a struct a hub. An RSA key with all its numbers has fewer.
const hubPointers = 16

func (u *unitReader) isHub(t llvm.DebugType) bool { return u.countPointers(t) >= hubPointers }

// isRecord reports whether a type is, or leads to, a struct that is opaque or has more pointers than a buffer needs.
// Its members say better than its name which of them are secret.
func (u *unitReader) isRecord(t llvm.DebugType) bool {
	for depth := 0; (t.Kind() == llvm.Pointer || t.Kind() == llvm.Array) && depth < maxNesting; depth++ {
		t = t.Elem()
	}
	isLibrarys := cxx.Parse(t.Symbol()).InStd()
	return t.Kind() == llvm.Struct && !isLibrarys && (t.Size() == 0 || u.countPointers(t) > 1)
}

func (u *unitReader) countPointers(t llvm.DebugType) int {
	t = element(t).Bare()
	if t.Kind() == llvm.Pointer {
		return 1
	}
	if _, known := u.pointers[t]; !known && t.Kind() == llvm.Struct {
		// Stored first, so that a type which holds itself ends here.
		u.pointers[t] = 0
		for _, m := range t.Members() {
			u.pointers[t] += u.countPointers(m.Type)
		}
	}
	return u.pointers[t]
}
