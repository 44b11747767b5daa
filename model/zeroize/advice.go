package zeroize

import (
	"cmp"
	"strings"
)

type description struct{ short, meaning, advice string }

const wipeCall = "a wipe that the compiler may not remove"

var wipesIn = map[Language]string{
	C: "`explicit_bzero` or `memset_s`", CPP: "`explicit_bzero` or `memset_s`", Rust: "the `zeroize` crate",
	"": "`explicit_bzero`, `memset_s`, or the `zeroize` crate in Rust",
}

var descriptions = map[Category]description{
	MissingSourceZeroize: {
		"no wipe",
		"A secret is not wiped before its object dies.",
		"Clear the object before it goes out of scope or is freed, with " + wipeCall + ".",
	},
	PartialWipe: {
		"partial wipe",
		"A wipe covers only part of a secret, or comes too late.",
		"Wipe the whole object, every field of it, and do so before it is freed.",
	},
	NotOnAllPaths: {
		"wipe skipped",
		"Some way out of the function lacks the wipe.",
		"Send every exit through one clean-up that wipes the object, or wipe it in a destructor.",
	},
	SecretCopy: {
		"copy left",
		"A secret is copied into an object that is not wiped.",
		"Pass the secret by reference, or wipe the copy as well as the original.",
	},
	InsecureHeapAlloc: {
		"not locked",
		"A secret lies in heap memory that can be swapped out or dumped.",
		"Take the block from a locking allocator such as `sodium_malloc`, or lock it with `mlock`.",
	},
	OptimizedAwayZeroize: {
		"wipe removed",
		"The compiler removes a wipe as a dead store.",
		"Replace the plain zeroing with " + wipeCall + ".",
	},
	StackRetention: {
		"left on stack",
		"A stack slot still holds a secret when the function returns.",
		"Wipe the locals that hold the secret before returning, or overwrite the used stack after the call.",
	},
	RegisterSpill: {
		"spilled",
		"The compiler spills a secret from a register to the stack, and leaves it there.",
		"Keep the secret in an object that is wiped, and overwrite the used stack after the call.",
	},
	MissingOnErrorPath: {
		"error path",
		"An error path returns without the wipe.",
		"Send the error paths through the clean-up that wipes the object.",
	},
	NotDominatingExits: {
		"wipe skipped",
		"A path from the fill to a return passes no wipe.",
		"Move the wipe to a point that every return passes.",
	},
	LoopUnrolledIncomplete: {
		"partial loop",
		"The zero stores left after optimisation cover only part of a secret.",
		"Replace the loop with " + wipeCall + ", over the whole object.",
	},
}

// Short is the category in a few plain words, for a column of a narrow table.
func (c Category) Short() string { return cmp.Or(descriptions[c].short, string(c)) }

// Meaning says in one sentence what a finding of the category claims.
func (c Category) Meaning() string { return descriptions[c].meaning }

// Advice is the fix for a finding whose analyser gave none. The language may be unknown.
func (c Category) Advice(language Language) string {
	return strings.Replace(descriptions[c].advice, wipeCall, wipeCall+" ("+cmp.Or(wipesIn[language], wipesIn[""])+")", 1)
}
