package publish

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	mdhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

var enterprise = neutraliser{host: "git.corp.example", own: map[string]bool{"https://git.corp.example/a/b/issues/7": true}}

// In want, ¦ stands for the zero-width space. An empty want means that nothing changes.
var neutralCases = []struct{ name, source, want string }{
	{"mention", "ask @alice or @org/team.", "ask @¦alice or @¦org/team."},
	{"references", "see #12, GH-3, gh-4 and a/b#5", "see #¦12, GH-¦3, gh-¦4 and a/b#¦5"},
	{"emphasis", "_@alice_ **#1** _GH-2_", "_@¦alice_ **#¦1** _GH-¦2_"},
	{"entities and escapes", `&#64;a &commat;b @&#99; \@d &num;1 \#2 GH\-3`, `&#64;¦a &commat;¦b @¦&#99; \@¦d &num;¦1 \#¦2 GH\-¦3`},
	{"not triggers", "# 12 things\n\na @ b, C# and high-1, it&#39;s me@example.com", ""},
	{"code", "`@a #1`\n\n```sol @x\n// @audit #2 <T> [a](b)\n```\n\n    @c #3\n\n> - ~~~\n>   @d\n>   ~~~\n", ""},
	{"unmatched backtick", "a ` @b", "a ` @¦b"},
	{"code cut by a table cell", "a|b\n-|-\n`x|@y`\n", "a|b\n-|-\n`x|@¦y`\n"},
	{"code that an address swallows", "https://x.example/|`a @b`", "https://x.example/| `a @b`"},
	{"dropped tag", "@</b>a #</i>1", "@¦</b>a #¦</i>1"},
	{"tag below a table", "a|b\n-|-\n<b>\n```\n@c\n```\n", "a|b\n-|-\n¦<b>\n```\n@c\n```\n"},
	{"footnote", "x[^1]\n\n[^1]: @a\n\n    @b", "x[^1]\n\n[^1]: @¦a\n\n    @¦b"},
	{
		"details",
		"<details><summary>by @a</summary>\n`@b`\n\n`@c`\n\n</details>",
		"<details><summary>by @¦a</summary>\n`@¦b`\n\n`@c`\n\n</details>",
	},
	{"pre", "<pre>\n@audit #1\n</pre>", ""},
	{"hidden text", "Vec<u8> <!-- x -->\n\n<!-- open\n\nrest", "Vec&lt;u8> &lt;!-- x -->\n\n&lt;!-- open\n\nrest"},
	{"remote links", "[a](https://x.example/@b#1) https://github.com/a/b/blob/c/P.sol#L1-L2 [r]\n\n[r]: https://x.example/@c", ""},
	{"bare address with a mention", "see https://x.example/@b/c.", "see <https://x.example/@b/c>."},
	{"issue on github.com", "https://github.com/a/b/issues/1 [x](https://github.com/a/b/pull/2#c)",
		"<https://redirect.github.com/a/b/issues/1> [x](<https://redirect.github.com/a/b/pull/2#c>)"},
	{
		"issue by reference",
		"[x][r]\n\n[r]: https://github.com/a/b/issues/1",
		"[x](<https://redirect.github.com/a/b/issues/1>)\n\n[r]: https://github.com/a/b/issues/1",
	},
	{"issue on the same host", "see https://git.corp.example/a/b/issues/1", "see `https://git.corp.example/a/b/issues/1`"},
	{"our own issue", "[#7](https://git.corp.example/a/b/issues/7)", ""},
	{
		"relative links",
		"[POC.sol](POC.sol), [the *pool*](../src/Pool.sol) and [above](#impact)\n> [x](y)\n> z",
		"POC.sol, the *pool* (`../src/Pool.sol`) and above\n> x (`y`)\n> z",
	},
	{"the auditor's machine", "[a](file:///home/me/a) [b](/Users/me/b) [c][] <file:///c>\n\n[c]: C:\\me\\c\n", "a b c (local link)\n\n\n"},
	{
		"a local server",
		"[a](http://localhost:3000/a) [b](http://127.0.0.1/b) ![c](http://[::1]/c) <http://0.0.0.0:8545> [d](https://notlocalhost/d)",
		"a (`http://localhost:3000/a`) b (`http://127.0.0.1/b`) c (image not published) `http://0.0.0.0:8545` [d](https://notlocalhost/d)",
	},
	{"local images", `![flow](flow.png) <img src="b.png" alt="b">`, `flow (image not published) <img alt="b">`},
	{"code in prose", "new address[](1) and f[i](2)", `new address\[](1) and f\[i](2)`},
	{"script link", "[a](javascript:x)", "a (`javascript:x`)"},
	{"open fence", "a\n\n~~~~\n@b", "a\n\n~~~~\n@b\n~~~~\n"},
	{"controls", "a\x1b[2Jb\u202e", "a␛[2Jb‹U+202E›"},
}

func TestNeutralising(t *testing.T) {
	for _, c := range neutralCases {
		t.Run(c.name, func(t *testing.T) {
			want := strings.ReplaceAll(c.want, "¦", "\u200b")
			if want == "" {
				want = c.source
			}
			if got := enterprise.markdown(c.source); got != want {
				t.Errorf("got  %q\nwant %q", got, want)
			}
		})
	}
}

func toHTML(markdown string) string {
	var out bytes.Buffer
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(mdhtml.WithUnsafe()))
	_ = renderer.Convert([]byte(markdown), &out)
	return out.String()
}

var (
	liveText = regexp.MustCompile(`(?i)(^|[^a-z0-9])@[a-z0-9]|#\d|\bgh-\d`)
	liveLink = regexp.MustCompile(`^https?://(github\.com|git\.corp\.example)/[^/]+/[^/]+/(issues|pull)/\d`)
)

// live returns what would set something off, judged on the rendered page as GitHub does it.
func live(page string) string {
	root, _ := html.Parse(strings.NewReader(page))
	if root == nil {
		return ""
	}
	for node := range root.Descendants() {
		inert := false
		for above := range node.Ancestors() {
			inert = inert || above.Data == "a" || above.Data == "code" || above.Data == "pre"
		}
		if node.Type == html.TextNode && !inert && liveText.MatchString(node.Data) {
			return node.Data
		}
		for _, a := range node.Attr {
			if a.Key == "href" && liveLink.MatchString(a.Val) && !enterprise.own[a.Val] {
				return a.Val
			}
		}
	}
	return ""
}

func checkInert(t interface{ Fatalf(string, ...any) }, source string) {
	got := enterprise.markdown(source)
	if found := live(toHTML(got)); found != "" {
		t.Fatalf("%q is live in %q, from %q", found, got, source)
	}
	if again := enterprise.markdown(got); again != got {
		t.Fatalf("a second pass changes %q to %q", got, again)
	}
}

var sampleMarkup = []string{
	"@a", "#1", "GH-2", "@", "#", "a", "1", " ", "    ", "\t", "\n", "\n", "\n\n", "`", "``", "```", "~~~", "> ", "- ", "1. ", "# ",
	"|", "|-|-|\n",
	"[", "]", "(", ")", "](", "![", "[r]", "[r]: ", "[^1]", "[^1]: ", "<", ">", "<b>", "</b>", "<pre>", "</pre>", "<details>",
	"<x>", "<!--", "-->",
	`\`, "&#64;", "&", "*", "_", `"`, "é", "x.md", "https://x.example/", "www.x.example/", "https://github.com/a/b/issues/3",
	"me@x.example",
}

func soup(most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(sampleMarkup), 1, most), func(s []string) string { return strings.Join(s, "") })
}

func TestNoMarkupLeavesATriggerLive(t *testing.T) {
	if live(toHTML("a &#64;b")) == "" || live(toHTML("https://github.com/a/b/issues/3")) == "" {
		t.Fatal("the judge sees nothing")
	}
	for seed := range 2000 {
		checkInert(t, soup(30).Example(seed))
	}
}

func FuzzMarkdown(f *testing.F) {
	for _, c := range neutralCases {
		f.Add(c.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		checkInert(t, source)
		for _, part := range enterprise.split(source, 300) {
			if length(part) > 300 {
				t.Fatalf("a part has %d characters", length(part))
			}
		}
	})
}
