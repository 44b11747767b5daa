package tokens

import (
	_ "embed"
	"strings"

	"auditdesk/configs"

	"gopkg.in/yaml.v3"
)

//go:embed words.yaml
var wordsYAML string

// lists are the tables of words.yaml, which explains each.
var lists = configs.MustTable[struct {
	Verbs, Actions, Definers, Keywords, Commonplace Set

	SourceExtensions Set               `yaml:"source_extensions"`
	TestMarks        []string          `yaml:"test_marks"`
	LineMarks        []string          `yaml:"line_marks"`
	SignalLabels     map[string]string `yaml:"signal_labels"`
	ReviewLabels     Set               `yaml:"review_labels"`
	MetadataLabels   Set               `yaml:"metadata_labels"`
	Credits          []string
	Headings         struct{ Summary, Body, Affected, Fix, Impact, Ignored []string }
}](wordsYAML)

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
