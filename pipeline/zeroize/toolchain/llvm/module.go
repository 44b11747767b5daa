// Package llvm reads the text IR that clang 14 to 19 prints: functions, blocks and instructions, and the
// debug metadata that ties them to the source. It takes typed and opaque pointers, and both forms of debug record.
package llvm

// Module is one parsed IR file. Metadata is decoded on first use, so a Module is not safe for concurrent use.
type Module struct {
	// Lines is the IR text. Every Line, Start and End in this package is an index into it.
	Lines  []string
	Triple string
	// PointerSize is in bytes.
	PointerSize int64
	// TypedPointers is set where pointers are spelt as i8* and not as ptr, as by clang 14.
	TypedPointers bool
	// Functions holds definitions and declarations, in the order of the text.
	Functions []*Function
	// Globals maps the name of a variable, without its @, to what follows the equals sign.
	Globals map[string]string

	byName  map[string]*Function
	aliases map[string]string
	structs map[string]string
	layouts map[string]layout
	attrs   map[string]string
	raw     map[int]string
	nodes   map[int]*node
}

// Function returns the function or alias of this name, given without its @, or nil.
func (m *Module) Function(name string) *Function {
	if target, ok := m.aliases[name]; ok {
		name = target
	}
	return m.byName[name]
}

// Aliases maps the name of each alias to the name that it stands for. The caller must not change it.
func (m *Module) Aliases() map[string]string { return m.aliases }

// Function is a definition or, where it has no blocks, a declaration.
type Function struct {
	// Name is the symbol, without @ or quotes.
	Name string
	// Linkage is a word such as "internal" or "linkonce_odr"; it is empty for an ordinary external function.
	Linkage  string
	Result   string
	Params   []Value
	Variadic bool
	Blocks   []*Block
	// Locals are the source's variables and parameters that have a place in memory, as all do at O0.
	Locals []*Local
	// Start is the line of the define or declare, and End that of the closing brace.
	Start, End int

	module *Module
	dbg    int
	group  string
	defs   map[string]*Instr
}

// Defined reports whether the function has a body.
func (f *Function) Defined() bool { return len(f.Blocks) > 0 }

// Def returns the instruction that yields a value such as "%3", or nil.
func (f *Function) Def(value string) *Instr { return f.defs[value] }

// Attributes returns the text of the function's attribute group.
func (f *Function) Attributes() string { return f.module.attrs[f.group] }

// Block is a basic block. It has at least one instruction.
type Block struct {
	// Name is the label with its %, as a branch spells it.
	Name     string
	Function *Function
	Index    int
	Instrs   []*Instr
	// Succs are in the order of the terminator: true then false, default then cases, normal then unwind.
	Succs, Preds []*Block
}

// Last returns the terminator.
func (b *Block) Last() *Instr { return b.Instrs[len(b.Instrs)-1] }

// Instr is one instruction. Debug records and calls of llvm.dbg.* are not instructions.
type Instr struct {
	// Line and End differ for an instruction that takes several lines, such as invoke or switch.
	Line, End int
	Block     *Block
	// Index is the position in the block.
	Index int
	// Result is the value that it yields, with its %, or empty.
	Result string
	// Op is the opcode. A tail call, an invoke and a callbr are all "call".
	Op string
	// Type is what an alloca holds, a load or call yields, a cast makes or a getelementptr indexes.
	Type string
	// Args are the operands: (value, address) for a store, the arguments for a call, (value, cases…) for a switch.
	Args []Value
	// Callee is the called value. Its Text is "asm" for inline assembly.
	Callee Value
	// Labels are the blocks that a terminator goes to, or that a phi's values come from.
	Labels []string
	// Predicate is the condition of an icmp, such as "ult".
	Predicate string
	Volatile  bool
	// Barrier is set for inline assembly that has no instructions.
	Barrier bool

	dbg int
}

// Local is a variable or parameter of the source.
type Local struct {
	Name string
	// Address is the value that points to it: an alloca, or a parameter passed in memory.
	Address string
	// Arg is the parameter's position from 1, or 0.
	Arg int
	// File and SourceLine locate the declaration. File is absolute if the compiler's folder was.
	File       string
	SourceLine int
	Type       DebugType
	// Annotations are the texts of its annotate attributes.
	Annotations []string
	// Line is that of the debug record in the IR.
	Line int
}
