package markdown

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"auditdesk/pipeline/importer/severity"
)

//go:embed words.yaml
var wordLists []byte

// vocabulary names a list in words.yaml.
type vocabulary string

const (
	partName       vocabulary = "part"
	corePart       vocabulary = "core_part"
	openingPart    vocabulary = "opening_part"
	chapterName    vocabulary = "chapter"
	chapterOpening vocabulary = "chapter_opening"
	recapName      vocabulary = "recap"
	scaleName      vocabulary = "scale"
	findingsName   vocabulary = "findings"
	unratedName    vocabulary = "unrated"
	rejectedName   vocabulary = "rejected"
	noSection      vocabulary = "no_section"
	everyday       vocabulary = "everyday"
	statusName     vocabulary = "status"
)

// has takes a title as words returns it.
func (v vocabulary) has(name string) bool { return patterns()[v].MatchString(name) }

// words is a title as the lists spell it.
func words(title string) string { return strings.Join(severity.Words(title), " ") }

var patterns = sync.OnceValue(func() map[vocabulary]*regexp.Regexp {
	var lists map[vocabulary]wordList
	if err := yaml.Unmarshal(wordLists, &lists); err != nil {
		panic(err) // The file is embedded, and every test reads it.
	}
	compiled := map[vocabulary]*regexp.Regexp{}
	for name, list := range lists {
		compiled[name] = list.pattern()
	}
	return compiled
})

type wordList struct{ Before, Names, After, Begins, Holds []string }

func (l wordList) pattern() *regexp.Regexp {
	oneOf := func(entries []string) string { return "(?:" + strings.Join(entries, "|") + ")" }
	forms := l.Holds
	if l.Names != nil {
		forms = append(forms, "^(?:"+oneOf(l.Before)+" )*"+oneOf(l.Names)+"(?: "+oneOf(l.After)+")?$")
	}
	if l.Begins != nil {
		forms = append(forms, "^"+oneOf(l.Begins)+`\b`)
	}
	return regexp.MustCompile(oneOf(forms))
}
