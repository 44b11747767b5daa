package markers

import (
	"fmt"
	"strings"
	"testing"

	"auditdesk/pipeline/assess/collect/lexer"
)

func find(text string, dialect *lexer.Dialect) string {
	var source lexer.Source
	source.Scan(text, dialect)
	var found []string
	for _, m := range Find(text, &source, true) {
		found = append(found, strings.TrimSuffix(fmt.Sprintf("%d %s %s %t", m.Line, m.Family, m.Keyword, m.Linked), " false"))
	}
	return strings.ReplaceAll(strings.Join(found, "; "), "true", "linked")
}

var cases = []struct {
	dialect    *lexer.Dialect
	text, want string
}{
	{lexer.Go, "// TODO: split\nx() // FIXME(ann) handle UTF-8", "1 todo TODO; 2 todo FIXME"},
	{lexer.Go, "// todo list of the rebase\n// See the TODO above.\ns := \"// TODO\"\n// TODOs are kept", ""},
	{lexer.Go, "// TODO: split\n// as in #12\n\n// HACK until 2031-04\n\n// XXX PROJ-7",
		"1 todo TODO linked; 4 todo HACK linked; 6 todo XXX linked"},
	{lexer.Go, "// TODO: one\n// TODO: see https://example.com/1", "1 todo TODO; 2 todo TODO linked"},
	{lexer.Rust, "// FIXME: drop this in the next major release", "1 todo FIXME linked"},
	{lexer.PHP, "<?php\n/**\n * @todo cache it\n */", "3 todo TODO"},

	{lexer.Go, "// Deprecated: use New.\n// It will be removed.", "1 deprecation deprecated"},
	{lexer.Go, "// Deprecated: will be removed in 3.0.\n\n// Deprecated: use New.", "1 deprecation deprecated linked"},
	{lexer.Java, "@Deprecated(forRemoval = true)\nvoid f() {}\n@Deprecated\nvoid g() {}", "1 deprecation @Deprecated"},

	{lexer.Python, "a = 1  # noqa\nb = 2  # type: ignore[misc]", "1 suppression noqa; 2 suppression type: ignore linked"},
	{lexer.JSX, "// eslint-disable-next-line\na()\n// The types are wrong here.\n// @ts-ignore",
		"1 suppression eslint-disable-next-line; 4 suppression @ts-ignore linked"},
	{lexer.Rust, "#[allow(dead_code)]\nfn f() {}", "1 suppression allow linked"},
	{lexer.CSharp, "#pragma warning disable\n\n#pragma warning disable CS0618", "1 suppression pragma warning disable; " +
		"3 suppression pragma warning disable linked"},

	{lexer.Python, "@pytest.mark.skip\ndef test_a(): pass\n@pytest.mark.xfail(reason='x')\ndef test_b(): pass",
		"1 disabled_test @pytest.mark.skip; 3 disabled_test @pytest.mark.xfail"},
	{lexer.Python, "@pytest.mark.skipif(WIN)\n@pytest.mark.xfail(WIN)\ndef test_a():\n    if WIN:\n        pytest.skip()", ""},
	{lexer.Go, "func TestA(t *testing.T) {\n\tt.Skip(\"flaky\")\n}", "2 disabled_test t.Skip"},
	{lexer.Go, "func TestA(t *testing.T) {\n\tif short {\n\t\tt.Skip()\n\t}\n\tgit.Bisect.Skip(ref)\n}", ""},
	{lexer.JSX, "it.skip('a', f)\n\n// See #4\nxit('b', f)\n\ntest.skip(isMac, 'why')",
		"1 disabled_test it.skip; 4 disabled_test xit linked"},
	{lexer.Ruby, "it 'a' do\n  skip 'later'\n  skip 'not here' if jruby?\nend", "2 disabled_test skip"},
	{lexer.Java, "@Disabled\nvoid a() {}\n@DisabledOnOs(MAC)\nvoid b() {}", "1 disabled_test @Disabled"},
}

func TestMarkersAreFoundInCommentsAndNotInProse(t *testing.T) {
	for _, c := range cases {
		if got := find(c.text, c.dialect); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, dialect := range []*lexer.Dialect{lexer.C, lexer.JSX, lexer.Python, lexer.Ruby, lexer.PHP} {
			var source lexer.Source
			source.Scan(text, dialect)
			for _, m := range Find(text, &source, true) {
				if m.Line < 1 || m.Line > strings.Count(text, "\n")+1 || m.Keyword == "" {
					t.Errorf("%+v", m)
				}
			}
		}
	})
}
