package model

import (
	"bytes"
	"encoding/json"
	"io/fs"
)

// File is one output, held in memory until the user says write.
type File struct {
	// Path is relative to the output folder, with forward slashes.
	Path       string
	Data       []byte
	Executable bool
	// Withheld are permissions that the file must not have, as with a umask.
	Withheld fs.FileMode
	// Absorbs is set where Data already takes in whatever others may have written to the file,
	// so that replacing it loses nothing and needs no question.
	Absorbs bool
	// Obsolete marks a file that the result no longer has. It is stale even where the result is partial.
	Obsolete bool
	// Figures stand in for the file's images in the preview.
	Figures []Figure
}

// OwnerOnly is the Withheld of a file that only its owner may read.
const OwnerOnly fs.FileMode = 0o077

// JSON encodes a value as our JSON files have it: indented by two spaces, with a final newline.
func JSON[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// Figure is a text drawing of an image that a terminal cannot show.
type Figure struct {
	// Target is the image's address as the markdown spells it, relative to the file.
	Target  string
	Drawing string
}

// FileState says how a file of the result compares with the disk.
type FileState string

// The states of a file.
const (
	FileNew       FileState = "new"
	FileChanged   FileState = "changed"
	FileUnchanged FileState = "unchanged"
	// FileStale is a file of an earlier run that the result no longer has.
	FileStale FileState = "stale"
)

// Change is what writing would do to one file.
type Change struct {
	File
	State FileState
	// Old is what is on disk now.
	Old []byte
	// Edited is set where Old is not what we wrote. Such a file is replaced only with leave, and never removed.
	Edited bool
}

// Label words the change for a list of files.
func (c Change) Label() string {
	switch {
	case c.Edited && c.State == FileStale:
		return "stale, kept"
	case c.Edited:
		return "edited"
	}
	return string(c.State)
}
