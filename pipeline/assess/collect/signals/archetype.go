package signals

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/collect/tree"
)

const (
	software      = "software"
	knowledgeBase = "knowledge-base"
)

// Mix is what tells software from a knowledge base.
type Mix struct {
	Code, Docs int
	// Top is the folder that is measured, or "." for all.
	Top string
	// Instructions holds the text of each instruction file.
	Instructions map[string]string
}

// Archetype classifies the repository. It also returns the file whose marker contradicts the mix, if one does.
func Archetype(t *tree.Tree, mix Mix) (a assess.Archetype, contradicting string) {
	a = byMix(t, mix)
	for _, name := range slices.Sorted(maps.Keys(mix.Instructions)) {
		m := words.ArchetypeMarker.FindStringSubmatch(mix.Instructions[name])
		if m == nil {
			continue
		}
		if marked := strings.ToLower(m[1]); marked != a.Name {
			a.Contradiction = fmt.Sprintf("%s says %s, but %s", wording.Code(name), marked, a.Reason)
			a.Name, contradicting = marked, name
		}
		a.Reason = "the marker in " + wording.Code(name) + " says so"
		break
	}
	a.Layers, a.Denominator = []int{0, 1, 2, 3, 4, 5, 6, 7, 8}, 8
	if a.Name == knowledgeBase {
		a.Layers, a.NALayers = []int{0, 1, 8}, []int{2, 3, 4, 5, 6, 7}
		a.Denominator = float64(len(a.Layers))
		a.Maintenance.Documented = documentsUpkeep(strings.Join(slices.Collect(maps.Values(mix.Instructions)), "\n"))
	}
	return a, contradicting
}

func byMix(t *tree.Tree, mix Mix) assess.Archetype {
	a := assess.Archetype{Name: software}
	a.Available = true
	a.Reason = fmt.Sprintf("there are %s and %s", wording.Count(mix.Code, "source file"), wording.Count(mix.Docs, "doc"))
	manifest := slices.IndexFunc(t.Paths, func(name string) bool {
		return path.Dir(name) == mix.Top && words.BuildManifest.MatchString(path.Base(name))
	})
	switch {
	case manifest >= 0:
		a.Reason += ", and " + wording.Code(t.Paths[manifest]) + " builds software"
	case mix.Docs >= 3 && mix.Code*10 <= mix.Code+mix.Docs:
		a.Name = knowledgeBase
		a.Reason += ", and no build manifest"
	}
	return a
}

func documentsUpkeep(instructions string) bool {
	practices := 0
	for _, practice := range words.Upkeep {
		if practice.MatchString(instructions) {
			practices++
		}
	}
	return practices >= 2
}

// AgentOps says which settings for agents are tracked.
func AgentOps(t *tree.Tree) assess.AgentOps {
	const settingsFile = ".claude/settings.json"
	var settings struct {
		Permissions struct{ Allow, Ask, Deny []json.RawMessage }
		Hooks       map[string]json.RawMessage
	}
	if t.Has(settingsFile) {
		// Settings that an agent cannot read encode nothing.
		_ = json.Unmarshal([]byte(t.Text(settingsFile)), &settings)
	}
	rules := settings.Permissions
	return assess.AgentOps{Summary: &assess.AgentSummary{
		Permissions: len(rules.Allow)+len(rules.Ask)+len(rules.Deny) > 0,
		Hooks:       len(settings.Hooks)+len(t.Under(".claude/hooks")) > 0,
		Routines:    len(t.Under(".claude/workflows"))+len(t.Under(".claude/routines")) > 0,
	}}
}
