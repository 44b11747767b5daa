package escape

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
)

func TestEscaping(t *testing.T) {
	for _, c := range [][2]string{
		{Visible("a\x1b[2J\r\nb\u202Ec\x7f\xff"), "a␛[2J\nb‹U+202E›c‹U+007F›\uFFFD"},
		{Hanging("a\r\nWorkdir: b"), "a\n    Workdir: b"},
		{Line(" a\n\tb "), "a b"},
		{Inline("`a<b>` <b> *x* snake_case _y_ [l](u) &amp; R&D"), "`a<b>` &lt;b> \\*x\\* snake_case \\_y\\_ \\[l\\](u) &amp;amp; R&D"},
		{Inline("# one ` tick"), "\\# one \\` tick"},
		{Cell("a | `b || c`"), "a \\| `b \\|\\| c`"},
		{Code("`x`"), "`` `x` ``"},
		{Fence("c", "```\n"), "````c\n```\n````"},
		{CSVCell(" =cmd()"), "'=cmd()"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

// Whatever a cell holds, a markdown parser must find one cell with no markup but code spans.
func FuzzCell(f *testing.F) {
	for _, seed := range []string{"a|b", `\|<img src=x>`, "`<b>`` <i>`", "\\`<b>`", "![x](y)", "`a\\|`<b>`", "`` ` `<b>` ``",
		"&#27;", "a\\"} {
		f.Add(seed)
	}
	markdown := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithRendererOptions(html.WithUnsafe()),
	)
	tags := regexp.MustCompile(`<[^>]*>`)
	f.Fuzz(func(t *testing.T, s string) {
		var out bytes.Buffer
		if err := markdown.Convert([]byte("| h | i |\n|-|-|\n| "+Cell(s)+" | end |\n"), &out); err != nil {
			t.Fatal(err)
		}
		_, body, _ := strings.Cut(out.String(), "<tbody>")
		got := strings.ReplaceAll(strings.Join(tags.FindAllString(body, -1), ""), "<code></code>", "")
		if got != "<tr><td></td><td></td></tr></tbody></table>" || !strings.Contains(body, "<td>end</td>") {
			t.Errorf("%q became %s", s, body)
		}
	})
}
