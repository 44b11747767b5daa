package rustsrc

import (
	"slices"
	"strings"
)

// Edits are insertions into files, by their names. One without a line break leaves every line's number as it is.
type Edits map[string][]Insertion

// Insertion is text to put at an offset.
type Insertion struct {
	Offset int
	Text   string
}

// Add passes over an insertion that is there already.
func (e Edits) Add(file string, offset int, text string) {
	if insertion := (Insertion{offset, text}); !slices.Contains(e[file], insertion) {
		e[file] = append(e[file], insertion)
	}
}

// With returns the file's text with some insertions. One at the very end gets a line of its own, in case the last is a comment.
func (f *File) With(insertions []Insertion) string {
	var text strings.Builder
	done := 0
	for _, in := range slices.SortedStableFunc(slices.Values(insertions), func(a, b Insertion) int { return a.Offset - b.Offset }) {
		offset := min(in.Offset, len(f.Text))
		text.WriteString(f.Text[done:offset])
		if offset == len(f.Text) {
			in.Text = "\n" + in.Text + "\n"
		}
		text.WriteString(in.Text)
		done = offset
	}
	return text.String() + f.Text[done:]
}
