package publish

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

func length(s string) int { return utf8.RuneCountInString(s) }

// split neutralises a document and cuts it into parts of at most limit characters, losing none of it.
func (n neutraliser) split(source string, limit int) []string {
	source = n.markdown(source)
	if length(source) <= limit {
		return []string{source}
	}
	d := parse(source)
	for budget := limit - 100; ; budget = budget * 3 / 4 {
		parts := pack(pieces(d, budget), budget)
		for i := range parts {
			// On its own a part may read differently, and so need more neutralising, which takes room.
			if i > 0 {
				parts[i] = fmt.Sprintf("*Continued, part %d of %d.*\n\n", i+1, len(parts)) + parts[i]
			}
			parts[i] = n.markdown(parts[i])
			if i < len(parts)-1 {
				parts[i] = strings.TrimRight(parts[i], "\n") + "\n\n*Continued in the next comment.*"
			}
		}
		if !slices.ContainsFunc(parts, func(part string) bool { return length(part) > limit }) {
			return parts
		}
	}
}

// piece is text that is not cut further: a line, or a fenced block.
type piece struct {
	text string
	// fresh is set where a block of its own begins, the best place for a cut.
	fresh bool
	// header is that of the table which the piece is a row of.
	header string
}

func lineStart(source string, at int) int { return strings.LastIndexByte(source[:at], '\n') + 1 }

func lineEnd(source string, at int) int {
	if i := strings.IndexByte(source[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(source)
}

func pieces(d document, budget int) []piece {
	// Each is keyed by an offset in the source.
	fresh := map[int]bool{}
	fences := map[int]*ast.FencedCodeBlock{}
	headers := map[int]string{}
	walk(d.root, func(node ast.Node) bool {
		if node.Type() != ast.TypeBlock || node.Pos() < 0 {
			return false
		}
		start := lineStart(d.source, min(node.Pos(), len(d.source)))
		if before := node.PreviousSibling(); node.Parent() == d.root && before != nil && before.Kind() != ast.KindHeading {
			fresh[start] = true
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			fences[start] = node
		case *gfm.TableRow:
			top := lineStart(d.source, max(node.Parent().FirstChild().Pos(), 0))
			if header := d.source[top:lineEnd(d.source, lineEnd(d.source, top))]; length(header) < budget/4 {
				headers[start] = header
			}
		}
		return true
	})
	// A piece leaves room for a table's header, or for the heading above it.
	size := budget * 3 / 4
	var all []piece
	for at := 0; at < len(d.source); {
		stop := lineEnd(d.source, at)
		texts := chop(d.source[at:stop], size)
		if fence := fences[at]; fence != nil {
			texts, stop = fenced(d, fence, at, size)
		}
		for i, text := range texts {
			all = append(all, piece{text: text, fresh: fresh[at] && i == 0, header: headers[at]})
		}
		at = stop
	}
	return all
}

// fenced returns a fenced block whole or, where it is too long, as several blocks. Stop is where it ends.
func fenced(d document, block *ast.FencedCodeBlock, start, size int) (texts []string, stop int) {
	opening := d.source[start:lineEnd(d.source, start)]
	stop = max(start+len(opening), extent(block).stop, d.spans[block].stop)
	if length(d.source[start:stop]) <= size {
		return []string{d.source[start:stop]}, stop
	}
	at := openingFence.FindStringIndex(opening)
	if at == nil || length(opening) > size/4 {
		return chop(d.source[start:stop], size), stop
	}
	// The blocks stand outside any list or quotation, where they read the same in any part.
	closing := opening[at[0]:at[1]] + "\n"
	opening = opening[at[0]:]
	for _, code := range chop(string(block.Lines().Value([]byte(d.source))), size/2+size/4-length(opening)) {
		texts = append(texts, opening+strings.TrimSuffix(code, "\n")+"\n"+closing)
	}
	return texts, stop
}

// chop cuts text into runs of at most size characters, after a line end or else a space where it can.
func chop(s string, size int) []string {
	var runs []string
	for s != "" {
		cut := 0
		for count := 0; cut < len(s) && count < max(size, 1); count++ {
			_, width := utf8.DecodeRuneInString(s[cut:])
			cut += width
		}
		if cut < len(s) {
			if i := strings.LastIndexByte(s[:cut], '\n'); i >= 0 {
				cut = i + 1
			} else if i := strings.LastIndexByte(s[:cut], ' '); i > cut/2 {
				cut = i + 1
			}
		}
		runs = append(runs, s[:cut])
		s = s[cut:]
	}
	return runs
}

// pack fills each part as far as it can, then goes back to the start of a block if one is near.
func pack(all []piece, budget int) []string {
	var parts []string
	for len(all) > 0 {
		var count, best int
		used := length(all[0].header)
		for ; count < len(all); count++ {
			if all[count].fresh && used > budget/2 {
				best = count
			}
			used += length(all[count].text)
			if used > budget && count > 0 {
				break
			}
		}
		if count < len(all) && best > 0 {
			count = best
		}
		var part strings.Builder
		part.WriteString(all[0].header)
		for _, p := range all[:count] {
			part.WriteString(p.text)
		}
		parts = append(parts, part.String())
		all = all[count:]
	}
	return parts
}
