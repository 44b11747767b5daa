package survey

import (
	_ "embed" // For the table.
	"regexp"
	"strings"

	"auditdesk/configs"
)

//go:embed tools.yaml
var toolsYAML string

// tools is the table in tools.yaml, which explains each key.
var tools = configs.MustTable[struct {
	Languages []struct {
		Name       string
		Extensions []string
		Static     bool
	}
	Vendored     anyOf
	TestCommands []struct {
		Languages     []string
		Command, File string
		Has, Lacks    *regexp.Regexp
	} `yaml:"test_commands"`
	TypeCheckers []struct {
		Name, Strict string
		Languages    []string
		Places       []place
	} `yaml:"type_checkers"`
	Linters       []linter
	BoundaryTools []struct {
		Name, Has, Runs string
		Place           place
	} `yaml:"boundary_tools"`
	Steps struct {
		Build, Lint, Test, Coverage anyOf
		LikelyBuild                 anyOf `yaml:"likely_build"`
		LikelyTest                  anyOf `yaml:"likely_test"`
		LikelyLint                  anyOf `yaml:"likely_lint"`
	}
	Coverage struct {
		Python, Codecov, Own, Shared place
		Settings, Thresholds         anyOf
	}
	ReviewServices []struct {
		Name, Files, Runs, Instructions string
		NeedsPullRequests               bool `yaml:"needs_pull_requests"`
	} `yaml:"review_services"`
	Planning struct {
		TaskTools  *regexp.Regexp `yaml:"task_tools"`
		TaskFiles  *regexp.Regexp `yaml:"task_files"`
		Lessons    *regexp.Regexp
		Extensions []string
	}
}](toolsYAML)

// anyOf is a list of patterns.
type anyOf []string

func (a anyOf) pattern() string { return strings.Join(a, "|") }
