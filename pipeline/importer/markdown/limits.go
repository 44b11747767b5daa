package markdown

import (
	"fmt"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording/markup"
)

// Limits, each far above any real report.
const (
	maxSize     = 16 << 20
	maxLines    = 400_000
	maxHeadings = 100_000
	// maxHeadingText bounds the costliest text to read.
	maxHeadingText = 4 << 20
	maxNesting     = 100
	// maxMarks bounds the list and quotation levels of all lines together, each of which is a node in memory.
	maxMarks = 500_000
)

// withinLimits returns the text to parse. Its nesting is measured once nothing invisible can hide it.
func withinLimits(text string) (string, error) {
	refuse := func(format string, args ...any) (string, error) {
		return "", &model.Problem{Cause: fmt.Sprintf(format, args...), Remedy: "Check that it is the right file, or split it"}
	}
	switch {
	case len(text) > maxSize:
		return refuse("is larger than the limit of %d MiB for a markdown report", maxSize>>20)
	case strings.Count(text, "\n") > maxLines:
		return refuse("has more than the limit of %d lines", maxLines)
	}
	text = visible(text)
	if strings.Count(text, "\n#") > maxHeadings {
		return refuse("has more than the limit of %d headings", maxHeadings)
	}
	var number, marks, headingText int
	for l := range strings.Lines(text) {
		number++
		if strings.HasPrefix(l, "#") {
			headingText += min(len(l), maxLabel)
			if headingText > maxHeadingText {
				return refuse("has more than the limit of %d MiB of headings", maxHeadingText>>20)
			}
		}
		depth := nesting(l)
		if depth > maxNesting {
			return refuse("line %d nests lists or quotations deeper than the limit of %d", number, maxNesting)
		}
		marks += depth
		if marks > maxMarks {
			return refuse("has more than the limit of %d levels of lists and quotations in all", maxMarks)
		}
	}
	// What is imported has to be a finding that campaigns can read.
	if err := markup.Check(text); err != nil {
		return refuse("%v", err)
	}
	return text, nil
}

// nesting estimates a line's depth: the levels that it opens, and those that its indent continues.
func nesting(line string) int {
	depth := markup.Nesting(line)
	if depth == 0 {
		return 0
	}
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return depth + strings.Count(indent, "\t") + strings.Count(indent, " ")/4
}
