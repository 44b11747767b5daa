// Package tokens reads a finding as its auditor wrote it: words, code, links and header lines, each with its place.
// It goes by lines and not by a markdown tree, because auditors paste much of their code without a fence.
package tokens

import (
	"hash/maphash"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording/markup"
)

// Zone is the part of a finding that a token is in.
type Zone uint8

// The zones.
const (
	Body Zone = iota
	Title
	// Summary is the opening, the summary and the root cause.
	Summary
	Affected
	Fix
	// Story is impact, preconditions and proof of concept, which differ most between reports of one bug.
	Story
	ignored
	// Zones is the length of a table with an entry for each zone.
	Zones
)

// Flags say how a token is written.
type Flags uint16

// The flags.
const (
	// InCode tokens are on a line of code; Ticked ones are between backticks in prose.
	InCode Flags = 1 << iota
	Ticked
	// Pointed tokens are on a line of code that the auditor marked or changed.
	Pointed
	// Called tokens are followed by a parenthesis; Defined ones follow a keyword such as function.
	Called
	Defined
	// Member tokens are joined to the one before by a dot, and Scoped ones by :: or #.
	Member
	Scoped
	// FileName tokens are followed by the extension of a source file.
	FileName
)

// Token is one occurrence of a word.
type Token struct {
	*Word
	// Stem repeats that of the word. Copying it fetches the words of a document together, which is faster than one by one.
	Stem uint64
	// Line counts from 1; it is 0 for the title and summary where they come from outside the text.
	Line  int32
	Zone  Zone
	Flags Flags
}

// Is reports whether the token has any of the flags.
func (t Token) Is(flags Flags) bool { return t.Flags&flags != 0 }

// Reference is a mention of a source file, in a link or in the text.
type Reference struct {
	Path string
	// From and To are the lines referred to, or 0.
	From, To int
	Linked   bool
	Line     int
	Zone     Zone
}

// Header is a line such as **Function:** deposit.
type Header struct {
	// Key is that of the signal's dupes.Field.
	Key, Value string
	Line       int
}

// Document is a finding taken apart. Test code is left out.
type Document struct {
	Tokens     []Token
	References []Reference
	Headers    []Header
}

// Scanner reads findings one after another. It is not safe for concurrent use.
type Scanner struct {
	words dictionary
	// spellings has an entry for each token of doc.
	spellings []spelling
	doc       Document
	line      int
	zone      Zone
	// depth is the level of the heading that set the zone.
	depth int
}

// NewScanner returns a scanner that knows no word yet.
func NewScanner() *Scanner {
	return &Scanner{words: dictionary{seed: maphash.MakeSeed(), slots: make([]slot, 1024)}}
}

// Phrase returns the tokens of one line of text. They are valid until the scanner is used again.
func (s *Scanner) Phrase(text string) *Document {
	s.begin(text)
	return s.finish()
}

func (s *Scanner) begin(title string) {
	s.doc = Document{Tokens: s.doc.Tokens[:0], References: s.doc.References[:0], Headers: s.doc.Headers[:0]}
	s.spellings, s.line, s.zone, s.depth = s.spellings[:0], 0, Title, 0
	s.tokens(title, 0)
}

func (s *Scanner) finish() *Document {
	s.words.fill(s.doc.Tokens, s.spellings)
	return &s.doc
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
	return s.finish()
}

// block reads a fenced block, and returns the text after it.
func (s *Scanner) block(fence, text string) string {
	code, rest := text, ""
	if end := strings.Index(text, fence); end >= 0 {
		code = text[:end]
		_, rest, _ = strings.Cut(text[end:], "\n")
	}
	closing := s.line + strings.Count(code, "\n") + 1
	if !testCode(code) {
		for line := range strings.Lines(code) {
			s.line++
			s.code(strings.TrimSpace(line))
		}
	}
	s.line = closing
	return rest
}

var testMarks = []string{"function test", "vm.", "assertEq", "console.log", "console2.", "expect(", "#[test]", "def test_", "func Test", "[PASS]"}

func testCode(code string) bool {
	for _, mark := range testMarks {
		if strings.Contains(code, mark) {
			return true
		}
	}
	return false
}

func (s *Scanner) code(line string) {
	if line == "" {
		return
	}
	flags := InCode
	if strings.IndexByte("+->@", line[0]) >= 0 || strings.Contains(line, "@>") || strings.Contains(line, "@audit") || strings.Contains(line, "<--") {
		flags |= Pointed
	}
	s.tokens(line, flags)
}

func (s *Scanner) prose(line string) {
	title := strings.TrimLeft(line, "#")
	if depth := len(line) - len(title); depth > 0 && strings.HasPrefix(title, " ") {
		if s.enter(title, depth) {
			return
		}
	} else if name, value, ok := label(line); ok {
		switch {
		case bookkeeping[name]:
			return
		case signalKeys[name] != "":
			// Left out of the words, so that the likeness of texts is evidence apart from the signals.
			s.doc.Headers = append(s.doc.Headers, Header{Key: signalKeys[name], Value: value, Line: s.line})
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

func looksLikeCode(line string) bool {
	return line != "" && (strings.IndexByte(";{}", line[len(line)-1]) >= 0 && !strings.Contains(line, "`") || strings.HasPrefix(line, "//"))
}

var labelMarks = strings.NewReplacer("-", " ", "_", " ", ":", "", "(s)", "")

// label reads a **Name:** value line, with the name in lower case and without its punctuation.
func label(line string) (name, value string, ok bool) {
	name, value, ok = markup.Field(line)
	if !ok {
		return "", "", false
	}
	return strings.Join(strings.Fields(labelMarks.Replace(strings.ToLower(name))), " "), value, true
}

// labelDepth ranks a bold label below every heading.
const labelDepth = 7

// enter moves to the zone that a heading starts, and reports whether the heading is a usual one, which says nothing itself.
func (s *Scanner) enter(heading string, depth int) bool {
	heading = strings.ToLower(strings.Trim(heading, " *:#"))
	for _, section := range sections {
		if len(heading) <= len(section.start)+longestTail && strings.HasPrefix(heading, section.start) {
			s.zone, s.depth = section.zone, depth
			return true
		}
	}
	if depth < labelDepth && (depth <= s.depth || s.depth == 0) {
		s.zone, s.depth = Body, depth
	}
	return false
}

// longestTail is how much may follow a usual heading's start, as in "Recommended mitigation steps".
const longestTail = 20

var sections = []struct {
	start string
	zone  Zone
}{
	{"summary", Summary}, {"root cause", Summary}, {"overview", Summary},
	{"description", Body}, {"vulnerability detail", Body}, {"detail", Body}, {"finding description", Body}, {"code snippet", Body},
	{"affected code", Affected}, {"lines of code", Affected}, {"location", Affected},
	{"recommend", Fix}, {"mitigation", Fix}, {"remediation", Fix}, {"suggested fix", Fix}, {"fix", Fix},
	{"impact", Story}, {"attack", Story}, {"exploit", Story}, {"poc", Story}, {"proof", Story}, {"internal pre", Story}, {"external pre", Story},
	// The review of a campaign adds the last three to every finding, in much the same words.
	{"tool", ignored}, {"quality assessment", ignored}, {"severity assessment", ignored}, {"verification", ignored},
}

var (
	signalKeys = map[string]string{
		"function": "function", "functions": "function", "affected function": "function",
		"contract":            "contract",
		"root cause variable": "variable", "root variable": "variable", "variable": "variable",
		"bug type": "bug_type",
		"file":     "file", "files": "file", "affected file": "file",
		"lines": "lines", "line": "lines",
	}
	// bookkeeping is the header lines that the review of a campaign adds to every finding.
	bookkeeping = map[string]bool{
		"source": true, "severity": true, "status": true, "finding score": true, "report": true, "commit": true, "auditor": true,
		"confidence": true, "validity confidence": true, "severity confidence": true,
	}
)
