package markup

import (
	"fmt"
	"strings"
)

// Markdown parsers take time with the square of each of these.
const (
	// MaxNesting bounds the quotations and list items that one line opens.
	MaxNesting = 200
	// maxLineLinks bounds the links of a line, and maxWordLinks those with no space between them.
	maxLineLinks = 1_000
	maxWordLinks = 200
	// maxParagraphMarks bounds a paragraph's brackets and emphasis marks.
	maxParagraphMarks = 5_000
)

// Check refuses a text that would be slow to parse into blocks. Every finding has to pass it.
// Its error is a cause, to follow the name of the file.
func Check(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		switch {
		case len(line) <= MaxNesting:
		case Nesting(line) > MaxNesting:
			return fmt.Errorf("line %d nests lists or quotations deeper than the limit of %d", number, MaxNesting)
		case strings.Count(line, "](") > maxLineLinks:
			return fmt.Errorf("line %d has more than the limit of %d links", number, maxLineLinks)
		}
	}
	return nil
}

// CheckInlines is Check for a text whose links and emphasis are parsed too.
func CheckInlines(text string) error {
	marks, number := 0, 0
	for line := range strings.Lines(text) {
		number++
		if strings.Trim(line, " \t\n") == "" {
			marks = 0
		}
		for word := range strings.FieldsSeq(line) {
			underscores := len(word) - len(strings.Trim(word, "_"))
			marks += strings.Count(word, "*") + strings.Count(word, "[") + underscores
			if strings.Count(word, "](") > maxWordLinks {
				return fmt.Errorf("line %d runs more than the limit of %d links together", number, maxWordLinks)
			}
		}
		if marks > maxParagraphMarks {
			return fmt.Errorf(
				"the paragraph at line %d has more than the limit of %d brackets and emphasis marks",
				number,
				maxParagraphMarks,
			)
		}
	}
	return Check(text)
}

// Nesting counts the quotations and list items that a line opens.
func Nesting(line string) int {
	for depth := 0; ; depth++ {
		rest, opens := cutBlockMark(strings.TrimLeft(line, " \t"))
		if !opens {
			return depth
		}
		line = rest
	}
}

// cutBlockMark takes a leading ">", "- " or "12. " off a line.
func cutBlockMark(line string) (rest string, found bool) {
	if rest, quoted := strings.CutPrefix(line, ">"); quoted {
		return rest, true
	}
	marks := "-+*"
	rest = strings.TrimLeft(line, "0123456789")
	if rest != line {
		marks = ".)"
	}
	if len(rest) > 1 && strings.Contains(marks, rest[:1]) && (rest[1] == ' ' || rest[1] == '\t') {
		return rest[1:], true
	}
	return line, false
}
