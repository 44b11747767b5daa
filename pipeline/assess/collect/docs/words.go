package docs

import (
	_ "embed" // For the table.
	"regexp"

	"auditdesk/configs"
)

//go:embed words.yaml
var wordsYAML string

// words is the table in words.yaml, which explains each key.
var words = configs.MustTable[struct {
	Templates        *regexp.Regexp            `yaml:"templates"`
	Records          *regexp.Regexp            `yaml:"records"`
	DocExtensions    []string                  `yaml:"doc_extensions"`
	DocFolders       []string                  `yaml:"doc_folders"`
	FolderPages      []string                  `yaml:"folder_pages"`
	EntryPages       []string                  `yaml:"entry_pages"`
	MenuPages        []string                  `yaml:"menu_pages"`
	IndexPages       []string                  `yaml:"index_pages"`
	InstructionFiles []string                  `yaml:"instruction_files"`
	Skills           *regexp.Regexp            `yaml:"skills"`
	Directives       *regexp.Regexp            `yaml:"directives"`
	Reasons          *regexp.Regexp            `yaml:"reasons"`
	Checks           []*regexp.Regexp          `yaml:"checks"`
	Sensitive        map[string]*regexp.Regexp `yaml:"sensitive"`
}](wordsYAML)
