package pager

import "slices"

func (p *Pager) foldLabel(b *block) []line {
	sign, style := "▸ ", p.pens.strong+p.pens.accent
	if b.open {
		sign = "▾ "
	}
	var pointer line
	if b == p.fold {
		style, pointer = style+p.pens.cursor, parse(" ◀", p.pens.accent)
	}
	return slices.Concat(parse(sign, style), p.inline(b.source[0], style), pointer).wrap(p.width, spaces(2))
}

func isFold(b *block) bool { return b.kind == foldBlock }

// HasFolds reports whether the text has any.
func (p *Pager) HasFolds() bool { return p.folded }

// foldInView reports whether the selected fold's label is on screen.
func (p *Pager) foldInView() bool {
	return slices.ContainsFunc(p.walk(p.top, p.height), func(at position) bool { return p.blocks[at.block] == p.fold })
}

// SelectFold selects the next fold, or with -1 the one before, and shows it.
func (p *Pager) SelectFold(by int) {
	from := p.top.block
	if p.foldInView() {
		from = slices.Index(p.blocks, p.fold) + by
	}
	for n := range p.blocks {
		i := (from + n*by + 2*len(p.blocks)) % len(p.blocks)
		if b := p.blocks[i]; isFold(b) && !b.hidden() {
			p.fold = b
			p.reveal(position{i, len(p.lines(i)) - 1})
			return
		}
	}
}

// ToggleFold opens or closes the selected fold. With none in view it takes the one around the view, or the next.
func (p *Pager) ToggleFold() {
	if !p.foldInView() {
		p.fold = p.blocks[p.top.block].parent
		if p.fold == nil {
			p.SelectFold(1)
		}
	}
	p.fold.open = !p.fold.open
	if label := (position{slices.Index(p.blocks, p.fold), 0}); p.fold.open || label.before(p.top) {
		p.top = label
	}
	p.Scroll(0)
}

// ToggleFolds opens every fold or, if all are open, closes them.
func (p *Pager) ToggleFolds() {
	open := slices.ContainsFunc(p.blocks, func(b *block) bool { return isFold(b) && !b.open })
	for _, b := range p.blocks {
		b.open = open
	}
	for p.blocks[p.top.block].hidden() {
		p.top = position{p.top.block - 1, 0}
	}
	p.Scroll(0)
}
