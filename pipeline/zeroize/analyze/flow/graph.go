package flow

// Unit is all that the search needs of one translation unit. It refers to nothing in the IR, and can be stored as JSON.
type Unit struct {
	Members   []Member
	Functions []*Function
	// AddressTaken lists the functions that a call through a pointer may reach.
	AddressTaken []string
}

// Function is the flow within one function.
type Function struct {
	// Name is as the source has it.
	Symbol, Name string
	File         string
	// Private is set where other units cannot call it.
	Private bool `json:",omitempty"`
	// Test is set for a test, and Verifies for a function that by its name works on public data.
	Test     bool `json:",omitempty"`
	Verifies bool `json:",omitempty"`
	// Encodes is set for a function that by its name only changes the form of its data.
	Encodes bool `json:",omitempty"`
	// Signature matches that of the pointers which can lead to it. So does Shape, which only tells pointers from numbers.
	Signature, Shape string
	// Roots starts with the fixed ones, and then has one for each of the Params.
	Roots   []Root
	Params  int
	Edges   []Edge   `json:",omitempty"`
	Calls   []Call   `json:",omitempty"`
	Sources []Source `json:",omitempty"`
	Objects []Object `json:",omitempty"`
}

// The roots that every function has.
const (
	// published stands for all public outputs.
	published int32 = iota
	result
	firstParam
)

// Root is a parameter, a local, a global, the result of a call, or the function's own result.
type Root struct {
	Name string `json:",omitempty"`
	// Pointee is set where the root is what the name points to.
	Pointee bool `json:",omitempty"`
	Role    Role `json:",omitempty"`
	// ReadOnly is set where callers see no write to it: for a constant, a const parameter and one that is passed by value.
	ReadOnly bool `json:",omitempty"`
	// Hub is set for a struct that ties much else together, as that of a connection does. It is never secret as a whole.
	Hub bool `json:",omitempty"`
}

// Role is what a name says of a place.
type Role uint8

const (
	neutral Role = iota
	sensitive
	// inert takes no secret and passes none on. So does output, and what is copied there is published.
	inert
	output
)

// Kind is how an edge moves data. Of the kinds along a way, the last in this order is that of the whole.
type Kind uint8

const (
	// aliased joins two names for the same memory, as when a pointer is stored.
	aliased Kind = iota
	// assigned keeps each member apart too, as memcpy does.
	assigned
	copied
	mixed
)

// Edge says that data gets from one place to another.
type Edge struct {
	From, To Place
	Kind     Kind `json:",omitempty"`
	// Assumed is set where a function without a body is taken to do it.
	Assumed bool `json:",omitempty"`
	// Bytes is how much a copy takes, or 0 if that is not known.
	Bytes int32 `json:",omitempty"`
	Line  int32
	// Call is the position, from 1, of the call that does it, or 0.
	Call int32 `json:",omitempty"`
}

// Call is a call whose effect depends on what the other units define.
type Call struct {
	// Callee is a symbol, or empty for a call through a pointer. That has a Signature where its type is known, and else a Shape.
	Callee    string `json:",omitempty"`
	Signature string `json:",omitempty"`
	Shape     string `json:",omitempty"`
	// Name is that of the function or of the pointer in the source.
	Name   string
	Line   int32
	Args   []Argument
	Result Argument `json:",omitzero"`
}

// Argument lists the places that a pointer may point to, or that a number is computed from.
type Argument struct {
	Places  []Place `json:",omitempty"`
	Pointer bool    `json:",omitempty"`
	Mixed   bool    `json:",omitempty"`
	// Hub is as for a Root.
	Hub bool `json:",omitempty"`
}

// origin is the kind of a source. It decides how far the secret is followed.
type origin uint8

const (
	// byName is a parameter or a local with a sensitive name, and byMember a member or a global with one.
	byName origin = iota
	byMember
	// byCall is filled by a random generator, or by a library function that is known to give or take a secret.
	byCall
	// byType is a struct whose type has a sensitive name.
	byType
	byWipe
)

// Source is a place that holds a secret in its own right.
type Source struct {
	Place  Place
	Origin origin
	Line   int32
	Reason string
	// Parameter is set where the name is that of a parameter.
	Parameter bool `json:",omitempty"`
	// Object is the ID of what is wiped. If is a call that has to turn out to wipe.
	Object string  `json:",omitempty"`
	If     Handing `json:",omitzero"`
}

// Handing is the passing of a pointer to a function, as the argument at Arg of Count.
type Handing struct {
	Callee     string
	Arg, Count int
}

// Object is memory that ends in the function.
type Object struct {
	// ID is the IR value of a stack slot or of a pointer that is freed, or MemberID for a member in a destructor.
	ID     string
	Places []Place
	// Stack is set for a local, and Bytes is then its size.
	Stack bool  `json:",omitempty"`
	Bytes int32 `json:",omitempty"`
	// Types are the names of the struct in a block, or of the class that has the Member.
	Types  []string `json:",omitempty"`
	Member string   `json:",omitempty"`
	// If is a call that has to turn out to free.
	If Handing `json:",omitzero"`
}

// MemberID is the ID of a member of this.
func MemberID(name string) string { return "this->" + name }
