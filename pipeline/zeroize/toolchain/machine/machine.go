// Package machine reads linked machine code, from any compiler and for any processor: for each instruction, the source
// that it comes from and whether it can write to memory. The first is in the DWARF tables, and the second in objdump's listing.
package machine

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model/wording"
)

// Program is the code of a linked file.
type Program struct{ Instrs []*Instr }

// Instr is one instruction.
type Instr struct {
	// Index is its position in the Program, and Function the symbol whose code it is part of.
	Index    int
	Function string
	Text     string
	// Frames are its own place in the source, then each call that it was inlined through.
	Frames []Frame
	Kind   Kind
	// Callee is the function that a Call names, or "".
	Callee string
}

// Kind says what an instruction can do to memory.
type Kind int

// The kinds. A jump to another function is a Call.
const (
	Other Kind = iota
	Store
	Call
)

var (
	// 0000000000401010 <derive>:
	heading = regexp.MustCompile(`^[\da-f]+ <(.+)>:$`)
	//   401020:	call   401000 <wipe>
	instruction = regexp.MustCompile(`^ *([\da-f]+):\s+(\S.*)$`)
	// 			401021: R_X86_64_PLT32	memset-0x4
	relocation = regexp.MustCompile(`^\t+ *[\da-f]+: +R_\w+\s+([A-Za-z_][\w$.]*)`)
	target     = regexp.MustCompile(`[\da-fx]+ <(\w[\w$.]*)([+-]0x[\da-f]+)?>`)
	symbol     = regexp.MustCompile(`^[A-Za-z_][\w$.]*$`)
)

// IsSymbol reports whether a name is one that a linker takes without quoting.
func IsSymbol(name string) bool { return symbol.MatchString(name) }

// Read joins the debug tables of the file at path with what `objdump -d -r --no-show-raw-insn` prints for it.
func Read(path, listing string) (*Program, error) {
	lines, err := ReadLines(path)
	if err != nil {
		return nil, err
	}
	return parse(listing, lines), nil
}

func parse(listing string, lines *Lines) *Program {
	p, function := &Program{}, ""
	isX86 := strings.Contains(listing, "format elf64-x86-64") || strings.Contains(listing, "format elf32-i386")
	for line := range strings.SplitSeq(listing, "\n") {
		if m := heading.FindStringSubmatch(line); m != nil {
			function = m[1]
		} else if m := relocation.FindStringSubmatch(line); m != nil && len(p.Instrs) > 0 {
			p.Instrs[len(p.Instrs)-1].refersTo(m[1])
		} else if m := instruction.FindStringSubmatch(line); m != nil && !strings.HasPrefix(line, "\t") {
			address, _ := strconv.ParseUint(m[1], 16, 64) // The pattern has only digits.
			in := &Instr{Index: len(p.Instrs), Function: function, Text: wording.OneLine(m[2]), Frames: lines.At(address)}
			in.classify(isX86)
			p.Instrs = append(p.Instrs, in)
		}
	}
	return p
}

// The mnemonics of x86, Arm, AArch64, AVR, RISC-V, MIPS, PowerPC, Xtensa and MSP430.
var (
	calls  = regexp.MustCompile(`^(?:notrack )?(?:e?[ir]?call\w*|bl|blx|blr|bctrl|jal|jalr|tail)(?:\.[wn])? `)
	jumps  = regexp.MustCompile(`^(?:notrack )?(?:r?j[a-z]*|b(?:[a-z]{2})?)(?:\.\w+)? `)
	stores = regexp.MustCompile(`^(?:v?st\w*|vst1\.\d+|(?:c\.)?f?s[bhwd]|s(?:8|16|32)i|clr|vse\d+\.v)(?:\.[wnb])? `)
	// jmp *%rax, bx r3, br x16, jr a5
	indirectJump = regexp.MustCompile(`^(?:(?:notrack )?jmp \*|bx r|br x|jr [at]|e?ijmp|bctr)`)
	// movups %xmm0,0x10(%rsp), movq $0x0,(%rdi), rep stos %rax,%es:(%rdi)
	x86Store = regexp.MustCompile(`^(?:v?mov\w*|and\w?|(?:rep )?stos\w?) [^(]*,[^,(]*\([^)]*\)(?:\{%k\d\})?(?: #.*)?$`)
)

func (in *Instr) classify(isX86 bool) {
	text := in.Text + " "
	to := target.FindStringSubmatch(text)
	switch {
	case calls.MatchString(text), indirectJump.MatchString(text):
		in.Kind = Call
	case jumps.MatchString(text) && to != nil && to[2] == "":
		in.Kind = Call
	case isX86 && x86Store.MatchString(in.Text), !isX86 && stores.MatchString(text):
		in.Kind = Store
	}
	if in.Kind == Call && to != nil && to[2] == "" {
		in.Callee = original(to[1])
	}
}

// refersTo takes in a relocation, which alone names a function that was not linked.
func (in *Instr) refersTo(name string) {
	if in.Kind != Call && !jumps.MatchString(in.Text+" ") {
		return
	}
	in.Kind, in.Callee = Call, original(name)
	mnemonic, _, _ := strings.Cut(in.Text, " ")
	in.Text = mnemonic + " " + name
}

// original takes off what a compiler adds to the name of a copy, as in wipe.constprop.0.
func original(name string) string {
	name, _, _ = strings.Cut(name, ".")
	return name
}

// Callees lists the functions that the code calls by name.
func (p *Program) Callees() []string {
	var names []string
	for _, in := range p.Instrs {
		if in.Callee != "" {
			names = append(names, in.Callee)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
