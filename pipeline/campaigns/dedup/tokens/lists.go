package tokens

import (
	_ "embed"
	"strings"

	"gopkg.in/yaml.v3"
)

//go:embed words.yaml
var wordsYAML []byte

// lists are the tables of words.yaml, which explains each.
var lists = MustLoad[struct {
	Verbs, Actions, Definers, Keywords, Commonplace Set

	SourceExtensions Set               `yaml:"source_extensions"`
	TestMarks        []string          `yaml:"test_marks"`
	LineMarks        []string          `yaml:"line_marks"`
	SignalLabels     map[string]string `yaml:"signal_labels"`
	ReviewLabels     Set               `yaml:"review_labels"`
	Headings         struct{ Summary, Body, Affected, Fix, Impact, Ignored []string }
}](wordsYAML)

// MustLoad reads an embedded table of words.
func MustLoad[T any](data []byte) (table T) {
	if err := yaml.Unmarshal(data, &table); err != nil {
		panic(err)
	}
	return table
}

// Set is a set of words. YAML gives it as a list, or as text with spaces between the words.
type Set map[string]bool

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *Set) UnmarshalYAML(node *yaml.Node) error {
	*s = Set{}
	for word := range strings.FieldsSeq(node.Value) {
		(*s)[word] = true
	}
	for _, item := range node.Content {
		(*s)[item.Value] = true
	}
	return nil
}
