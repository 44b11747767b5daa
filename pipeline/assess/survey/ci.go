package survey

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"auditdesk/configs"
	"auditdesk/model/assess"
)

// CI is what continuous integration runs.
type CI struct {
	Configs []Config
	// Commands holds every command, with the scripts, make targets and hooks that it calls in turn.
	Commands []Command
}

// Config is one file of CI configuration.
type Config struct {
	Path           string
	OnPullRequests bool
}

// Command is one line that CI runs.
type Command struct {
	Hit
	// Config is the CI file that leads to it.
	Config         string
	OnPullRequests bool
}

// Runs returns the first command that matches, preferring one that runs on pull requests. What is the match.
func (c CI) Runs(pattern string) Command {
	match := regexp.MustCompile(pattern)
	var found Command
	for _, command := range c.Commands {
		if what := match.FindString(command.What); what != "" && (command.OnPullRequests || !found.Found()) {
			found = command
			found.What = strings.Trim(what, ` "'/`)
			if command.OnPullRequests {
				break
			}
		}
	}
	return found
}

// The names of the steps.
const (
	Build    = "build"
	Lint     = "lint"
	Test     = "test"
	Coverage = "coverage"
)

// Step is one of the four steps that a pipeline needs. Its Command is empty where CI lacks it.
type Step struct {
	Name string
	Command
}

// Steps looks for the build, lint, test and coverage steps.
func (c CI) Steps() []Step {
	steps := tools.Steps
	return []Step{
		{Build, cmp.Or(c.Runs(steps.Build.pattern()), c.Runs(steps.LikelyBuild.pattern()))},
		{Lint, cmp.Or(c.Runs(steps.Lint.pattern()), c.Runs(steps.LikelyLint.pattern()))},
		{Test, cmp.Or(c.Runs(steps.Test.pattern()), c.Runs(steps.LikelyTest.pattern()))},
		{Coverage, c.Runs(steps.Coverage.pattern())},
	}
}

// Step looks for one of them.
func (c CI) Step(name string) Step {
	steps := c.Steps()
	return steps[slices.IndexFunc(steps, func(s Step) bool { return s.Name == name })]
}

// TestConfig is the configuration that runs the tests on pull requests, if any does. Of several, the one with the
// shortest name is taken for the main one: test.yml, and not test-old-versions.yml.
func (c CI) TestConfig() string {
	configs := slices.SortedStableFunc(slices.Values(c.Configs), func(a, b Config) int { return len(a.Path) - len(b.Path) })
	for _, config := range configs {
		own := slices.DeleteFunc(slices.Clone(c.Commands), func(command Command) bool { return command.Config != config.Path })
		if config.OnPullRequests && (CI{Commands: own}).Runs(tools.Steps.Test.pattern()).Found() {
			return config.Path
		}
	}
	return c.Step(Test).Config
}

// Borrowed returns a call of a workflow in another repository, whose steps cannot be seen.
func (c CI) Borrowed() Command { return c.Runs(`^[\w-]+/[\w.-]+/\.github/workflows/[\w.-]+`) }

var (
	githubWorkflow = regexp.MustCompile(`^\.(github|forgejo|gitea)/workflows/[^/]+\.ya?ml$`)
	// These services build a pull request, or its branch, unless they are told not to.
	otherService = regexp.MustCompile(`^(\.gitlab-ci\.yml|\.gitlab/ci/.*\.yml|\.circleci/config\.ya?ml|Jenkinsfile|\.travis\.yml|` +
		`bitbucket-pipelines\.yml|azure-pipelines\.ya?ml|\.drone\.yml|\.woodpecker(/.*)?\.ya?ml|\.buildkite/pipeline\.ya?ml)$`)
	notForPullRequests = regexp.MustCompile(`(?m)^pr:\s*none`)
	bitbucketTrigger   = regexp.MustCompile(`(?m)^\s+(pull-requests|default):`)
	// A script is CI too, but nothing in it says when it runs.
	ciScript = regexp.MustCompile(`^\.ci/run(\.sh)?$`)
)

func (t *tree) ci() CI {
	var ci CI
	for _, name := range t.files {
		c := Config{Path: name}
		switch {
		case githubWorkflow.MatchString(name):
			c.OnPullRequests = slices.ContainsFunc(words(child(t.yaml(name), "on")), func(event string) bool {
				return strings.HasPrefix(event, "pull_request") && !strings.Contains(event, "review") || event == "merge_group"
			})
		case name == "bitbucket-pipelines.yml":
			c.OnPullRequests = bitbucketTrigger.MatchString(t.text(name))
		case otherService.MatchString(name):
			c.OnPullRequests = !notForPullRequests.MatchString(t.text(name))
		case !ciScript.MatchString(name):
			continue
		}
		ci.Configs = append(ci.Configs, c)
		f := follower{tree: t, seen: map[string]bool{}}
		f.file(name)
		for _, hit := range f.found {
			ci.Commands = append(ci.Commands, Command{hit, name, c.OnPullRequests})
		}
	}
	return ci
}

// yaml returns a file's top node, or nil.
func (t *tree) yaml(name string) *yaml.Node {
	raw, err := t.repo.Read(name)
	if err != nil {
		t.unread[err.Error()] = true
		return nil
	}
	document, err := configs.ParseYAML(raw)
	if err != nil {
		t.unread[name+": "+err.Error()] = true
		return nil
	}
	if len(document.Content) == 0 {
		return nil
	}
	return document.Content[0]
}

func child(node *yaml.Node, key string) *yaml.Node {
	for i := 0; node != nil && node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return node.Content[i+1]
		}
	}
	return nil
}

// words returns a scalar, a list's items or a map's keys.
func words(node *yaml.Node) []string {
	if node == nil {
		return nil
	}
	all := []string{node.Value}
	for i, item := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 0 {
			all = append(all, item.Value)
		}
	}
	return all
}

var commandKeys = strings.Fields("run uses script before_script after_script after_success command commands cmd cmds bash install entry")

// yamlCommands collects the lines under the keys that hold commands, so that a step's name is not taken for one.
func yamlCommands(name string, node *yaml.Node, isCommand bool, keys []string) []Hit {
	if node == nil {
		return nil
	}
	var hits []Hit
	switch node.Kind {
	case yaml.ScalarNode:
		line := node.Line
		if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			line++
		}
		if isCommand {
			hits = lines(config{assess.Source{Path: name}, comment.ReplaceAllString(node.Value, "")}, line)
		}
	case yaml.MappingNode:
		if condition := child(node, "if"); condition != nil && condition.Value == "false" {
			return nil
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			hits = append(hits, yamlCommands(name, node.Content[i+1], slices.Contains(keys, node.Content[i].Value), keys)...)
		}
	case yaml.SequenceNode:
		for _, item := range node.Content {
			hits = append(hits, yamlCommands(name, item, isCommand, keys)...)
		}
	}
	return hits
}
