package campaigns

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"

	"auditdesk/model/campaigns"
	"auditdesk/render/escape"
)

var (
	// Links and emphasis take time with the square of their number, so they are parsed only where they matter.
	blockParser = parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	fullParser  = goldmark.DefaultParser()
)

func parse(p parser.Parser, markdown string) ast.Node {
	return p.Parse(source.NewReader([]byte(markdown)))
}

// verbatim is ISSUE.md byte for byte, unless that is UTF-16, which cannot stand inside a UTF-8 file.
func verbatim(f *campaigns.Finding) string {
	body := f.Raw
	if f.UTF16 {
		body = f.Text
	}
	if !strings.HasSuffix(body, "\n") {
		body += "\n"
	}
	return body
}

// closer returns the line that ends a code or HTML block which the markdown leaves open, and which would swallow what follows.
func closer(markdown string) string {
	closes := func(line string) bool {
		return parse(blockParser, markdown+"\n"+line+"\n\n# end").LastChild().Kind() == ast.KindHeading
	}
	if closes("") {
		return ""
	}
	run := func(mark string) string {
		longest := 3
		for _, found := range regexp.MustCompile(mark+"+").FindAllString(markdown, -1) {
			longest = max(longest, len(found))
		}
		return strings.Repeat(mark, longest)
	}
	for _, line := range []string{run("`"), run("~"), "-->", "</pre>", "?>", "]]>"} {
		if closes(line) {
			return line + "\n"
		}
	}
	return ""
}

type heading struct {
	level int
	name  string
	// start and end bound its line.
	start, end int
}

// headings lists the # headings that are not inside another block.
func headings(markdown string) []heading {
	var found []heading
	for node := parse(blockParser, markdown).FirstChild(); node != nil; node = node.NextSibling() {
		h, ok := node.(*ast.Heading)
		if !ok || h.Lines().Len() == 0 {
			continue
		}
		words := h.Lines().At(0)
		start := strings.LastIndexByte(markdown[:words.Start], '\n') + 1
		line, _, _ := strings.Cut(markdown[start:], "\n")
		if strings.HasPrefix(strings.TrimLeft(line, " "), "#") {
			found = append(found, heading{h.Level, markdown[words.Start:words.Stop], start, start + len(line)})
		}
	}
	return found
}

// description is a finding's Description section or, lacking one, all of its text below the title.
// The flag is set for the latter. The words stay as they are; headings move down to fit, and HTML becomes text.
func description(f *campaigns.Finding) (string, bool) {
	markdown := escape.Visible(f.Text)
	all := headings(markdown)
	start, end, whole := descriptionSpan(markdown, all)
	var out strings.Builder
	for _, h := range all {
		if h.start >= start && h.end <= end {
			out.WriteString(markdown[start:h.start] + strings.Repeat("#", min(max(h.level+2, 4), 6)))
			start = h.end - len(strings.TrimLeft(markdown[h.start:h.end], " ")) + h.level
		}
	}
	out.WriteString(markdown[start:end])
	markdown = withoutHTML(strings.Trim(ownHeader.ReplaceAllString(out.String(), ""), "\n"))
	return strings.TrimSuffix(markdown+"\n"+closer(markdown), "\n"), whole
}

func descriptionSpan(markdown string, all []heading) (start, end int, whole bool) {
	at := slices.IndexFunc(all, func(h heading) bool {
		return h.level > 1 && strings.EqualFold(strings.Trim(h.name, "*: "), "description")
	})
	if at >= 0 {
		start, end = all[at].end, len(markdown)
		if next := slices.IndexFunc(all[at+1:], func(h heading) bool { return h.level <= all[at].level }); next >= 0 {
			end = all[at+1+next].start
		}
		if strings.TrimSpace(markdown[start:end]) != "" {
			return start, end, false
		}
	}
	if len(all) > 0 && all[0].level == 1 && strings.TrimSpace(markdown[:all[0].start]) == "" {
		return all[0].end, len(markdown), true
	}
	return 0, len(markdown), true
}

// ownHeader is the lines that Source Findings already gives.
var ownHeader = regexp.MustCompile(`\A(?:\s*\*\*(?:Source|Severity|Status):\*\*.*)+`)

// withoutHTML escapes raw HTML and leaves code alone. An escaped block is read as markdown, which may reveal more.
// Text that is too intricate for that becomes a code block.
func withoutHTML(markdown string) string {
	const passes, mostMarks = 4, 10_000
	for range passes {
		if !strings.Contains(markdown, "<") {
			return markdown
		}
		if strings.Count(markdown, "[")+strings.Count(markdown, "*")+strings.Count(markdown, "_") > mostMarks {
			break
		}
		starts := htmlStarts(markdown)
		if starts == nil {
			return markdown
		}
		var out strings.Builder
		done := 0
		for _, start := range starts {
			if at := strings.IndexByte(markdown[start:], '<'); at >= 0 && start >= done {
				out.WriteString(markdown[done:start+at] + "&lt;")
				done = start + at + 1
			}
		}
		markdown = out.String() + markdown[done:]
	}
	return escape.Fence("markdown", markdown)
}

// htmlStarts returns where each piece of raw HTML begins, in order.
func htmlStarts(markdown string) []int {
	var starts []int
	// The walker never fails.
	_ = ast.Walk(parse(fullParser, markdown), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if raw, ok := node.(*ast.RawHTML); ok && entering && raw.Segments.Len() > 0 {
			starts = append(starts, raw.Segments.At(0).Start)
		}
		if block, ok := node.(*ast.HTMLBlock); ok && entering {
			for _, line := range block.Lines().Sliced(0, block.Lines().Len()) {
				if strings.HasPrefix(strings.TrimSpace(markdown[line.Start:line.Stop]), "<") {
					starts = append(starts, line.Start)
				}
			}
		}
		return ast.WalkContinue, nil
	})
	slices.Sort(starts)
	return starts
}
