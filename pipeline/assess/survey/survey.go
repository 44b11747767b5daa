// Package survey finds a repository's safeguards in its tracked files: type checks, linters, CI and the rest.
// It reads text and runs nothing.
package survey

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/checkout"
)

// Hit is something found, and where.
type Hit struct {
	assess.Source
	// What is the tool, rule or command.
	What string
}

// Found reports whether the search found anything.
func (h Hit) Found() bool { return h.Path != "" }

// Survey is what the tracked files show.
type Survey struct {
	// Languages is sorted by the number of files, most first.
	Languages []Language
	Types     Types
	Linters   []Linter
	// Boundaries are the checks of the structure.
	Boundaries []Boundary
	CI         CI
	// Coverage is the first coverage configuration or CI step, and Threshold the setting that fails a run.
	Coverage, Threshold Hit
	Reviewers           []Hit
	Tasks, Lessons      []Hit
	// TestCommand is empty where the repository names none.
	TestCommand string
	// Unread says which files could not be read, and why.
	Unread []string
}

// Take surveys a checkout. Languages and tests are counted inside the scope; configuration counts from anywhere.
func Take(repo *checkout.Checkout, scope string) *Survey {
	t := &tree{repo: repo, scope: scope, texts: map[string]string{}, unread: map[string]bool{}}
	for _, name := range repo.Files {
		if !Vendored(name) {
			t.files = append(t.files, name)
		}
	}
	// Shallow files first, so that the repository's own configuration is cited before a subproject's.
	slices.SortStableFunc(t.files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	s := &Survey{Languages: t.languages(), CI: t.ci()}
	s.Types = t.types(s.Main())
	s.Linters = t.linters(s.CI, s.Main())
	s.Boundaries = t.boundaries(s.CI)
	s.Coverage, s.Threshold = t.coverage(s.CI)
	s.Reviewers = t.reviewers(s.CI)
	s.Tasks, s.Lessons = t.planning()
	s.TestCommand = t.testCommand(s.Main())
	s.Unread = slices.Sorted(maps.Keys(t.unread))
	return s
}

var vendored = regexp.MustCompile(tools.Vendored.pattern())

// Vendored reports whether a path lies in other people's code or in a sample project.
func Vendored(name string) bool { return vendored.MatchString(name) }

// underTests matches the folders inside a test suite, where a configuration belongs to a project that the tests feed on.
var underTests = regexp.MustCompile(`^tests?/[^/]+/`)

// maxPerKind bounds how many files of one kind are read, as in a monorepo's package.json files.
const maxPerKind = 200

type tree struct {
	repo   *checkout.Checkout
	scope  string
	files  []string
	texts  map[string]string
	unread map[string]bool
}

// named lists the configuration files whose path ends in a match of the pattern, which starts at a slash.
func (t *tree) named(pattern string) []string {
	match := regexp.MustCompile(`^(?:` + pattern + `)$`)
	var names []string
	for _, name := range t.files {
		if underTests.MatchString(name) {
			continue
		}
		for rest := name; rest != "" && len(names) < maxPerKind; _, rest, _ = strings.Cut(rest, "/") {
			if match.MatchString(rest) {
				names = append(names, name)
				break
			}
		}
	}
	return names
}

// comment matches a line that starts with #, // or ; (but not #! or #[), an HTML comment, or a comment at the end of a line.
var comment = regexp.MustCompile(`(?m)^[ \t]*(#([^!\[\n].*)?|//.*|;.*|<!--.*-->)$|[ \t]+(#|//) .*$`)

// text returns a file without its comments, so that a rule that is commented out does not count.
func (t *tree) text(name string) string {
	text, ok := t.texts[name]
	if !ok {
		raw, err := t.repo.Read(name)
		if err != nil {
			t.unread[err.Error()] = true
		}
		text = comment.ReplaceAllString(raw, "")
		t.texts[name] = text
	}
	return text
}

// place says where a tool's settings may stand: in files of a name and, if set, only in INI or TOML sections of a name.
type place struct{ Files, Section string }

// config is a tool's settings. Lines outside its sections are blank, so line numbers hold.
type config struct {
	assess.Source
	text string
}

func (t *tree) config(name string) config { return config{assess.Source{Path: name}, t.text(name)} }

var sectionHeader = regexp.MustCompile(`^\[+([A-Za-z][^\],]*)\]+\s*$`)

func (t *tree) configs(places ...place) []config {
	var found []config
	for _, p := range places {
		for _, name := range t.named(p.Files) {
			c := t.config(name)
			if p.Section != "" {
				c = c.sections(p.Section)
			}
			if p.Section == "" || c.Line > 0 {
				found = append(found, c)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b config) int { return strings.Count(a.Path, "/") - strings.Count(b.Path, "/") })
	return found
}

func (c config) sections(pattern string) config {
	wanted := regexp.MustCompile(`^(?:` + pattern + `)(\..*)?$`)
	lines, inside := strings.Split(c.text, "\n"), false
	c.Line = 0
	for i, line := range lines {
		if m := sectionHeader.FindStringSubmatch(line); m != nil {
			inside = wanted.MatchString(m[1])
			if inside && c.Line == 0 {
				c.Line = i + 1
			}
		}
		if !inside {
			lines[i] = ""
		}
	}
	c.text = strings.Join(lines, "\n")
	return c
}

// find returns the first match of a pattern; its first group, if it has one, is what was found.
func (c config) find(pattern string) Hit {
	m := regexp.MustCompile(pattern).FindStringSubmatchIndex(c.text)
	if m == nil {
		return Hit{}
	}
	if len(m) > 2 && m[2] >= 0 {
		m = m[2:]
	}
	line := 1 + strings.Count(c.text[:m[0]], "\n")
	return Hit{assess.Source{Path: c.Path, Line: line}, wording.OneLine(c.text[m[0]:m[1]])}
}

func (t *tree) grep(pattern string, places ...place) Hit {
	for _, c := range t.configs(places...) {
		if hit := c.find(pattern); hit.Found() {
			return hit
		}
	}
	return Hit{}
}

func (t *tree) first(what string, places ...place) Hit {
	if found := t.configs(places...); len(found) > 0 {
		return Hit{found[0].Source, what}
	}
	return Hit{}
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }
