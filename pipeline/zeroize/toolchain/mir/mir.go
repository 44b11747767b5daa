// Package mir reads the text that rustc prints for --emit=mir -Zmir-include-spans=on.
//
// The text is made for people and changes between releases. So a line that fits no known form is never guessed at:
// it is listed as unread, and the caller reports a gap.
package mir

import "iter"

// Span is a stretch of source. Lines and columns count from 1, and Line is 0 where there is none.
type Span struct {
	File                             string
	Line, Column, EndLine, EndColumn int
}

// Item is a function or a constant, as its first line describes it.
type Item struct {
	// Name is a path such as kdf::expand, kdf::<impl at src/kdf.rs:9:1: 9:18>::drop or kdf::expand::{closure#0}.
	Name     string
	Function bool
	Params   []string
	Result   string

	offset, size int64
}

// Body is an item with its code.
type Body struct {
	*Item
	// Locals has the result first, then the parameters.
	Locals    []Local
	Variables []Variable
	Blocks    []Block
	// Unread has the lines that fit no known form.
	Unread []string
}

// Local is a variable or a temporary.
type Local struct {
	Type string
	Span Span
}

// Variable is a name of the source. In a closure or a coroutine its place may be a field.
type Variable struct {
	Name  string
	Place Place
	Span  Span
}

// Block is a basic block. Its last statement is its terminator, and every target of that is a block of the body.
type Block struct {
	Statements []*Statement
	// Cleanup blocks run only while a panic unwinds.
	Cleanup bool
}

// Last returns the terminator.
func (b Block) Last() *Statement { return b.Statements[len(b.Statements)-1] }

// Statements yields those of all blocks, in the order of the text.
func (b *Body) Statements() iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) {
		for _, block := range b.Blocks {
			for _, s := range block.Statements {
				if !yield(s) {
					return
				}
			}
		}
	}
}

// Kind is what a statement does.
type Kind uint8

// The kinds up to Call assign to Place. The others, if they are about a place, have it there too.
const (
	Use          Kind = iota // _1 = move _2
	Borrow                   // _1 = &mut _2, or &raw const _2
	Cast                     // _1 = move _2 as *const u8 (PtrToPtr)
	Repeat                   // _1 = [const 0_u8; 32]
	Aggregate                // _1 = Key { bytes: move _2 }, and tuples, arrays and closures
	Operator                 // _1 = BitXor(copy _2, copy _3)
	Discriminant             // _1 = discriminant(_2)
	Call                     // _1 = f(move _2) -> [return: bb1, unwind continue]
	SetVariant               // discriminant(_1) = 3
	StorageDead              // StorageDead(_1)
	Drop                     // drop(_1) -> [return: bb1, unwind continue]
	Switch                   // switchInt(move _1) -> [0: bb1, otherwise: bb2]
	Assembly                 // asm!("", in(reg) move _1, options()) -> [return: bb1, unwind unreachable]
	Return
	Resume
	Other // goto, assert, unreachable, and a line that is unread
)

// Statement is a statement or a terminator.
type Statement struct {
	Kind  Kind
	Place Place
	// Args are the operands. A Borrow and a Discriminant have their place as the only one.
	Args []Operand
	// Name is the callee, the aggregate's path, the operator, the kind of cast, or the number of the variant.
	Name string
	// Fields names the Args of an aggregate with named fields.
	Fields []string
	// Targets follow a terminator, and Cases are the values for which a Switch takes each.
	Targets []int
	Cases   []string
	// Unwind is the block that a panic leads to. It is Nowhere or Caller where there is none.
	Unwind int
	Text   string
	Span   Span
	// Block and Index say where it stands in the body.
	Block, Index int
}

// The values of Unwind that are no block.
const (
	Nowhere = -1
	Caller  = -2
)

// Assigns reports whether the statement gives its Place a value.
func (s *Statement) Assigns() bool { return s.Kind <= Call }

// Operand is a place that is read, or a constant.
type Operand struct {
	Place Place
	Moved bool
	// Constant is the text of one, without the word const, or "".
	Constant string
}

// Place is a local with the steps that lead into it.
type Place struct {
	Local int
	Steps []Step
}

// StepKind says how a step leads into a value.
type StepKind uint8

// The steps.
const (
	Deref    StepKind = iota // (*_1)
	Field                    // (_1.0: u8)
	Downcast                 // (_1 as Some)
	Index                    // _1[_2]
	Subslice                 // _1[0 of 4], _1[1..3]
)

// Step is a projection.
type Step struct {
	Kind StepKind
	// Number is that of a Field, or the local that holds an Index.
	Number int
	// Text is the type of a Field, or the variant of a Downcast.
	Text string
}
