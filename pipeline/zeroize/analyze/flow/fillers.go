package flow

import (
	"slices"

	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// addCallSource makes a source of the buffer that a call is known to fill with a secret, or to take for one.
// It reports whether the callee is a random generator.
func (r *reader) addCallSource(in *llvm.Instr, c Call) (random bool) {
	if position, known := table.Secrets[c.Callee]; known && position <= len(c.Args) {
		s := Source{Origin: byCall, Line: c.Line, Reason: c.Name + "() gives or takes a secret here"}
		r.addSource(append([]Argument{c.Result}, c.Args...)[position].Places, s)
		return false
	}
	sized := r.sizedBuffer(in)
	switch {
	case sized < 0:
	case r.isRandom(c):
		r.addFilled(in, sized, c.Name+"() fills it with random bytes")
		return true
	case r.givesSecret(c.Name) && r.isSizedLocal(in, sized):
		r.addFilled(in, sized, c.Name+"() fills it, and by its name gives a secret")
	}
	return false
}

// givesSecret reports whether a function is named as get_key or mnemonic_to_bytes are.
func (r *reader) givesSecret(function string) bool {
	encodes := names.Has(function, r.Config.EncodeWords) && !r.Names.IsVague(function)
	return r.Names.Of(function).Word != "" && (encodes || names.Has(function, r.Config.FetchWords))
}

func (r *reader) isRandom(c Call) bool {
	named := names.Has(c.Name, r.Config.RandomWords) && !names.Has(names.Leaf(c.Name), r.Config.SetupWords)
	return named || memory.Named(r.Config.RandomFuncs, c.Callee)
}

// addRead makes a source of what a function such as load_seed reads from a file.
func (r *reader) addRead(in *llvm.Instr, reader string) {
	position, reads := table.Readers[reader]
	if reads && position <= len(in.Args) && r.Names.Concerns(r.Name) {
		r.addFilled(in, position-1, r.Name+"() reads into it, and by its name reads a secret")
	}
}

func (r *reader) addFilled(in *llvm.Instr, arg int, reason string) {
	// A salt or an IV is random too, and a constant is not filled.
	isNoSecret := func(place Place) bool {
		root := r.Roots[place.Root]
		return r.Names.Of(root.Name).Input || root.ReadOnly
	}
	places := slices.DeleteFunc(slices.Clone(r.valueOf(in.Arg(arg)).points), isNoSecret)
	r.addSource(places, Source{Origin: byCall, Line: r.line(in), Reason: reason})
}

// sizedBuffer returns the position of the first argument that points to numbers and is followed by one, or -1.
func (r *reader) sizedBuffer(call *llvm.Instr) int {
	for i, arg := range call.Args {
		if !arg.Pointer() || i+1 == len(call.Args) || call.Args[i+1].Pointer() {
			continue
		}
		if kind := element(r.valueOf(arg).content).Kind(); kind == llvm.Basic || kind == llvm.Void {
			return i
		}
	}
	return -1
}

// isSizedLocal reports whether an argument is a local that is followed by its length, and not a prompt followed by flags.
func (r *reader) isSizedLocal(call *llvm.Instr, arg int) bool {
	region, next := r.body.Resolve(call.Arg(arg)).Region, call.Arg(arg+1)
	variable := r.body.Variable(next)
	isLength := r.body.Length(next).Constant() >= r.Config.MinSecretBytes || variable != nil && names.IsLength(variable.Name)
	return region != nil && region.Stack && isLength
}
