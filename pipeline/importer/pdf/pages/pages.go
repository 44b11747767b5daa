// Package pages reads what a PDF prints: each page's words with their place and type, and the outline.
// It runs PDFium as WebAssembly, which sees no file but the one that it is given, in a process of its own.
package pages

// Document is a PDF's text.
type Document struct {
	Pages   []Page
	Outline []Bookmark
	// Author is what the file's properties say.
	Author string
}

// Page holds words in the order in which they are drawn. Lengths are in points, from the top left corner.
type Page struct {
	Height float64
	Words  []Word
	// Turned counts the characters that were left out because they do not run from left to right, as in a watermark.
	Turned int
}

// Word is text in one style with no space in it.
type Word struct {
	Text                  string
	Left, Right, Baseline float64
	Style
	// Spaced is set where a space comes before the word.
	Spaced bool
	// Link is the address that a click on the word opens.
	Link string
}

// Style is how text is set.
type Style struct {
	Font       string
	Size       float64
	Bold, Mono bool
	// Colour is 0xRRGGBB.
	Colour uint32
}

// Bookmark is an entry of the outline.
type Bookmark struct {
	Title string
	// Level counts from 1. Page does too, and is 0 where the entry leads nowhere.
	Level, Page int
}
