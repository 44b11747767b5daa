// Package markup looks at markdown line by line, where a parser would cost too much or must not be let loose yet.
package markup

import "strings"

// Fence returns the run of backticks or tildes with which a trimmed line opens a code block, or "".
func Fence(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	// With another backtick on the line, it is a code span.
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// Closes reports whether a trimmed line ends the code block that a fence opened.
func Closes(line, fence string) bool { return strings.HasPrefix(line, fence) && Fence(line) == line }

// Field reads a trimmed line of one of these forms, also as an item of a list. The key keeps its letter case.
//
//	**Key:** value
//	**Key**: value
//	**Key**
func Field(line string) (key, value string, ok bool) {
	line, bold := strings.CutPrefix(WithoutBullet(line), "**")
	if !bold {
		return "", "", false
	}
	key, value, closed := strings.Cut(line, "**")
	key, colonInside := strings.CutSuffix(strings.TrimSpace(key), ":")
	value, colonOutside := strings.CutPrefix(strings.TrimSpace(value), ":")
	if !closed || value != "" && !colonInside && !colonOutside {
		return "", "", false
	}
	return strings.TrimSpace(key), strings.TrimSpace(value), true
}

// WithoutBullet returns a trimmed line without the mark of a list item.
func WithoutBullet(line string) string {
	if strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") {
		return strings.TrimSpace(line[2:])
	}
	return line
}
