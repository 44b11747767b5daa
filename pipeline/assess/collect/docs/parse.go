package docs

import (
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// linkKind says how a link's target is found.
type linkKind int

const (
	// pathLink is an address, from the doc's folder.
	pathLink linkKind = iota
	// wikiLink names a page anywhere.
	wikiLink
	// sphinxLink names a page without its extension, and may be a glob.
	sphinxLink
	// labelLink names a label that some page defines.
	labelLink
)

type link struct {
	kind   linkKind
	target string
}

// content is what a doc's text says about other files.
type content struct {
	links []link
	// labels are the targets that it defines for Sphinx references.
	labels []string
	// quoted holds its code spans.
	quoted []string
	// source is the file that its front matter says it is generated from.
	source string
}

var (
	frontMatter = regexp.MustCompile(`(?s)\A---\n.*?\n---\n`)
	sourceKey   = regexp.MustCompile(`(?m)^source:[ \t]*["']?([^\s"']+)`)
	htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)
	htmlLink    = regexp.MustCompile(`(?i)<a\s[^<>]*?href=["']([^"']+)`)
	codeSpan    = regexp.MustCompile("`+([^`]+)`+")
	// [[Page#heading|shown text]]
	wikiTarget = regexp.MustCompile(`\[\[([^\s\[\]|#][^\[\]|#\n]*)[^\[\]\n]*\]\]`)
	// [[1]](page.md), an ordinary link whose text is in brackets
	bracketedLink = regexp.MustCompile(`\[\[[^\[\]\n]*\]\]\(`)
	// {doc}`Title <page>` or :ref:`label`
	role = regexp.MustCompile("[{:](doc|ref)[}:]`(?:[^`<]*<)?([^`<>]+)>?`")
	// (label)= or .. _label:
	labelDefinition = regexp.MustCompile(`(?m)^(?:\(([\w.-]+)\)=|\.\. _([\w. -]+):)[ \t]*$`)
	// ```{toctree} or :::{include} ../CHANGES.md
	mystDirective = regexp.MustCompile("^[ \t]*(?:```+|:::+)\\{(toctree|include)\\}(.*)")
	// .. toctree:: or .. include:: ../CHANGES.rst
	rstDirective = regexp.MustCompile(`^([ \t]*)\.\. +(toctree|include)::(.*)`)
	// `Title <page.rst>`_
	rstLink = regexp.MustCompile("<([^<>`\\s]*[^<>`\\s_])>`_")
	// Title <page>
	titledEntry = regexp.MustCompile(`<([^<>]+)>$`)
	rstLiteral  = regexp.MustCompile("``([^`\n]+)``")
)

func parse(name, doc string) content {
	var c content
	if matter := frontMatter.FindString(doc); matter != "" {
		if m := sourceKey.FindStringSubmatch(matter); m != nil {
			c.source = m[1]
		}
		doc = doc[len(matter):]
	}
	for _, m := range labelDefinition.FindAllStringSubmatch(doc, -1) {
		c.labels = append(c.labels, m[1]+m[2])
	}
	// Markdown can hold reStructuredText in a fence, so both kinds are searched for Sphinx's links.
	c.readSphinx(doc)
	if strings.EqualFold(path.Ext(name), ".rst") {
		c.addMatches(pathLink, rstLink, doc)
		c.addQuoted(rstLiteral, doc)
	} else {
		c.readMarkdown([]byte(doc))
	}
	return c
}

func (c *content) add(kind linkKind, target string) {
	c.links = append(c.links, link{kind, strings.TrimSpace(target)})
}

func (c *content) addMatches(kind linkKind, pattern *regexp.Regexp, doc string) {
	for _, m := range pattern.FindAllStringSubmatch(doc, -1) {
		c.add(kind, m[1])
	}
}

func (c *content) addQuoted(pattern *regexp.Regexp, doc string) {
	for _, m := range pattern.FindAllStringSubmatch(doc, -1) {
		c.quoted = append(c.quoted, strings.TrimSpace(m[1]))
	}
}

func (c *content) readMarkdown(source []byte) {
	document := goldmark.DefaultParser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // The visitor never fails.
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			c.add(pathLink, string(node.Destination))
		case *ast.AutoLink:
			c.add(pathLink, "https:")
		case *ast.Paragraph, *ast.TextBlock, *ast.Heading, *ast.HTMLBlock:
			c.readProse(string(node.Lines().Value(source)))
		}
		return ast.WalkContinue, nil
	})
}

// readProse finds the links that CommonMark does not know, outside code spans and comments.
func (c *content) readProse(block string) {
	block = htmlComment.ReplaceAllString(block, "")
	c.addQuoted(codeSpan, block)
	block = codeSpan.ReplaceAllString(block, "")
	c.addMatches(pathLink, htmlLink, block)
	c.addMatches(wikiLink, wikiTarget, bracketedLink.ReplaceAllString(block, ""))
}

func (c *content) readSphinx(doc string) {
	for _, m := range role.FindAllStringSubmatch(doc, -1) {
		if m[1] == "doc" {
			c.add(sphinxLink, m[2])
		} else {
			c.add(labelLink, m[2])
		}
	}
	// ended is set while the lines are the entries of a toctree.
	var ended func(line string) bool
	for line := range strings.SplitSeq(doc, "\n") {
		if ended != nil && !ended(line) {
			c.addEntry(strings.TrimSpace(line))
			continue
		}
		ended = c.readDirective(line)
	}
}

// readDirective takes an include. For a toctree it returns the test for the line that ends it.
func (c *content) readDirective(line string) (ended func(string) bool) {
	if !strings.Contains(line, "toctree") && !strings.Contains(line, "include") {
		return nil
	}
	var name, argument string
	if m := mystDirective.FindStringSubmatch(line); m != nil {
		name, argument = m[1], m[2]
		ended = func(line string) bool { return strings.Contains(line, "```") || strings.Contains(line, ":::") }
	} else if m := rstDirective.FindStringSubmatch(line); m != nil {
		name, argument = m[2], m[3]
		ended = func(line string) bool {
			body := strings.TrimLeft(line, " \t")
			return body != "" && len(line)-len(body) <= len(m[1])
		}
	}
	if name == "include" {
		// A name in angle brackets is one of docutils' own files.
		if !strings.Contains(argument, "<") {
			c.add(sphinxLink, argument)
		}
		return nil
	}
	return ended
}

// addEntry takes a line of a toctree, unless it is an option.
func (c *content) addEntry(line string) {
	if m := titledEntry.FindStringSubmatch(line); m != nil {
		line = m[1]
	}
	option := strings.HasPrefix(line, ":") || strings.HasPrefix(line, "---") || strings.Contains(line, ": ")
	if line != "" && line != "self" && !option {
		c.add(sphinxLink, line)
	}
}
