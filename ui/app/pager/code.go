package pager

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

func (p *Pager) code(b *block, width int) []line {
	var lines []line
	for i, l := range p.highlight(b.language, b.source) {
		var gutter line
		switch {
		case b.number > 0 && b.number+i == p.source.Line:
			gutter = parse(fmt.Sprintf("%*d▶ ", p.digits, b.number+i), p.pens.strong+p.pens.warning)
			l = l.marked([][2]int{{0, len(l)}}, p.pens.strong)
		case b.number > 0:
			gutter = parse(fmt.Sprintf("%*d  ", p.digits, b.number+i), p.pens.quiet)
		case p.source.Language == "":
			gutter = parse("▏", p.pens.quiet)
		}
		l = slices.Concat(gutter, l.trimmed())
		if p.source.Wrap {
			lines = append(lines, l.wrap(width, spaces(max(len(gutter), 2)))...)
		} else {
			lines = append(lines, l)
		}
	}
	return lines
}

func (p *Pager) highlight(language string, source []string) []line {
	lines := make([]line, len(source))
	tokens := p.tokens(language, strings.Join(source, "\n")+"\n")
	row := 0
	for _, token := range tokens {
		for i, piece := range strings.Split(token.Value, "\n") {
			if i > 0 {
				row++
			}
			if row < len(lines) {
				lines[row] = append(lines[row], parse(piece, p.pen(token.Type))...)
			}
		}
	}
	return lines
}

// tokens colours nothing where a lexer would be slow: on very long lines, and where there are no colours.
func (p *Pager) tokens(language, code string) []chroma.Token {
	if language != "" && language != "text" && p.pens.quiet != "" && len(code) < 3*blockBytes {
		if lexer := lexers.Get(language); lexer != nil {
			if tokens, err := chroma.Tokenise(chroma.Coalesce(lexer), nil, code); err == nil {
				return tokens
			}
		}
	}
	return []chroma.Token{{Type: chroma.Text, Value: code}}
}

func (p *Pager) pen(token chroma.TokenType) string {
	switch {
	case token == chroma.GenericInserted:
		return p.pens.good
	case token == chroma.GenericDeleted:
		return p.pens.bad
	case token.InCategory(chroma.Comment):
		return p.pens.quiet
	case token.InCategory(chroma.Keyword), token == chroma.GenericSubheading, token == chroma.NameTag:
		return p.pens.accent
	case token.InCategory(chroma.Literal):
		return p.pens.code
	}
	return ""
}
