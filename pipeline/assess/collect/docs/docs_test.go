package docs

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"auditdesk/model/assess"
)

// files maps a path to its text. Text after "-> " makes a symbolic link.
type files = map[string]string

func measure(t testing.TB, tree files, change ...func(*Input)) (*assess.Context, Result) {
	t.Helper()
	in := Input{Dir: t.TempDir(), Tracked: slices.Sorted(maps.Keys(tree))}
	for _, name := range in.Tracked {
		path := filepath.Join(in.Dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, isLink := strings.CutPrefix(tree[name], "-> "); isLink && err == nil {
			if err := os.Symlink(target, path); err != nil {
				t.Skip(err)
			}
			continue
		}
		if err != nil || os.WriteFile(path, []byte(tree[name]), 0o644) != nil {
			t.Fatal("cannot write", name)
		}
		if IsDoc(name) {
			in.Docs = append(in.Docs, name)
		} else if strings.HasSuffix(name, ".go") {
			in.Code = append(in.Code, name)
		}
	}
	for _, apply := range change {
		apply(&in)
	}
	c := &assess.Context{}
	result, err := Measure(t.Context(), in, c)
	if err != nil {
		t.Fatal(err)
	}
	return c, result
}

func equal(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestWhatCountsAsALink(t *testing.T) {
	t.Parallel()
	for readme, reaches := range map[string]bool{
		"[a](g/a%20b.md#top)":                    true,
		"[a](<g/a b.md>)\r\n":                    true,
		"[a][x]\n\n[x]: /g/a%20b.md":             true,
		`<p><a class="x" href="g/a b.md">a</a>`:  true,
		"[[A B#top|shown]]":                      true,
		"[the folder](g/)":                       true,
		"[built](g/a%20b.html)":                  true,
		"{doc}`Title <g/a b>`":                   true,
		"{ref}`the-label`":                       true,
		"```{toctree}\n:hidden:\n\ng/a b\n```":   true,
		"```{toctree}\n:glob:\ng/*\n```":         true,
		"```{include} g/a b.md\n```":             true,
		"```{toctree}\n```\ng/a b":               false,
		"```\n[a](g/a%20b.md)\n```":              false,
		"`[a](g/a%20b.md)` and `[[a b]]`":        false,
		`<!-- <a href="g/a b.md">a</a> -->`:      false,
		"[a](https://example.com/g/a%20b.md) g/": false,
	} {
		c, _ := measure(t, files{"README.md": readme, "g/a b.md": "(the-label)=\n# A"})
		if g := c.DocGraph; (g.Reachability == 1) != reaches || g.Dangling != 0 {
			t.Errorf("%q: %+v", readme, g)
		}
	}
}

func TestSphinxAndMkDocsNavigation(t *testing.T) {
	t.Parallel()
	c, _ := measure(t, files{
		"doc/s/conf.py": "", "doc/s/index.rst": ".. toctree::\n   :maxdepth: 2\n\n   First <sub/a>\n   genindex\n\nlost\n",
		"doc/s/sub/a.rst": "See :doc:`/b`.\n\n.. include:: ../../../CHANGES.rst",
		"doc/s/b.rst":     "", "CHANGES.rst": "", "doc/s/lost.rst": "", "README.md": "[me](ann@example.com)",
	})
	equal(t, c.DocGraph.Unreachable, "[doc/s/lost.rst]")
	equal(t, c.DocGraph.BrokenLinks, "[]")
	c, _ = measure(t, files{"mkdocs.yml": "nav:\n  - Use:\n    - A: a.md", "docs/index.md": "", "docs/a.md": "", "docs/b.md": ""})
	equal(t, c.DocGraph.Unreachable, "[docs/b.md]")
}

func TestASitesLinksStartAtItsTop(t *testing.T) {
	t.Parallel()
	c, _ := measure(t, files{
		"site/_sidebar.md": "[a](use/a.md)", "site/use/a.md": "[b](/use/b.md) [c](use/c.md) [gone](/use/d.md) [e](../e/#top)",
		"site/use/e.md": "", "site/use/b.md": "", "site/use/c.md": "",
	})
	equal(t, c.DocGraph.Reachability, "1")
	equal(t, c.DocGraph.BrokenLinks, "[{ site/use/a.md /use/d.md  false}]")
}

func TestTheGraphsFigures(t *testing.T) {
	t.Parallel()
	c, result := measure(t, files{
		"README.md": "-> a/start.md", "a/start.md": "[b](b.md) [gone](gone.md) [out](../../../releases) [in](../module/x.md)",
		"module": "", "a/b.md": "", "c/index.md": "[d](d.md)", "c/d.md": "", "c/e.md": "", ".github/ISSUE_TEMPLATE/bug.md": "",
	})
	g := c.DocGraph
	equal(t, []float64{g.Count, g.Reachability, g.Islands, g.Dangling}, "[5 0.4 3 1]")
	equal(t, [][]string{g.EntryPoints, g.Orphans, g.ThinIndexes}, "[[a/start.md] [c/e.md c/index.md] [c/index.md]]")
	equal(t, g.BrokenLinks[0].Target, "gone.md")
	equal(t, result.Map.Links, "[[1 0] [4 2]]")
}

func TestRawTreesAndScope(t *testing.T) {
	t.Parallel()
	tree := files{"README.md": "[a](sub/a.md)", "sub/a.md": "", "sub/b.md": ""}
	for i := range 10 {
		tree[fmt.Sprintf("raw/web/%d.md", i)] = "<https://example.com>"
	}
	c, _ := measure(t, tree)
	equal(t, []any{c.DocGraph.RawTrees, c.DocGraph.Curated(), c.DocGraph.RawOrphanRate}, "[[{raw 10}] 3 1]")
	c, _ = measure(t, tree, func(in *Input) { in.Scope = "sub" })
	equal(t, []any{c.DocGraph.Count, c.DocGraph.Unreachable}, "[2 [sub/b.md]]")
}

var now = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// edited gives each path a commit so many days ago. Commits of one day are one commit.
func edited(days map[string][]int) func(*Input) {
	return func(in *Input) {
		in.History = &History{
			Now: now, WindowStart: now.AddDate(-1, 0, 0), Edits: map[string][]Edit{},
			Removed: func(name string) bool { return name == "old/run.go" },
		}
		for name, ages := range days {
			for _, age := range ages {
				in.History.Edits[name] = append(in.History.Edits[name], Edit{fmt.Sprint("c", age), now.AddDate(0, 0, -age)})
			}
		}
	}
}

func TestADocFallsBehindItsOwnSubject(t *testing.T) {
	t.Parallel()
	tree := files{
		"README.md": "", "bank/README.md": "`sendAll()`, `bank.keptName` and `old/run.go`", "bank/a.go": "keptName", "bank/deep/b.go": "",
		"api/c.go": "", "api/d.go": "", "docs/api.md": "", "docs/other.md": "[c](../api/c.go)", "docs/adr/1.md": "[a](../../bank/a.go)",
	}
	history := edited(map[string][]int{
		"README.md": {500}, "bank/README.md": {200}, "docs/api.md": {500}, "docs/other.md": {2}, "docs/adr/1.md": {500},
		"bank/a.go": {1, 2, 3, 4, 5, 6, 200, 250}, "bank/deep/b.go": {5, 6, 7, 8, 9, 10}, "api/c.go": {1, 3, 400},
	})
	c, result := measure(t, tree, history)
	var got []string
	for _, doc := range c.DocStaleness.Docs {
		got = append(got, fmt.Sprint(doc.Path, " ", doc.Method, " ", doc.Churn, " ", doc.Confidence))
	}
	equal(t, strings.Join(got, "; "), "README.md repo-baseline 12 low; bank/README.md nearest-ancestor 10 high; "+
		"docs/adr/1.md repo-baseline 12 low; docs/api.md parallel-docs-tree 2 low; docs/other.md explicit-links 1 low")
	equal(t, c.FirmLyingMaps(), "[bank/README.md]")
	equal(t, c.LyingMaps()[0].Dangling, "[old/run.go sendAll]")
	equal(t, c.StaleHubs[0].Path, "bank/README.md")
	equal(t, result.Subjects["bank/README.md"], "[bank/a.go bank/deep/b.go]")

	c, _ = measure(t, tree, history, func(in *Input) { in.History.Shallow = true })
	equal(t, c.FirmLyingMaps(), "[]")
	c, _ = measure(t, tree)
	equal(t, c.DocStaleness.Available, "false")
}

func TestAGeneratedDocFollowsItsSource(t *testing.T) {
	t.Parallel()
	c, _ := measure(t, files{"a.md": "---\nsource: a.yaml\n---\n", "b.md": "", "a.yaml": ""},
		edited(map[string][]int{"a.md": {3}, "b.md": {1}, "a.yaml": {2}}),
		func(in *Input) { in.Generated = map[string]string{"b.md": "a.yaml"} })
	equal(t, c.FirmLyingMaps(), "[a.md]")
}

func TestGrades(t *testing.T) {
	t.Parallel()
	// 10 to start, 9 for three directives, 10 for two reasons, 6 for two paths that exist and 10 for a command.
	const text = "Use `src` and not `lib/made_up.go`, because it is old.\nPrefer tables over switches in src/a.go. Run `go test`.\n"
	for name, c := range map[string]struct {
		tree files
		age  int
		want string
	}{
		"plain":       {files{"AGENTS.md": text}, 0, "45 C"},
		"empty":       {files{"AGENTS.md": "\n"}, 0, "0 F"},
		"old":         {files{"AGENTS.md": text}, 366, "35 D"},
		"capped":      {files{"AGENTS.md": strings.Repeat(text, 10)}, 0, "86 A"},
		"long":        {files{"AGENTS.md": text + strings.Repeat("\n", 750)}, 0, "35 D"},
		"with skills": {files{"AGENTS.md": text + strings.Repeat("\n", 750), ".claude/skills/a/SKILL.md": ""}, 0, "45 C"},
	} {
		c.tree["src/a.go"] = ""
		got, _ := measure(t, c.tree, edited(map[string][]int{"AGENTS.md": {c.age}}))
		equal(t, fmt.Sprint(name, ": ", got.InstructionFiles["AGENTS.md"].Score, " ", got.InstructionsGrade), name+": "+c.want)
	}
}

func TestAliasesAndBrokenReferences(t *testing.T) {
	t.Parallel()
	c, _ := measure(t, files{
		"AGENTS.md": "Use `old/run.go` and [rules](RULES.md).", "CLAUDE.md": "Read AGENTS.md.", "GEMINI.md": "-> AGENTS.md",
		".cursorrules": "-> nowhere", "README.md": "[a](docs/GEMINI.md)", "docs/AGENTS.md": "ssh root@10.0.0.7 in /home/ann",
	}, edited(nil), func(in *Input) {
		in.Tracked = slices.DeleteFunc(in.Tracked, func(name string) bool { return name == "docs/AGENTS.md" })
	})
	equal(t, []string{c.InstructionFiles["CLAUDE.md"].AliasTarget, c.InstructionFiles["GEMINI.md"].AliasTarget}, "[AGENTS.md AGENTS.md]")
	equal(t, c.BrokenInstructionRefs, "[{.cursorrules   dangling symbolic link false} { AGENTS.md RULES.md broken link false} "+
		"{ AGENTS.md old/run.go removed path false} { README.md docs/GEMINI.md broken link false}]")
	equal(t, c.UntrackedInstructions, "[docs/AGENTS.md]")
	equal(t, c.SensitiveInstructions, "map[docs/AGENTS.md:[{home_path} {ip_address} {ssh_host}]]")
}

func TestADocThatIsSlowToParseIsNamed(t *testing.T) {
	t.Parallel()
	_, result := measure(t, files{"README.md": strings.Repeat("> ", 1000)})
	equal(t, result.Unread, "[README.md]")
}

func FuzzDocs(f *testing.F) {
	f.Add("---\nsource: a\n---\n[a](b.md) [[b]] {doc}`/b`\n```{toctree}\n*\n```\n.. include:: ../x")
	f.Fuzz(func(t *testing.T, text string) {
		c, _ := measure(t, files{"README.md": " " + text, "b.rst": " " + text, "AGENTS.md": " " + text}, edited(nil))
		if g := c.DocGraph; g.Count != 3 || g.Reachability < 2.0/3 || g.Reachability > 1 {
			t.Errorf("%+v", g)
		}
	})
}
