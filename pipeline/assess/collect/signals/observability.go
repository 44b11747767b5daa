// Package signals reads from a repository's manifests and docs what kind it is, what telemetry it has and how it sets up agents.
package signals

import (
	"context"
	_ "embed" // For the table.
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/collect/files"
	"auditdesk/pipeline/assess/collect/tree"
)

//go:embed words.yaml
var wordsYAML string

// words is the table in words.yaml, which explains each key.
var words = configs.MustTable[struct {
	Dependencies []struct {
		Manifests *regexp.Regexp `yaml:"manifests"`
		Names     *regexp.Regexp `yaml:"names"`
	} `yaml:"dependencies"`
	TelemetryConfig *regexp.Regexp   `yaml:"telemetry_config"`
	Runbook         *regexp.Regexp   `yaml:"runbook"`
	MonitoringTerms []string         `yaml:"monitoring_terms"`
	Query           *regexp.Regexp   `yaml:"query"`
	TelemetryTool   *regexp.Regexp   `yaml:"telemetry_tool"`
	Skill           *regexp.Regexp   `yaml:"skill"`
	BuildManifest   *regexp.Regexp   `yaml:"build_manifest"`
	ArchetypeMarker *regexp.Regexp   `yaml:"archetype_marker"`
	Upkeep          []*regexp.Regexp `yaml:"upkeep"`
}](wordsYAML)

// Observability rates the telemetry. The paths are those that count: inside the scope, or at the top.
func Observability(ctx context.Context, t *tree.Tree, paths, docs []string) assess.Observability {
	runbooks, queries := findRunbooks(ctx, t, docs)
	tools := agentTools(t)
	o := assess.Observability{
		Instrumented: signals(instrumentation(t, paths)),
		Discoverable: signals(runbooks),
		Reachable:    signals(slices.Concat(tools, queries)),
	}
	rung := 0.0
	for _, step := range []assess.Signals{o.Instrumented, o.Discoverable, o.Reachable} {
		if !step.Present {
			break
		}
		rung++
	}
	if len(tools) > 0 {
		rung = 3
	}
	o.Rung = &rung
	return o
}

func signals(found []string) assess.Signals {
	const most = 5
	found = slices.Compact(slices.Sorted(slices.Values(found)))
	return assess.Signals{Present: len(found) > 0, Signals: found[:min(len(found), most)]}
}

func instrumentation(t *tree.Tree, paths []string) (found []string) {
	for _, name := range paths {
		base := path.Base(name)
		if words.TelemetryConfig.MatchString(base) && !files.IsVendored(name) {
			found = append(found, wording.Code(name))
		}
		for _, d := range words.Dependencies {
			if d.Manifests.MatchString(base) && !files.IsVendored(name) && !files.IsTest(name) {
				found = append(found, dependencies(t.Text(name), d.Names)...)
			}
		}
	}
	return found
}

func dependencies(manifest string, names *regexp.Regexp) (found []string) {
	for line := range strings.Lines(manifest) {
		line = strings.TrimSpace(line)
		commented := strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "<!--")
		if m := names.FindStringSubmatch(line); m != nil && !commented {
			found = append(found, wording.Code(m[1]))
		}
	}
	return found
}

func findRunbooks(ctx context.Context, t *tree.Tree, docs []string) (runbooks, queries []string) {
	for _, name := range docs {
		if ctx.Err() != nil {
			break
		}
		text := strings.ToLower(t.Text(name))
		terms := slices.DeleteFunc(slices.Clone(words.MonitoringTerms), func(term string) bool { return !strings.Contains(text, term) })
		changelog := strings.Contains(strings.ToLower(path.Base(name)), "change")
		if !words.Runbook.MatchString(name) && (len(terms) < 2 || changelog) {
			continue
		}
		runbooks = append(runbooks, "runbook "+wording.Code(name))
		if hasQuery(text) {
			queries = append(queries, "a query in "+wording.Code(name))
		}
	}
	return runbooks, queries
}

func hasQuery(text string) bool {
	fenced := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		}
		if fenced && words.Query.MatchString(line) {
			return true
		}
	}
	return false
}

func agentTools(t *tree.Tree) (tools []string) {
	var mcp struct {
		Servers map[string]json.RawMessage `json:"mcpServers"`
	}
	if t.Has(".mcp.json") && json.Unmarshal([]byte(t.Text(".mcp.json")), &mcp) == nil {
		for _, server := range slices.Sorted(maps.Keys(mcp.Servers)) {
			if words.TelemetryTool.MatchString(server) {
				tools = append(tools, "the server "+wording.Code(server)+" in `.mcp.json`")
			}
		}
	}
	for _, name := range t.Paths {
		if m := words.Skill.FindStringSubmatch(name); m != nil && words.TelemetryTool.MatchString(m[2]) && !files.IsVendored(name) {
			tools = append(tools, "the skill "+wording.Code(name))
		}
	}
	return tools
}
