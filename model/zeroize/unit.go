package zeroize

// Unit is one translation unit of a compile database.
type Unit struct {
	// File and Directory are absolute.
	File, Directory string
	// Arguments is the whole command, with the compiler first. It is never given to a shell.
	Arguments []string
	Language  Language
	// Hash is the tu_hash: 8 hex digits, unique in the run.
	Hash string
}
