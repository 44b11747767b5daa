package publish

import (
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// span is a range of bytes in the source.
type span struct{ start, stop int }

// document is markdown read as GitHub reads it, with the places that goldmark's tree does not keep.
type document struct {
	source string
	root   ast.Node
	// spans holds what each inline parser consumed. For a link or image, that is from the closing bracket on.
	// For a fenced block, it is the closing fence.
	spans map[ast.Node]span
}

func parse(source string) document {
	d := document{source: source, spans: map[ast.Node]span{}}
	inlines := append(parser.DefaultInlineParsers(), util.Prioritized(extension.NewLinkifyParser(), 999))
	for i, inline := range inlines {
		inlines[i].Value = inlineWatcher{inline.Value.(parser.InlineParser), d.spans}
	}
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if block.Value == parser.NewFencedCodeBlockParser() {
			blocks[i].Value = fenceWatcher{parser.NewFencedCodeBlockParser(), d.spans}
		}
	}
	// Footnotes are only parsed: the extension itself would move them, and drop those not referred to.
	blocks = append(blocks, util.Prioritized(footnotesInPlace{extension.NewFootnoteBlockParser()}, 999))
	markdown := goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(blocks...),
			parser.WithInlineParsers(inlines...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithExtensions(extension.Table),
	)
	d.root = markdown.Parser().Parse(mdtext.NewReader([]byte(source)))
	return d
}

func (d document) text(s span) string { return d.source[s.start:s.stop] }

// walk visits the nodes in order, and their children where visit returns true.
func walk(node ast.Node, visit func(ast.Node) bool) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if visit(child) {
			walk(child, visit)
		}
	}
}

// extent is from a block's first line of content to its last.
func extent(block ast.Node) span {
	lines := block.Lines()
	if lines.Len() == 0 {
		return span{}
	}
	s := span{lines.At(0).Start, lines.At(lines.Len() - 1).Stop}
	if html, ok := block.(*ast.HTMLBlock); ok && html.HasClosure() {
		s.stop = html.ClosureLine.Stop
	}
	return s
}

type inlineWatcher struct {
	parser.InlineParser
	spans map[ast.Node]span
}

func (w inlineWatcher) Parse(parent ast.Node, block mdtext.Reader, pc parser.Context) ast.Node {
	line, before := block.Position()
	node := w.InlineParser.Parse(parent, block, pc)
	if node == nil {
		return nil
	}
	stopLine, after := block.Position()
	stop := after.Start
	if lines := parent.Lines(); stopLine > line && (stopLine >= lines.Len() || stop == lines.At(stopLine).Start) {
		// The node ended with its line, and the reader has moved on past the next one's indentation.
		stop = lines.At(stopLine - 1).Stop
	}
	w.spans[node] = span{before.Start, stop}
	return node
}

func (w inlineWatcher) CloseBlock(parent ast.Node, block mdtext.Reader, pc parser.Context) {
	if closer, ok := w.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}

type fenceWatcher struct {
	parser.BlockParser
	spans map[ast.Node]span
}

func (w fenceWatcher) Continue(node ast.Node, reader mdtext.Reader, pc parser.Context) parser.State {
	_, line := reader.PeekLine()
	state := w.BlockParser.Continue(node, reader, pc)
	if state&parser.Close != 0 {
		w.spans[node] = span{line.Start, line.Stop}
	}
	return state
}

type footnotesInPlace struct{ parser.BlockParser }

func (footnotesInPlace) Close(ast.Node, mdtext.Reader, parser.Context) {}
