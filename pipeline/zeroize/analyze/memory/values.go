package memory

import (
	"slices"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// Length is a number of bytes: Bytes itself or, where Param is set, that many times the parameter at this
// position from 1. The zero Length is not known.
type Length struct {
	Bytes int64 `json:",omitempty"`
	Param int   `json:",omitempty"`
}

func (l Length) times(n int64) Length {
	if n <= 0 || l.Bytes > Far/n {
		return Length{}
	}
	return Length{l.Bytes * n, l.Param}
}

// Constant returns the length if it is a number, and else 0.
func (l Length) Constant() int64 {
	if l.Param != 0 {
		return 0
	}
	return l.Bytes
}

// Length evaluates an integer as far as the function itself allows.
func (r *Resolver) Length(v llvm.Value) Length {
	v = r.origin(v)
	if n, ok := v.Int(); ok {
		return Length{Bytes: 1}.times(n)
	}
	if i := slices.IndexFunc(r.Function.Params, func(p llvm.Value) bool { return p.Text == v.Text }); i >= 0 {
		return Length{Bytes: 1, Param: i + 1}
	}
	if in := r.Function.Def(v.Text); in != nil && in.Op == "mul" && r.depth < maxChain {
		// Each product has two operands to follow, so only a few may nest.
		const cost = maxChain / 8
		r.depth += cost
		a, b := r.Length(in.Arg(0)), r.Length(in.Arg(1))
		r.depth -= cost
		if a.Param == 0 {
			a, b = b, a
		}
		return a.times(b.Constant())
	}
	return Length{}
}

// origin looks through conversions, and through variables that are set only once.
func (r *Resolver) origin(v llvm.Value) llvm.Value {
	for range 16 {
		v.Text = r.uncast(v.Text)
		stores := r.stores[r.scalar(v.Text)]
		if len(stores) != 1 {
			break
		}
		v = stores[0].Arg(0)
	}
	return v
}

// scalar returns the variable that a value was loaded from, if nothing else can change that variable, or "".
func (r *Resolver) scalar(value string) string {
	load := r.Function.Def(r.uncast(value))
	if load == nil || load.Op != "load" {
		return ""
	}
	address := load.Arg(0).Text
	if slot := r.Function.Def(address); slot == nil || slot.Op != "alloca" || r.escapes[address] {
		return ""
	}
	return address
}

// Variable returns the variable of the source that a value was loaded from, or nil.
func (r *Resolver) Variable(v llvm.Value) *llvm.Local { return r.locals[r.scalar(v.Text)] }

// copied returns the place that a stored value was loaded from, unchanged or masked with a constant.
func (r *Resolver) copied(v llvm.Value) Ref {
	in := r.Function.Def(r.uncast(v.Text))
	if in != nil && in.Op == "xor" {
		if _, masked := in.Arg(1).Int(); masked {
			in = r.Function.Def(r.uncast(in.Arg(0).Text))
		}
	}
	if in == nil || in.Op != "load" {
		return Ref{}
	}
	return r.Resolve(in.Arg(0))
}
