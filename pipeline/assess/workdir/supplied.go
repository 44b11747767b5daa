package workdir

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/input"
)

// Supplied reads a scorecard that takes the place of the questions, and fits it to the run.
func (f Folder) Supplied(path string, c *assess.Context) (card assess.Scorecard, warnings []string, err error) {
	data, err := input.Read(path)
	if err != nil {
		return card, nil, err
	}
	return f.decodeSupplied(path, data, c)
}

const scorecardShape = "Give it a list named layers, with entries such as {layer: 3, status: partial}"

func (f Folder) decodeSupplied(path string, data []byte, c *assess.Context) (card assess.Scorecard, warnings []string, err error) {
	if card, err = decodeScorecard(path, data); err != nil {
		return card, nil, err
	}
	if card.RunID != "" && card.RunID != c.RunID {
		return card, nil, &model.Problem{
			File:   path,
			Cause:  fmt.Sprintf("is for run %q, but the measurements are of run %q", card.RunID, c.RunID),
			Remedy: "Check its statuses against the new run, then update or remove its run_id",
		}
	}
	layerWarnings, err := f.fitLayers(path, card.Layers, c)
	if err != nil {
		return card, nil, err
	}
	// Whether a path is gone is judged afresh.
	card.Addressed = slices.DeleteFunc(card.Addressed, func(a assess.Addressed) bool { return a.State == assess.StateGone })
	pathWarnings, err := f.fitAddressed(path, card.Addressed, c)
	return card, slices.Concat(unknownKeys(input.Text(data)), layerWarnings, pathWarnings), err
}

func decodeScorecard(path string, data []byte) (card assess.Scorecard, err error) {
	text := input.Text(data)
	if strings.EqualFold(filepath.Ext(path), ".json") || json.Valid([]byte(text)) {
		err = input.JSON(path, data, &card)
	} else if cause := decodeYAML(text, &card); cause != nil {
		err = &model.Problem{File: path, Cause: cause.Error(), Remedy: scorecardShape}
	}
	switch {
	case err != nil:
		return card, err
	case card.Version > assess.ScorecardVersion:
		return card, model.Newer(path, card.Version)
	case len(card.Layers) == 0:
		return card, &model.Problem{File: path, Cause: "has no layers", Remedy: scorecardShape}
	}
	return card, nil
}

// decodeYAML returns a cause, to follow the file's name.
func decodeYAML(text string, card *assess.Scorecard) error {
	if err := configs.CheckYAML(text); err != nil {
		return err
	}
	if err := yaml.Unmarshal([]byte(text), card); err != nil {
		return fmt.Errorf("is not a scorecard: %s", wording.OneLine(strings.TrimPrefix(err.Error(), "yaml: ")))
	}
	return configs.CheckNumbers(text, *card)
}

// unknownKeys warns of each key that is not read, as it may be a misspelt one. JSON is YAML too.
func unknownKeys(text string) []string {
	if configs.CheckYAML(text) != nil {
		return nil
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	unknown, found := errors.AsType[*yaml.TypeError](decoder.Decode(&assess.Scorecard{}))
	if !found {
		return nil
	}
	return wording.Each(unknown.Errors, func(message string) string {
		place, _, _ := strings.Cut(message, " not found")
		return place + " is not part of a scorecard, and is ignored"
	})
}

func (f Folder) fitLayers(path string, layers []assess.ScorecardLayer, c *assess.Context) (warnings []string, err error) {
	for i := range layers {
		l := &layers[i]
		if fault := layerFault(layers[:i], *l, c); fault != "" {
			return nil, &model.Problem{
				File:   path,
				Cause:  fmt.Sprintf("entry %d of layers %s", i+1, fault),
				Remedy: "Give each layer from 0 to 8 once, as present, partial or missing",
			}
		}
		l.Status, _ = assess.ParseStatus(string(l.Status))
		l.Evidence, l.Gap = f.Clean(l.Evidence), f.Clean(l.Gap)
		switch {
		case !c.Archetype.Applies(*l.Layer) && l.Status != assess.NA:
			warnings = append(warnings, fmt.Sprintf("layer %d does not apply to this repository, so its status is ignored", *l.Layer))
		case *l.Layer == assess.CoverageLayer && l.Status == assess.Present && c.Capped():
			l.Status = assess.Partial
			warnings = append(warnings, "layer 6 is lowered from Present to Partial, because mutation testing was not run")
		}
	}
	return warnings, nil
}

func (f Folder) fitAddressed(path string, addressed []assess.Addressed, c *assess.Context) (warnings []string, err error) {
	for i := range addressed {
		a := &addressed[i]
		a.State, a.Reason = cmp.Or(strings.ToLower(a.State), assess.StateAddressed), f.Clean(a.Reason)
		if a.Path == "" || a.Reason == "" || a.Label() == "" {
			return nil, &model.Problem{
				File:   path,
				Cause:  fmt.Sprintf("entry %d of addressed is incomplete", i+1),
				Remedy: `Give it a path, a reason, and the state "addressed" or "false"`,
			}
		}
		listed := slices.ContainsFunc(c.Attention, func(row assess.Attention) bool { return row.Path == a.Path })
		prescribed := slices.ContainsFunc(c.Prescribed, func(row assess.Prescribed) bool { return row.Path == a.Path })
		if !listed && !prescribed {
			warnings = append(warnings, fmt.Sprintf("the addressed path %s is not on this run's attention list", a.Path))
		}
	}
	return warnings, nil
}

func layerFault(before []assess.ScorecardLayer, l assess.ScorecardLayer, c *assess.Context) string {
	status, known := assess.ParseStatus(string(l.Status))
	switch {
	case l.Layer == nil:
		return "names no layer"
	case *l.Layer < 0 || *l.Layer >= assess.LayerCount:
		return fmt.Sprintf("names layer %d, which does not exist", *l.Layer)
	case assess.Stored(before, *l.Layer).Layer != nil:
		return fmt.Sprintf("repeats layer %d", *l.Layer)
	case !known:
		return fmt.Sprintf("gives layer %d the status %q", *l.Layer, l.Status)
	case status == assess.NA && c.Archetype.Applies(*l.Layer):
		return fmt.Sprintf("gives N/A to layer %d, which applies to this repository", *l.Layer)
	}
	return ""
}
