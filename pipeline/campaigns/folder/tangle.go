package folder

import "strings"

// Markdown parsers take time with the square of a line's quotation marks, list marks and links.
const (
	maxNesting   = 200
	maxLineLinks = 1_000
)

// tangled returns the first line that is past those limits, or 0.
func tangled(text string) int {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if len(line) > maxNesting && (nesting(line) > maxNesting || strings.Count(line, "](") > maxLineLinks) {
			return number
		}
	}
	return 0
}

// nesting counts the quotations and list items that a line opens.
func nesting(line string) int {
	for depth := 0; ; depth++ {
		line = strings.TrimLeft(line, " \t")
		marks, rest := "-+*", strings.TrimLeft(line, "0123456789")
		if rest != line {
			marks = ".)"
		}
		switch {
		case strings.HasPrefix(line, ">"):
			line = line[1:]
		case len(rest) > 1 && strings.Contains(marks, rest[:1]) && (rest[1] == ' ' || rest[1] == '\t'):
			line = rest[1:]
		default:
			return depth
		}
	}
}
