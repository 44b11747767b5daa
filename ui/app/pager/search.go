package pager

import (
	"slices"
	"strings"

	"auditdesk/model/wording"
)

// Find moves to the next line that holds the query, or with -1 to the one before, in any letter case.
// It starts after the last match, else at the view, and reports false when it reaches the text's end.
func (p *Pager) Find(query string, by int) bool {
	query = strings.ToLower(query)
	from := p.top
	if p.hit != nil && query == p.query && slices.Contains(p.walk(p.top, p.height), *p.hit) {
		from = position{p.hit.block, p.hit.line + by}
	}
	return p.findFrom(query, from, by)
}

// FindFirst is Find from the start of the text, or with -1 from its end.
func (p *Pager) FindFirst(query string, by int) bool {
	from := position{}
	if by < 0 {
		from = position{block: len(p.blocks)}
	}
	return p.findFrom(strings.ToLower(query), from, by)
}

// Forget takes the marks of a search away.
func (p *Pager) Forget() { p.query, p.hit = "", nil }

func (p *Pager) findFrom(query string, from position, by int) bool {
	p.query, p.hit = query, nil
	words := strings.Fields(query)
	for i := min(from.block, len(p.blocks)-1); i >= 0 && i < len(p.blocks) && len(words) > 0; i += by {
		// Looking in the source first spares rendering the blocks that cannot match.
		source := strings.ToLower(strings.Join(p.blocks[i].source, " "))
		if !strings.Contains(source, words[0]) && !strings.Contains(unmarked.Replace(source), words[0]) {
			continue
		}
		matches := p.matches(i, words)
		if by < 0 {
			slices.Reverse(matches)
		}
		for _, at := range matches {
			if by > 0 && !at.before(from) || by < 0 && !from.before(at) {
				p.show(at)
				return true
			}
		}
	}
	return false
}

var unmarked = strings.NewReplacer(`\`, "", "`", "", "*", "", "&lt;", "<", "&gt;", ">", "&amp;", "&")

// matches lists a block's lines in which the words start, even where wrapping has put the rest on the next.
func (p *Pager) matches(index int, words []string) []position {
	lines := p.lines(index)
	phrase := strings.Join(words, " ")
	flat := func(i int) string {
		if i == len(lines) {
			return ""
		}
		return wording.OneLine(strings.ToLower(lines[i].plain()))
	}
	var found []position
	for i := range lines {
		this, next := flat(i), flat(i+1)
		for _, joint := range []string{" ", ""} {
			if at := strings.Index(this+joint+next, phrase); at >= 0 && at < len(this) {
				found = append(found, position{index, i})
				break
			}
		}
	}
	return found
}

func (p *Pager) show(at position) {
	p.hit = &at
	p.reveal(at)
	l := p.lines(at.block)[at.line]
	if ranges := l.find(p.query, false); len(ranges) > 0 {
		if start, end := l[:ranges[0][0]].width(), l[:ranges[0][1]].width(); start <= p.left || end >= p.left+p.width {
			p.left = max(start-p.width/2, 0)
		}
	}
}
