package flow

import (
	"cmp"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

func (r *reader) addSources() {
	for _, local := range r.body.Function.Locals {
		r.addNamed(local)
		r.addTyped(local)
	}
	for in := range r.body.Function.Instrs() {
		if in.Op == "getelementptr" || in.Op == "load" || in.Op == "store" || in.Op == "call" {
			r.addMentioned(in)
		}
	}
	for _, region := range r.body.Regions {
		// Blocks are often wiped by a project's free, whatever they hold.
		if region.Stack {
			r.addWiped(region)
		}
	}
}

func (r *reader) addSource(places []Place, s Source) {
	for _, place := range places {
		s.Place = place
		isSame := func(old Source) bool { return old.Place == s.Place && old.Origin == s.Origin && old.If == s.If }
		if !slices.ContainsFunc(r.Sources, isSame) {
			r.Sources = append(r.Sources, s)
		}
	}
}

// addNamed makes a source of a parameter or a local with a sensitive name or a marker.
func (r *reader) addNamed(local *llvm.Local) {
	v, marked := r.values[local.Address], r.Marked(local)
	if v == nil || !marked && !r.isNamedSecret(local) {
		return
	}
	what := "local"
	if local.Arg > 0 {
		what = "parameter"
	}
	s := Source{Origin: byName, Line: int32(local.SourceLine), Reason: what + " with a sensitive name", Parameter: local.Arg > 0}
	if marked {
		s.Reason = what + " that is marked as sensitive"
	}
	places := v.points
	if local.Type.Kind() == llvm.Pointer && !r.variables[local.Address] {
		places = []Place{v.points[0].then(deref)}
	}
	for _, place := range places {
		named := s
		if r.Roots[place.Root].Name != local.Name {
			named.Reason = local.Name + ", a " + s.Reason + ", points here"
			named.Parameter = false
		}
		r.addSource([]Place{place}, named)
	}
}

// isNamedSecret reports whether a variable has a sensitive name, and a type that fits it.
func (r *reader) isNamedSecret(local *llvm.Local) bool {
	meaning := r.Names.Of(local.Name)
	if local.Type.Elem().IsChar() {
		meaning = r.Names.OfText(local.Name)
	}
	switch {
	case meaning.Pattern:
		return true
	case meaning.Word == "" || MayBeOtherKey(r.Names, r.body, local):
		return false
	case r.Names.IsVague(local.Name) && r.isRecord(local.Type) && !names.Has(r.Name, r.Config.KeyedWords):
		return false
	case local.Type.Kind() == llvm.Pointer:
		return r.pointsToSecret(local.Name, local.Type.Elem())
	}
	size := local.Type.Size()
	return !r.variables[local.Address] && (size == 0 || size >= r.Config.MinSecretBytes)
}

// callersData is what libraries call the memory that they keep for their callers.
var callersData = []string{"priv", "private"}

// addTyped makes a source of what a pointer leads to, if the name of that struct says that it is secret.
func (r *reader) addTyped(local *llvm.Local) {
	target := local.Type.Elem()
	if !r.variables[local.Address] || local.Type.Kind() != llvm.Pointer || target.Kind() != llvm.Struct || r.isHub(target) {
		return
	}
	for _, name := range structNames(target) {
		if r.Names.Of(name).Word != "" && !r.Names.IsVague(name) && !names.Has(name, callersData) {
			reason := "its type, " + name + ", has a sensitive name"
			r.addSource(r.entry(local.Address).points, Source{Origin: byType, Line: int32(local.SourceLine), Reason: reason})
			return
		}
	}
}

// pointsToSecret applies the type filter to a pointer with a sensitive name.
func (u *unitReader) pointsToSecret(name string, target llvm.DebugType) bool {
	switch target.Kind() {
	case llvm.Func, llvm.Enum:
		return false
	case llvm.Void:
		return !names.Has(name, callersData)
	case llvm.Struct:
		return !slices.ContainsFunc(target.Names(), func(name string) bool { return u.Names.Of(name).NoSecret() })
	}
	return true
}

// MayBeOtherKey reports whether a variable that is called a key and no more may be no secret one: it is in a function about
// public keys, or is text that is compared, printed or parsed, as the key of a table is.
func MayBeOtherKey(judge *names.Judge, body *memory.Body, local *llvm.Local) bool {
	if strings.TrimSuffix(judge.Of(local.Name).Word, "s") != "key" {
		return false
	}
	source, _ := body.Function.Subprogram()
	isOneWord := len(names.Words(local.Name)) == 1
	isPublic := func(other *llvm.Local) bool { return judge.Of(other.Name).Public }
	// Beside an output for the public key, it is the private one.
	if isOneWord && judge.Of(source.Name).Public && !slices.ContainsFunc(body.Function.Locals, isPublic) {
		return true
	}
	for in := range body.Function.Instrs() {
		if !slices.Contains(table.Lookups, memory.LibcName(in.Calls())) {
			continue
		}
		for _, arg := range in.Args {
			if region := body.Resolve(arg).Region; region != nil && region.Local == local && region.Name == local.Name {
				return true
			}
		}
	}
	return false
}

// addMentioned makes sources of the members and globals with sensitive names that an instruction uses.
func (r *reader) addMentioned(in *llvm.Instr) {
	for _, arg := range in.Args {
		if !arg.Pointer() || r.variables[arg.Text] {
			continue
		}
		for _, place := range r.valueOf(arg).points {
			s := Source{Origin: byMember, Line: r.line(in), Reason: "member with a sensitive name"}
			if members(r.unit.Members).last(place.Path).Role == sensitive {
				r.addSource([]Place{place}, s)
			}
			if variable := r.module.Variable(arg.Global()); variable != nil && r.isSecretGlobal(variable, r.Roots[place.Root]) {
				s.Reason = "global with a sensitive name"
				r.addSource([]Place{{Root: place.Root}}, s)
			}
		}
	}
}

func (r *reader) isSecretGlobal(variable *llvm.Local, root Root) bool {
	return root.Role == sensitive && !root.ReadOnly && variable.Type.Size() >= r.Config.MinSecretBytes
}

// addWiped makes a source of a local that is zeroed last, or handed last to a function that may do so.
func (r *reader) addWiped(region *memory.Region) {
	uses := region.Of(memory.Read, memory.Write, memory.Call)
	for _, a := range region.Of(memory.Zero, memory.Call) {
		others := slices.DeleteFunc(slices.Clone(uses), func(use *memory.Access) bool { return use.Instr == a.Instr })
		if a.Store || a.Kind == memory.Call && a.Callee == "" || !r.body.Follows(a, others) || !r.body.Ends(a.At, others) {
			continue
		}
		s := Source{Origin: byWipe, Line: r.line(a.Instr), Reason: "the code wipes it", Object: region.Address}
		pointer := a.Instr.Arg(a.Arg)
		if a.Kind == memory.Call {
			s.If = Handing{Callee: a.Callee, Arg: a.Arg, Count: len(a.Instr.Args)}
		} else if a.Instr.Op == "store" {
			pointer = a.Instr.Arg(1)
		}
		if cmp.Or(region.Type.Size(), memory.Far) < r.Config.MinSecretBytes {
			continue
		}
		r.addSource(r.valueOf(pointer).points, s)
	}
}
