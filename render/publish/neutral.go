// Package publish turns a result into the titles and bodies of GitHub issues.
package publish

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"auditdesk/render/escape"
)

// neutraliser keeps markdown from notifying anyone, linking to an issue, or hiding its own words.
type neutraliser struct {
	// host is where the issues go.
	host string
	// own holds the addresses of our issues, which may be linked to.
	own map[string]bool
}

// maxPasses bounds rewriting, each pass of which can uncover markup that the last one hid.
const maxPasses = 8

// markdown neutralises a document. Doing so twice changes nothing more.
func (n neutraliser) markdown(source string) string {
	original := escape.Visible(source)
	source = original
	for range maxPasses {
		d := parse(source)
		edits := n.rewrites(d)
		if len(edits) == 0 {
			edits = n.breaks(d)
		}
		if len(edits) == 0 {
			return closeFence(d)
		}
		source = apply(source, edits)
	}
	// Only text built to be misread gets here. As code, it sets nothing off and loses nothing.
	return escape.Fence("markdown", original)
}

// zeroWidth, placed inside a mention or reference, leaves it readable but not recognisable.
const zeroWidth = "\u200b"

// trigger matches up to and including the first character after the place for a break. Only one group matches.
var trigger = regexp.MustCompile(`(?i)@([^\s@\x{200b}])|(?:#|(?:\b|[_\d])gh-)(\d)`)

// dangling is the start of a trigger that would go on after a tag that GitHub drops.
var dangling = regexp.MustCompile(`(?i)(@|#|(\b|_)g(h-?)?)$`)

var issueAddress = regexp.MustCompile(`(?i)([a-z0-9.-]+)(?::\d+)?/[\w.-]+/[\w.-]+/(?:issues|pulls?|discussions)/(\d)`)

// line neutralises plain text, such as a title.
func line(s string) string {
	var edits []edit
	for _, at := range triggers(s) {
		edits = append(edits, edit{span{at, at}, zeroWidth})
	}
	return apply(s, edits)
}

func triggers(s string) []int {
	var places []int
	for from := 0; ; {
		m := trigger.FindStringSubmatchIndex(s[from:])
		if m == nil {
			return places
		}
		from += max(m[2], m[4])
		places = append(places, from)
	}
}

// breaks breaks every trigger that is not in a place known to be inert.
func (n neutraliser) breaks(d document) []edit {
	var edits []edit
	done := 0
	for _, inert := range append(n.inert(d), span{len(d.source), len(d.source)}) {
		if inert.start > done {
			shown, offsets := decode(d.source[done:inert.start])
			places := triggers(shown)
			if strings.HasPrefix(d.source[inert.start:], "<") && dangling.MatchString(shown) {
				places = append(places, len(shown))
			}
			for _, m := range issueAddress.FindAllStringSubmatchIndex(shown, -1) {
				if host := strings.TrimPrefix(strings.ToLower(shown[m[2]:m[3]]), "www."); host == "github.com" || host == n.host {
					places = append(places, m[4])
				}
			}
			for _, at := range places {
				edits = append(edits, edit{span{done + offsets[at], done + offsets[at]}, zeroWidth})
			}
		}
		done = max(done, inert.stop)
	}
	return edits
}

var (
	htmlCode = regexp.MustCompile(`^(?i:<(?:pre|code)>)[^<]+`)
	email    = regexp.MustCompile(`^[ (]?[\w.+-]*[a-zA-Z0-9]@`)
)

// keepsLabel reports whether a link's label is ours, or has to go on matching its definition.
func (n neutraliser) keepsLabel(link *ast.Link) bool {
	return n.own[unescape(link.Destination)] || link.Reference != nil && link.Reference.Type != ast.ReferenceLinkFull
}

// inert returns, in order, the code and the addresses, where GitHub looks for no mention.
func (n neutraliser) inert(d document) []span {
	var spans []span
	walk(d.root, func(node ast.Node) bool {
		at := d.spans[node]
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			spans = append(spans, extent(node))
			if node.Info != nil {
				spans = append(spans, span{node.Info.Segment.Start, node.Info.Segment.Stop})
			}
		case *ast.CodeBlock:
			// GitHub takes an indented first line of a footnote for prose.
			if node.Parent().Kind() != gfm.KindFootnote {
				spans = append(spans, extent(node))
			}
		case *ast.LinkReferenceDefinition:
			spans = append(spans, extent(node))
		case *ast.CodeSpan, *ast.Image:
			spans = append(spans, at)
		case *ast.Link:
			if n.keepsLabel(node) {
				at.start = node.Pos()
			}
			spans = append(spans, at)
		case *ast.AutoLink:
			if d.source[at.start] == '<' {
				spans = append(spans, at)
			} else if user := email.FindString(d.text(at)); user != "" {
				spans = append(spans, span{at.start + len(user) - 1, at.start + len(user)})
			}
		case *ast.RawHTML:
			spans = append(spans, at)
		case *ast.HTMLBlock:
			spans = append(spans, inertHTML(d, extent(node))...)
		}
		return true
	})
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	return spans
}

func inertHTML(d document, block span) []span {
	var spans []span
	for i := block.start; i < block.stop; i++ {
		if rest := d.source[i:block.stop]; rest[0] == '<' {
			spans = append(spans, span{i, i + max(len(htmlCode.FindString(rest)), len(keptTag.FindString(rest)))})
		}
	}
	return spans
}

var entity = regexp.MustCompile(`^&(#\d{1,7};|#[xX][0-9a-fA-F]+;?|\w{1,32};)`)

var numeric = regexp.MustCompile(`^&#\d`)

// decode returns markdown text as it is shown, with &#64; and \@ as @, and where each byte came from.
func decode(source string) (string, []int) {
	var shown strings.Builder
	offsets := make([]int, 0, len(source))
	for i := 0; i < len(source); {
		piece, width := source[i:i+1], 1
		// In HTML a backslash escapes nothing. A break after \&# spoils the entity there too; others are decoded.
		if piece == `\` && i+1 < len(source) && util.IsPunct(source[i+1]) && (source[i+1] != '&' || numeric.MatchString(source[i+1:])) {
			piece, width = source[i+1:i+2], 2
		} else if piece == "&" {
			if m := entity.FindString(source[i:]); m != "" && html.UnescapeString(m) != m {
				piece, width = html.UnescapeString(m), len(m)
			}
		}
		shown.WriteString(piece)
		for range len(piece) {
			offsets = append(offsets, i)
		}
		i += width
	}
	return shown.String(), append(offsets, len(source))
}

var openingFence = regexp.MustCompile("`{3,}|~{3,}")

// closeFence ends a code block that is still open, so that it does not swallow what we add below.
func closeFence(d document) string {
	last, ok := d.root.LastChild().(*ast.FencedCodeBlock)
	if _, closed := d.spans[last]; !ok || closed {
		return d.source
	}
	return strings.TrimSuffix(d.source, "\n") + "\n" + openingFence.FindString(d.source[last.Pos():]) + "\n"
}
