package publish

import (
	"html"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"auditdesk/render/escape"
)

// edit replaces a span of the source.
type edit struct {
	span
	with string
}

// apply makes the edits that do not overlap an earlier one.
func apply(source string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		if e.start >= done {
			out.WriteString(source[done:e.start])
			out.WriteString(e.with)
			done = e.stop
		}
	}
	return out.String() + source[done:]
}

// rewrites finds the links and HTML that cannot be published as they are.
func (n neutraliser) rewrites(d document) []edit {
	edits := unglue(d)
	walk(d.root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Link:
			edits = append(edits, n.link(d, node, unescape(node.Destination), node.Reference != nil)...)
		case *ast.Image:
			edits = append(edits, n.link(d, node, unescape(node.Destination), node.Reference != nil)...)
		case *ast.LinkReferenceDefinition:
			// Its uses are rewritten in the same pass.
			if address := unescape(node.Destination); private(address) {
				edits = append(edits, edit{extent(node), ""})
			}
		case *ast.AutoLink:
			edits = append(edits, n.autolink(d, node)...)
		case *ast.RawHTML:
			if at := d.spans[node]; opensBlock(d, node) {
				edits = append(edits, edit{span{at.start, at.start}, zeroWidth})
			}
			edits = append(edits, n.html(d, d.spans[node])...)
		case *ast.HTMLBlock:
			edits = append(edits, n.html(d, extent(node))...)
		}
		return true
	})
	return edits
}

// opensBlock reports whether an inline tag is alone on a first line or table row, where GitHub would
// begin an HTML block, in which nothing is code.
func opensBlock(d document, tag *ast.RawHTML) bool {
	at := d.spans[tag]
	return tag.PreviousSibling() == nil && tag.Parent().Type() == ast.TypeBlock &&
		strings.TrimSpace(d.source[at.stop:lineEnd(d.source, at.stop-1)]) == ""
}

var openAddress = regexp.MustCompile(`(?i)(://|www\.)[^\s<]*$`)

// unglue puts a space between a bare address and the code span or link that touches it.
// GitHub would take its opening for part of the address, and then read as prose what we took for code.
func unglue(d document) []edit {
	var edits []edit
	floor := 0
	walk(d.root, func(node ast.Node) bool {
		at := d.spans[node]
		switch kind := node.Kind(); {
		case kind == ast.KindCodeSpan, kind == ast.KindLink, kind == ast.KindImage:
			if start := node.Pos(); start > floor && openAddress.MatchString(d.source[floor:start]) {
				edits = append(edits, edit{span{start, start}, " "})
			}
		case kind != ast.KindRawHTML && (kind != ast.KindAutoLink || d.source[at.start] != '<'):
			return true
		}
		floor = max(floor, at.stop)
		return false
	})
	return edits
}

func unescape(destination []byte) string {
	return html.UnescapeString(string(util.UnescapePunctuations(destination)))
}

var (
	issuePath   = regexp.MustCompile(`(?i)^/+[^/]+/+[^/]+/+(issues|pulls?|discussions)/+\d`)
	privatePath = regexp.MustCompile(`(?i)^(file:|vscode:|~|[a-z]:[\\/]|\\\\|/(home|users|root|tmp|var|mnt|private)/)`)
)

// private reports whether an address says something about the auditor's machine.
func private(address string) bool { return privatePath.MatchString(address) }

// local reports whether a host means the reader's own machine.
func local(host string) bool {
	ip, _ := netip.ParseAddr(host) // A name is no address, and so neither kind.
	return strings.HasSuffix("."+host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

// address returns what a link may point to in place of an address, or "" if it should not be a link.
func (n neutraliser) address(address string) string {
	// A stray % is an error to net/url, but not to a browser.
	u, err := url.Parse(strings.ReplaceAll(address, "%", "%25"))
	switch {
	case n.own[address]:
		return address
	case err != nil:
		return ""
	case u.Scheme == "mailto":
		return address
	case u.Host == "" || !slices.Contains([]string{"http", "https", ""}, u.Scheme):
		return ""
	}
	switch host := strings.TrimPrefix(strings.ToLower(u.Hostname()), "www."); {
	case local(host):
		return ""
	case !issuePath.MatchString(u.Path):
	case host == "github.com":
		// This host leads to the same page, and leaves no link back on it.
		return strings.Replace(address, u.Host, "redirect.github.com", 1)
	case host == n.host:
		return ""
	}
	return address
}

var pointy = strings.NewReplacer("<", "%3C", ">", "%3E", "|", "%7C", `\`, "%5C", "&", "&amp;")

func (n neutraliser) link(d document, node ast.Node, address string, byReference bool) []edit {
	tail := d.spans[node]
	safe := n.address(address)
	if safe != "" {
		if safe == address {
			return nil
		}
		return []edit{{tail, "](<" + pointy.Replace(safe) + ">)"}}
	}
	start := node.Pos()
	label := span{start + strings.IndexByte(d.source[start:], '[') + 1, tail.start}
	name, image := d.text(label), node.Kind() == ast.KindImage
	if !image && !byReference && !private(address) && (name == "" || start > 0 && indexable(d.source[start-1])) {
		// Code in prose, such as new address[](1), was never meant as a link.
		return []edit{{span{start, start}, `\`}}
	}
	remark := ""
	switch {
	case image:
		remark = " (image not published)"
	case address == "", address[0] == '#', private(address), strings.Contains(name, address), strings.HasSuffix(address, "/ISSUE.md"):
		// The label says all that a reader can use.
	default:
		remark = " (" + code(node, address) + ")"
	}
	return []edit{{span{start, label.start}, ""}, {tail, remark}}
}

func indexable(c byte) bool { return util.IsAlphaNumeric(c) || c == ']' }

// code makes a code span that does not end the table cell it may stand in.
func code(node ast.Node, s string) string {
	for ; node != nil; node = node.Parent() {
		if node.Kind() == gfm.KindTableCell {
			return escape.Pipes(escape.Code(s))
		}
	}
	return escape.Code(s)
}

func (n neutraliser) autolink(d document, node *ast.AutoLink) []edit {
	at := d.spans[node]
	if node.AutoLinkType == ast.AutoLinkEmail {
		return nil
	}
	source := []byte(d.source)
	address, bare := string(node.URL(source)), d.source[at.start] != '<'
	if bare {
		at.start = at.stop - len(node.Label(source))
	}
	switch safe := n.address(address); {
	case private(address):
		return []edit{{at, "(local link)"}}
	case safe == "":
		return []edit{{at, code(node, address)}}
	case safe != address, bare && trigger.MatchString(address):
		// Parsers differ on where a bare address ends. In angle brackets, all of it is a link and none a mention.
		return []edit{{at, "<" + safe + ">"}}
	}
	return nil
}

const attribute = `\s+[a-zA-Z-]+(?:=(?:"[^"<>\n]*"|'[^'<>\n]*'|[^\s"'<>=` + "`" + `]+))?`

var (
	// keptTag is the plain HTML that auditors lay out their text with.
	keptTag = regexp.MustCompile(
		`^</?(?i:a|b|blockquote|br|code|del|details|div|em|h[1-6]|hr|i|img|kbd|li|ol|p|pre|strong|sub|summary|sup|` +
			`table|tbody|td|th|thead|tr|ul)` +
			`(?:` + attribute + `)*\s*/?>`,
	)
	addressAttribute = regexp.MustCompile(`(?i)\s+(href|src)=("[^"]*"|'[^']*'|[^\s>]+)`)
)

// html shows as text every tag and comment that GitHub would hide, such as the <u8> of Vec<u8>.
func (n neutraliser) html(d document, within span) []edit {
	var edits []edit
	for i := within.start; i < within.stop; i++ {
		if d.source[i] != '<' {
			continue
		}
		tag := keptTag.FindString(d.source[i:within.stop])
		if tag == "" {
			edits = append(edits, edit{span{i, i + 1}, "&lt;"})
			continue
		}
		for _, m := range addressAttribute.FindAllStringSubmatchIndex(tag, -1) {
			address := html.UnescapeString(strings.Trim(tag[m[4]:m[5]], `"'`))
			if safe := n.address(address); safe == "" {
				edits = append(edits, edit{span{i + m[0], i + m[1]}, ""})
			} else if safe != address {
				edits = append(edits, edit{span{i + m[4], i + m[5]}, `"` + html.EscapeString(safe) + `"`})
			}
		}
	}
	return edits
}
