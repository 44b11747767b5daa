package layers

import (
	_ "embed" // For the table.
	"strings"

	"auditdesk/configs"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

//go:embed advice.yaml
var adviceYAML string

// setup is the first step towards a safeguard, and the file that it makes or changes.
type setup struct{ File, Step string }

// advice is the table in advice.yaml, which explains each key.
var advice = configs.MustTable[struct {
	Layers [assess.LayerCount]struct {
		Judge, Needs, Harm, File string
		Remedy                   struct {
			Action     string
			FirstStep  string `yaml:"first_step"`
			DoneWhen   string `yaml:"done_when"`
			ScopeFence string `yaml:"scope_fence"`
		}
	}
	Languages map[string]struct {
		Types, Boundaries  setup
		Mutation, Coverage string
	}
	CoverageCommands map[string]string `yaml:"coverage_commands"`
}](adviceYAML)

// Needs says what Present needs, for a gap that the facts do not name.
func Needs(layer int) string { return advice.Layers[layer].Needs }

// Harm is a clause on what a layer's gap lets happen.
func Harm(layer int) string { return advice.Layers[layer].Harm }

// Remedy is the suggested action as long as the gap is the suggested one. Otherwise the person has seen
// what the files cannot show, and the action is the one for that.
func Remedy(f Facts, l assess.Layer) assess.Row {
	if l.Suggestion.Gap != "" && l.Gap == l.Suggestion.Gap {
		return l.Suggestion.Remedy
	}
	entry := advice.Layers[l.Number]
	file := entry.File
	if hot := f.Hotspots(); l.Number == typesLayer && len(hot) > 0 {
		file = hot[0].Path
	} else if sources := l.Suggestion.Sources; len(sources) > 0 {
		file = sources[0].Path
	}
	fill := strings.NewReplacer("{file}", wording.Code(file)).Replace
	row := assess.Row{
		Action: entry.Remedy.Action + ": " + file, Target: file, Source: assess.Source{Path: file},
		// The first release's text, which stored statuses and edits name.
		Formerly:  "close the gap in " + assess.LayerName(l.Number),
		FirstStep: fill(entry.Remedy.FirstStep), DoneWhen: fill(entry.Remedy.DoneWhen), ScopeFence: entry.Remedy.ScopeFence,
		Effort: assess.Medium,
	}
	if l.Gap != entry.Needs {
		row.DoneWhen = wording.Paragraph(row.DoneWhen, "The assessor's gap no longer holds: "+l.Gap)
	}
	return row
}
