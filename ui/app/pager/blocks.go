package pager

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"auditdesk/model/wording/markup"
	"auditdesk/render/escape"
)

// Rendering is slow, so a text is cut into blocks of bounded size and only those in view are rendered.
const (
	blockBytes = 1500
	blockLines = 40
)

type blockKind int

const (
	proseBlock blockKind = iota
	codeBlock
	tableBlock
	foldBlock
	figureBlock
)

type block struct {
	kind   blockKind
	source []string
	// spaced blocks have an empty line above them.
	spaced bool
	// parent is the fold that the block lies in, or nil.
	parent *block

	language string
	// number is the line number of a code block's first line, or 0 for none.
	number int
	table  *table
	open   bool
	target string

	rendered []line
	width    int
}

func (b *block) hidden() bool {
	for fold := b.parent; fold != nil; fold = fold.parent {
		if !fold.open {
			return true
		}
	}
	return false
}

// pieces cuts a line that is too long for one block, at a space where there is one.
func pieces(s string) []string {
	var all []string
	for len(s) > 2*blockBytes {
		cut := strings.LastIndexByte(s[:2*blockBytes], ' ') + 1
		if cut < blockBytes {
			for cut = 2 * blockBytes; !utf8.RuneStart(s[cut]); {
				cut--
			}
		}
		all, s = append(all, s[:cut]), s[cut:]
	}
	return append(all, s)
}

// codeBlocks cuts code into blocks, numbering its lines from number unless that is 0.
func codeBlocks(lines []string, language string, number int) []*block {
	var blocks []*block
	size := 0
	for i, whole := range lines {
		for j, piece := range pieces(whole) {
			if len(blocks) == 0 || j > 0 || size > 2*blockBytes || len(blocks[len(blocks)-1].source) == blockLines {
				b := &block{kind: codeBlock, language: language}
				if number > 0 {
					b.number = number + i
				}
				blocks, size = append(blocks, b), 0
			}
			last := blocks[len(blocks)-1]
			last.source, size = append(last.source, piece), size+len(piece)
		}
	}
	return blocks
}

var (
	tableRule = regexp.MustCompile(`^\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?\s*$`)
	foldStart = regexp.MustCompile(`(?i)^<details( open)?>\s*(?:<summary>(.*)</summary>)?$`)
	foldLabel = regexp.MustCompile(`(?i)^<summary>(.*)</summary>$`)
	image     = regexp.MustCompile(`^\[?!\[([^\]]*)\]\(([^)\s]+)\)(?:\]\([^)]*\))?$`)
)

// maxFoldDepth keeps hostile nesting cheap; deeper tags show as text.
const maxFoldDepth = 8

// splitter cuts markdown into blocks by looking at lines only, which costs far less than parsing it.
type splitter struct {
	source Source
	blocks []*block
	folds  []*block
	prose  []string
	size   int
	// joined is set where the next block continues the last without an empty line.
	joined bool
}

func markdownBlocks(lines []string, source Source) []*block {
	s := &splitter{source: source}
	for len(lines) > 0 {
		lines = lines[s.next(lines):]
	}
	s.flush()
	return s.blocks
}

// next takes the construct that starts the lines, and returns how many it used.
func (s *splitter) next(lines []string) int {
	first := strings.TrimSpace(lines[0])
	switch {
	case markup.Fence(first) != "":
		return s.fence(lines)
	case strings.HasPrefix(first, "<"):
		if used := s.fold(first, lines); used > 0 {
			return used
		}
	case strings.HasPrefix(first, "![") || strings.HasPrefix(first, "[!["):
		if s.figure(first) {
			return 1
		}
	case len(lines) > 1 && strings.Contains(first, "|") && strings.Contains(lines[1], "|") && tableRule.MatchString(lines[1]):
		return s.table(lines)
	}
	s.text(lines[0], first == "")
	return 1
}

func (s *splitter) text(whole string, blank bool) {
	if blank && s.size > blockBytes {
		s.flush()
	}
	if blank && len(s.prose) == 0 {
		s.joined = false
		return
	}
	for _, piece := range pieces(whole) {
		if s.size > 2*blockBytes {
			s.flush()
			s.joined = true
		}
		s.prose, s.size = append(s.prose, piece), s.size+len(piece)+1
	}
}

func (s *splitter) flush() {
	if prose := s.prose; len(prose) > 0 {
		s.prose, s.size = nil, 0
		s.add(&block{kind: proseBlock, source: prose})
	}
}

func (s *splitter) add(blocks ...*block) {
	s.flush()
	for i, b := range blocks {
		b.spaced = i == 0 && len(s.blocks) > 0 && !s.joined
		if len(s.folds) > 0 {
			b.parent = s.folds[len(s.folds)-1]
		}
		s.blocks, s.joined = append(s.blocks, b), false
	}
}

func (s *splitter) fence(lines []string) int {
	marker := markup.Fence(strings.TrimSpace(lines[0]))
	indent, info, _ := strings.Cut(lines[0], marker)
	language, _, _ := strings.Cut(strings.TrimSpace(info), " ")
	var code []string
	for _, l := range lines[1:] {
		if markup.Closes(strings.TrimSpace(l), marker) {
			break
		}
		code = append(code, strings.TrimPrefix(l, indent))
	}
	s.add(codeBlocks(code, language, 0)...)
	return min(len(code)+2, len(lines))
}

func (s *splitter) table(lines []string) int {
	end := 2
	for end < len(lines) && strings.Contains(lines[end], "|") {
		end++
	}
	t := &table{header: lines[0], rule: lines[1], rows: lines[2:end]}
	blocks := []*block{{kind: tableBlock, table: t, source: lines[:1]}}
	for from := 2; from < end; from += blockLines {
		blocks = append(blocks, &block{kind: tableBlock, table: t, source: lines[from:min(from+blockLines, end)], number: from})
	}
	s.add(blocks...)
	return end
}

func (s *splitter) fold(first string, lines []string) (used int) {
	if !s.source.Folds {
		return 0
	}
	if strings.EqualFold(first, "</details>") && len(s.folds) > 0 {
		s.flush()
		s.folds = s.folds[:len(s.folds)-1]
		return 1
	}
	m := foldStart.FindStringSubmatch(first)
	if m == nil || len(s.folds) == maxFoldDepth {
		return 0
	}
	label, used := m[2], 1
	if label == "" && len(lines) > 1 {
		if next := foldLabel.FindStringSubmatch(strings.TrimSpace(lines[1])); next != nil {
			label, used = next[1], 2
		}
	}
	b := &block{kind: foldBlock, source: []string{cmp.Or(label, "Details")}, open: m[1] != ""}
	s.add(b)
	s.folds = append(s.folds, b)
	return used
}

func (s *splitter) figure(first string) bool {
	m := image.FindStringSubmatch(first)
	if m == nil {
		return false
	}
	for _, figure := range s.source.Figures {
		if path.Clean(figure.Target) == path.Clean(m[2]) {
			drawing := strings.Split(strings.TrimRight(escape.Visible(figure.Drawing), "\n"), "\n")
			caption := "▣ " + m[1] + " (drawn in place of " + m[2] + ")"
			s.add(&block{kind: figureBlock, source: append([]string{caption}, drawing...), target: m[2]})
			return true
		}
	}
	return false
}
