// Package files classifies a repository's files and measures each source file. Every other scan works from its result.
package files

import (
	"context"
	_ "embed" // For the table.
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/collect/docs"
	"auditdesk/pipeline/assess/collect/markers"
	"auditdesk/pipeline/assess/collect/syntax"
	"auditdesk/pipeline/assess/collect/tree"
	"auditdesk/pipeline/assess/survey"
	"auditdesk/pipeline/shared/input"
)

//go:embed words.yaml
var wordsYAML string

// words is the table in words.yaml, which explains each key.
var words = configs.MustTable[struct {
	Vendored        *regexp.Regexp `yaml:"vendored"`
	VendoredNotice  *regexp.Regexp `yaml:"vendored_notice"`
	GeneratedNames  *regexp.Regexp `yaml:"generated_names"`
	GeneratedNotice *regexp.Regexp `yaml:"generated_notice"`
	LineDirective   *regexp.Regexp `yaml:"line_directive"`
	Tests           *regexp.Regexp `yaml:"tests"`
	Licence         *regexp.Regexp `yaml:"licence"`
	Copyright       *regexp.Regexp `yaml:"copyright"`
	NotAHolder      *regexp.Regexp `yaml:"not_a_holder"`
	Reflection      []string       `yaml:"reflection"`
}](wordsYAML)

// The reasons for which a source file or a doc is set aside.
const (
	Vendored   = "vendored"
	Generated  = "generated"
	Minified   = "minified"
	Binary     = "binary"
	Unreadable = "unreadable"
)

const (
	// MaxBytes is the size over which a file gets sizes only.
	MaxBytes = 2 << 20
	// maxMeanLine is the mean length of a line over which no person wrote the file.
	maxMeanLine = 300
	// maxLine is the length over which a line of code is a minified library, pasted into a file that a person did write.
	maxLine = 1000
	// noticeLines is how far down a licence may push the notice of a generated file.
	noticeLines   = 40
	charsPerToken = 4
)

// Source is a measured source file.
type Source struct {
	Path, Language string
	Test, TooLarge bool
	// Borrowed is set where the copyright is another project's, and Deprecated where the file's class is.
	Borrowed, Deprecated bool
	// Tokens estimates what the file takes of a context window.
	Tokens int
	// Length counts all its lines, as git does.
	Length int
	syntax.File
	Markers []markers.Marker
	// uncalled holds the private functions that nothing else in the file names.
	uncalled []syntax.Function
	holders  []string
	aside    string
}

// Complexity is the sum over the file's functions, and at least 1.
func (s *Source) Complexity() int {
	sum := 0
	for _, f := range s.Functions {
		sum += f.Complexity
	}
	return max(sum, 1)
}

// Worst is the most complex function, the first of equals. Tests inside a production file are passed over.
func (s *Source) Worst() (worst syntax.Function, found bool) {
	for _, f := range s.Functions {
		if f.Complexity > worst.Complexity && (s.Test || !f.Test) {
			worst, found = f, true
		}
	}
	return worst, found
}

// Set is a repository's files by class, each list by path.
type Set struct {
	// Sources are the files with code inside the scope, and Outside the production files, going by name, that lie outside it.
	Sources []*Source
	Outside []string
	// Docs are those of the whole repository.
	Docs []string
	// Aside lists the source files and docs of the scope that are not measured, by reason.
	Aside map[string][]string
}

// IsBulk reports whether a file is too large to be searched, and is no source.
func IsBulk(file tree.File) bool {
	return syntax.LanguageOf(file.Path) == nil && file.Size() > MaxBytes
}

// IsVendored reports whether a path lies in other people's code or in a sample project.
func IsVendored(name string) bool { return survey.Vendored(name) || words.Vendored.MatchString(name) }

// IsTest reports whether a path lies among tests, benchmarks or examples.
func IsTest(name string) bool { return survey.IsTest(name) || words.Tests.MatchString(name) }

// Scan classifies every file, and measures the source files inside the scope.
func Scan(ctx context.Context, t *tree.Tree, scope string, report func(model.Progress)) (*Set, error) {
	set := classify(ctx, t, scope)
	var done atomic.Int64
	err := t.Each(ctx, Paths(set.Sources), func() func(tree.File) {
		var reader syntax.Reader
		return func(file tree.File) {
			set.Sources[file.Index].measure(file, &reader)
			const every = 50
			if n := done.Add(1); n%every == 1 {
				report(model.Progress{Label: "Measuring source files", Done: int(n), Total: len(set.Sources)})
			}
		}
	})
	for _, s := range set.Sources {
		if s.aside != "" {
			set.Aside[s.aside] = append(set.Aside[s.aside], s.Path)
		}
	}
	set.Sources = slices.DeleteFunc(set.Sources, func(s *Source) bool { return s.Lines == 0 })
	set.markBorrowed(t)
	return set, err
}

// classify sorts the files as far as their names and attributes tell.
func classify(ctx context.Context, t *tree.Tree, scope string) *Set {
	set := &Set{Aside: map[string][]string{}}
	unreadable := func(name string) bool { return !docs.IsDoc(name) && syntax.LanguageOf(name) == nil }
	names := slices.DeleteFunc(slices.Clone(t.Regular), unreadable)
	attributes := t.Disowned(ctx, names)
	for _, name := range names {
		inside := assess.Inside(name, scope)
		switch reason := asideByName(name, attributes[name]); {
		case reason != "" && inside:
			set.Aside[reason] = append(set.Aside[reason], name)
		case reason != "":
		case docs.IsDoc(name):
			set.Docs = append(set.Docs, name)
		case inside:
			set.Sources = append(set.Sources, &Source{Path: name, Test: IsTest(name)})
		case !IsTest(name):
			set.Outside = append(set.Outside, name)
		}
	}
	return set
}

// asideByName keeps a generated doc, as readers still find their way by it.
func asideByName(name, attribute string) string {
	switch {
	case attribute == tree.VendoredAttribute || IsVendored(name):
		return Vendored
	case docs.IsDoc(name):
		return ""
	case attribute == tree.GeneratedAttribute || words.GeneratedNames.MatchString(name):
		return Generated
	}
	return ""
}

func asideByText(text string) string {
	switch {
	case strings.IndexByte(text, 0) >= 0:
		return Binary
	case len(text) > maxMeanLine*(strings.Count(text, "\n")+1):
		return Minified
	}
	return asideByNotice(text)
}

// asideByNotice looks only at lines that start as comments do, as a generator has the notice in a string.
func asideByNotice(text string) string {
	n := 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		n++
		switch {
		case line == "":
		case n > noticeLines, n > 5 && !startsComment(line):
			return ""
		case !startsComment(line):
		case words.LineDirective.MatchString(line):
			return Generated
		case strings.Contains(strings.ToLower(line), "generated") && words.GeneratedNotice.MatchString(line):
			return Generated
		case words.VendoredNotice.MatchString(line):
			return Vendored
		}
	}
	return ""
}

func startsComment(line string) bool {
	return strings.IndexByte("/*#-;%(<", line[0]) >= 0 || strings.HasPrefix(line, `"""`)
}

func (s *Source) measure(file tree.File, reader *syntax.Reader) {
	data, err := file.Read()
	if err != nil {
		s.aside = Unreadable
		return
	}
	text := input.Text(data)
	s.aside = asideByText(text)
	if s.aside != "" {
		return
	}
	language := syntax.LanguageOf(s.Path)
	s.Language = language.Name
	s.Tokens = (utf8.RuneCountInString(text) + charsPerToken - 1) / charsPerToken
	s.Length = strings.Count(text, "\n")
	s.holders = holders(text)
	s.TooLarge = len(data) > MaxBytes
	if s.TooLarge {
		s.File = syntax.SizeOnly(text)
		return
	}
	s.File = reader.Read(text, language)
	s.Functions = withoutMinified(s.Functions, text)
	s.Markers = markers.Find(text, &reader.Source, s.Test || language.Name == "Rust")
	if !s.Test {
		s.Deprecated = isDeprecated(s.Path, text)
		s.uncalled = uncalled(s.Functions, reader.Tokens)
	}
}

func withoutMinified(functions []syntax.Function, text string) []syntax.Function {
	minified := map[int]bool{}
	n := 0
	for line := range strings.Lines(text) {
		n++
		if len(line) > maxLine {
			minified[n] = true
		}
	}
	return slices.DeleteFunc(functions, func(f syntax.Function) bool { return minified[f.Line] })
}

// Without returns the set less the files that match.
func (set *Set) Without(excludes func(name string) bool) *Set {
	return &Set{
		Sources: slices.DeleteFunc(slices.Clone(set.Sources), func(s *Source) bool { return excludes(s.Path) }),
		Outside: slices.DeleteFunc(slices.Clone(set.Outside), excludes),
		Docs:    slices.DeleteFunc(slices.Clone(set.Docs), excludes),
		Aside:   set.Aside,
	}
}

// Production lists the source files that are not tests.
func (set *Set) Production() []*Source {
	return slices.DeleteFunc(slices.Clone(set.Sources), func(s *Source) bool { return s.Test })
}

// Source returns the source file of a path, or nil.
func (set *Set) Source(name string) *Source {
	i, found := slices.BinarySearchFunc(set.Sources, name, func(s *Source, name string) int { return strings.Compare(s.Path, name) })
	if !found {
		return nil
	}
	return set.Sources[i]
}

// Paths lists the path of each file.
func Paths(sources []*Source) []string {
	names := make([]string, len(sources))
	for i, s := range sources {
		names[i] = s.Path
	}
	return names
}
