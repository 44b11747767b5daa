package x86

import (
	"slices"
	"strconv"
	"strings"
)

// Fate is what happens to one slot. The numbers are indexes into the function's Lines.
type Fate struct {
	// Uses are the instructions that name the slot or take its address.
	Uses []int
	// Cleared is set if the last thing done to it is a store of zeros, or a call of a wiping function.
	Cleared bool
	// Spills are the copies of its content that the register allocator made, and that nothing overwrites.
	Spills []Spill
	// Return is the last way out of the function, or -1.
	Return int
}

// Spill is a value loaded from a slot, and then stored in another.
type Spill struct {
	Load, Store int
	Slot        Slot
}

// content is what a register is known to hold.
type content struct {
	zero bool
	// address is the slot that it points to, and load, from 1, the instruction that filled it from the traced slot.
	address Slot
	load    int
}

type tracer struct {
	Fate
	slot      Slot
	wipes     func(symbol string) bool
	registers map[string]content
}

// Trace follows a slot through the code in the order of its text. wipes says whether a callee wipes its first argument.
func (f *Function) Trace(slot Slot, wipes func(symbol string) bool) Fate {
	t := &tracer{Fate: Fate{Return: -1}, slot: slot, wipes: wipes, registers: map[string]content{}}
	for i, line := range f.Lines {
		switch {
		case line.Op == "":
			// Other paths join here, and what they loaded is not known.
			for name, c := range t.registers {
				t.registers[name] = content{zero: c.zero, address: c.address}
			}
		case strings.HasPrefix(line.Op, "ret") || strings.Contains(line.Comment, "TAILCALL"):
			t.Return = i
		case strings.HasPrefix(line.Op, "call") && len(line.Operands) > 0:
			t.call(line.Operands[0])
		case len(line.Operands) > 0:
			t.step(i, line)
		}
	}
	return t.Fate
}

// The registers of the System V calling convention, as register names them.
var (
	argumentRegisters = []string{"di", "si", "dx", "cx", "8", "9"}
	calleeSaved       = []string{"bx", "bp", "12", "13", "14", "15"}
)

func (t *tracer) call(target string) {
	symbol, _, _ := strings.Cut(target, "@")
	for _, name := range argumentRegisters {
		if t.registers[name].address.overlaps(t.slot) {
			t.Cleared = t.wipes(symbol)
		}
	}
	for name := range t.registers {
		if !slices.Contains(calleeSaved, name) {
			delete(t.registers, name)
		}
	}
}

// register gives one name to all widths of a register, and "" for any other operand:
// ax for %rax, %eax and %al; di for %dil; 8 for %r8d; mm0 for %xmm0 and %ymm0.
func register(operand string) string {
	name, ok := strings.CutPrefix(operand, "%")
	switch {
	case !ok || len(name) < 2:
		return ""
	case strings.Contains(name, "mm"):
		return name[1:]
	case name[1] >= '0' && name[1] <= '9':
		return strings.TrimRight(name[1:], "dwb")
	case len(name) == 2 && (name[1] == 'l' || name[1] == 'h'):
		return name[:1] + "x"
	case len(name) == 3 && name[2] == 'l':
		return name[:2]
	}
	return name[len(name)-2:]
}

// place returns the part of the frame that an operand names, directly or through a register.
func (t *tracer) place(operand string) (Slot, bool) {
	slot, ok := address(operand)
	if base := t.registers[register(slot.Base)].address; ok && base.Base != "" {
		slot.Base, slot.Offset = base.Base, base.Offset+slot.Offset
	}
	return slot, ok
}

func (t *tracer) step(i int, line Line) {
	to := line.Operands[len(line.Operands)-1]
	source, _ := t.place(line.Operands[0])
	target, toMemory := t.place(to)
	c := t.result(i, line)
	if source.overlaps(t.slot) || target.overlaps(t.slot) || c.address.overlaps(t.slot) {
		t.Uses = append(t.Uses, i)
	}
	onlyReads := strings.HasPrefix(line.Op, "cmp") || strings.HasPrefix(line.Op, "test") || strings.HasPrefix(line.Op, "push")
	switch {
	case onlyReads:
	case toMemory:
		t.store(i, line, target, c)
	case register(to) != "" && to != t.slot.Base:
		t.registers[register(to)] = c
	}
}

// result returns what an instruction puts in its last operand, as far as that is known.
func (t *tracer) result(i int, line Line) content {
	from, to := line.Operands[0], line.Operands[len(line.Operands)-1]
	source, fromMemory := t.place(from)
	moves := len(line.Operands) == 2 && strings.HasPrefix(strings.TrimPrefix(line.Op, "v"), "mov")
	switch {
	case strings.HasPrefix(line.Op, "lea"):
		return content{address: source}
	case strings.Contains(line.Op, "xor") && from == to:
		return content{zero: true}
	case !moves:
		return content{}
	case from == t.slot.Base:
		return content{address: Slot{Base: from, Size: 1}}
	case fromMemory && source.overlaps(t.slot):
		return content{load: i + 1}
	case from == "$0":
		return content{zero: true}
	}
	return t.registers[register(from)]
}

func (t *tracer) store(i int, line Line, target Slot, c content) {
	if target.overlaps(t.slot) {
		t.Cleared = c.zero
	}
	t.Spills = slices.DeleteFunc(t.Spills, func(s Spill) bool { return s.Slot.overlaps(target) })
	if size, ok := strings.CutSuffix(line.Comment, "-byte Spill"); ok && c.load > 0 {
		target.Size, _ = strconv.ParseInt(size, 10, 64)
		t.Spills = append(t.Spills, Spill{Load: c.load - 1, Store: i, Slot: target})
	}
}
