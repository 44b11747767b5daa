package tokens

import (
	"slices"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	"auditdesk/model/wording/markup"
)

// Scanner reads findings one after another. It is not safe for concurrent use.
type Scanner struct {
	words dictionary
	doc   Document
	line  int
	zone  Zone
	// depth is the level of the heading that set the zone.
	depth int
}

// NewScanner returns a scanner that knows no word yet.
func NewScanner() *Scanner {
	return &Scanner{words: dictionary{}}
}

// Phrase returns the tokens of one line of text. They are valid until the scanner is used again.
func (s *Scanner) Phrase(text string) *Document {
	s.begin(text)
	return &s.doc
}

func (s *Scanner) begin(title string) {
	s.doc = Document{Tokens: s.doc.Tokens[:0], References: s.doc.References[:0], Headers: s.doc.Headers[:0]}
	s.line = 0
	s.zone, s.depth = Title, 0
	s.tokens(title, 0)
}

// Scan takes a finding apart. The document is valid until the scanner is used again.
func (s *Scanner) Scan(f *campaigns.Finding) *Document {
	s.begin(f.Title)
	s.zone = Summary
	if !strings.HasPrefix(f.Title, strings.TrimRight(f.Summary, ".… ")) {
		s.tokens(f.Summary, 0)
	}
	titled := false
	for rest := f.Text; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		s.line++
		line = strings.TrimSpace(line)
		switch {
		case line == "":
		case markup.Fence(line) != "":
			rest = s.block(markup.Fence(line), rest)
		case !titled && strings.HasPrefix(line, "# "):
			titled = true
		default:
			s.prose(line)
		}
	}
	return &s.doc
}

// block reads a fenced block, and returns the text after it.
func (s *Scanner) block(fence, text string) string {
	code, rest := text, ""
	if end := strings.Index(text, fence); end >= 0 {
		code = text[:end]
		_, rest, _ = strings.Cut(text[end:], "\n")
	}
	closing := s.line + strings.Count(code, "\n") + 1
	if !containsAny(code, lists.TestMarks) {
		for line := range strings.Lines(code) {
			s.line++
			s.code(strings.TrimSpace(line))
		}
	}
	s.line = closing
	return rest
}

func containsAny(text string, marks []string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}

func (s *Scanner) code(line string) {
	if line == "" {
		return
	}
	flags := InCode
	diffOrArrow := strings.IndexByte("+->@", line[0]) >= 0
	if diffOrArrow || containsAny(line, lists.LineMarks) {
		flags |= Marked
	}
	s.tokens(line, flags)
}

func (s *Scanner) prose(line string) {
	if heading, depth := headingOf(line); depth > 0 {
		if s.enter(heading, depth) {
			return
		}
	} else if name, value, ok := label(line); ok {
		switch {
		case lists.ReviewLabels[name]:
			return
		case lists.SignalLabels[name] != "":
			// Left out of the words, so that the likeness of texts is evidence apart from the signals.
			s.doc.Headers = append(s.doc.Headers, Header{Key: lists.SignalLabels[name], Value: value, Line: s.line})
			return
		case s.enter(name, labelDepth):
			line = value
		}
	}
	if looksLikeCode(line) {
		s.code(line)
		return
	}
	s.tokens(line, 0)
}

// looksLikeCode recognises code that was pasted without a fence.
func looksLikeCode(line string) bool {
	if line == "" {
		return false
	}
	endsAsStatement := strings.IndexByte(";{}", line[len(line)-1]) >= 0 && !strings.Contains(line, "`")
	return endsAsStatement || strings.HasPrefix(line, "//")
}

var labelMarks = strings.NewReplacer("-", " ", "_", " ", ":", "", "(s)", "")

// label reads a **Name:** value line, with the name in lower case and without its punctuation.
func label(line string) (name, value string, ok bool) {
	name, value, ok = markup.Field(line)
	if !ok {
		return "", "", false
	}
	return wording.OneLine(labelMarks.Replace(strings.ToLower(name))), value, true
}

// labelDepth ranks a bold label below every heading.
const labelDepth = 7

// enter moves to the zone that a heading starts, and reports whether the heading is a usual one, which says nothing itself.
func (s *Scanner) enter(heading string, depth int) bool {
	if zone, usual := zoneOf(heading); usual {
		s.zone, s.depth = zone, depth
		return true
	}
	endsSection := depth < labelDepth && (depth <= s.depth || s.depth == 0)
	if endsSection {
		s.zone, s.depth = Body, depth
	}
	return false
}

// longestTail is how much may follow a usual heading's start, as in "Recommended mitigation steps".
const longestTail = 20

var usualHeadings = [Zones][]string{
	Summary: lists.Headings.Summary, Body: lists.Headings.Body, Affected: lists.Headings.Affected,
	Fix: lists.Headings.Fix, Impact: lists.Headings.Impact, ignored: lists.Headings.Ignored,
}

func zoneOf(heading string) (zone Zone, usual bool) {
	heading = strings.ToLower(strings.Trim(heading, " *:#"))
	for zone, starts := range usualHeadings {
		for _, start := range starts {
			if len(heading) <= len(start)+longestTail && strings.HasPrefix(heading, start) {
				return Zone(zone), true
			}
		}
	}
	return Body, false
}
