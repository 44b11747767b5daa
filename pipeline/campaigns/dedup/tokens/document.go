// Package tokens reads a finding as its auditor wrote it: words, code, links and header lines, each with its place.
// It goes by lines and not by a markdown tree, because auditors paste much of their code without a fence.
//
// Under the heading "Recommendation", the line "Call `Pool.sync()` first" gives the tokens Call, Pool, sync and first,
// all in the zone Fix. Pool and sync are InlineCode, and sync is also a Member and Called.
package tokens

// Zone is the part of a finding that a token is in.
type Zone uint8

// The zones.
const (
	Body Zone = iota
	Title
	// Summary is the opening, the summary and the root cause.
	Summary
	Affected
	Fix
	// Impact is impact, preconditions and proof of concept, which differ most between reports of one bug.
	Impact
	ignored
	// Zones is the length of a table with an entry for each zone.
	Zones
)

// Flags say how a token is written.
type Flags uint16

// The flags.
const (
	// InCode tokens are on a line of code; InlineCode ones are between backticks in prose.
	InCode Flags = 1 << iota
	InlineCode
	// Marked tokens are on a line of code that the auditor marked or changed.
	Marked
	// Called tokens are followed by a parenthesis; Defined ones follow a keyword such as function.
	Called
	Defined
	// Member tokens are joined to the one before by a dot, and Scoped ones by :: or #.
	Member
	Scoped
	// FileName tokens are followed by the extension of a source file.
	FileName
)

// Token is one occurrence of a word.
type Token struct {
	*Word
	// Line counts from 1; it is 0 for the title and summary where they come from outside the text.
	Line  int32
	Zone  Zone
	Flags Flags
}

// Is reports whether the token has any of the flags.
func (t Token) Is(flags Flags) bool { return t.Flags&flags != 0 }

// Reference is a mention of a source file, in a link or in the text.
type Reference struct {
	Path string
	// Revision is the branch or commit that a link names.
	Revision string
	// From and To are the lines referred to, or 0.
	From, To int
	Linked   bool
	Line     int
	Zone     Zone
}

// Header is a line such as **Function:** deposit.
type Header struct {
	// Key is that of the signal's campaigns.Field.
	Key, Value string
	Line       int
}

// Document is a finding taken apart. Test code is left out.
type Document struct {
	Tokens     []Token
	References []Reference
	Headers    []Header
}
