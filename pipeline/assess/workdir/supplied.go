package workdir

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/assess"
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

func (f Folder) decodeSupplied(path string, data []byte, c *assess.Context) (card assess.Scorecard, warnings []string, err error) {
	refuse := func(cause, remedy string) (assess.Scorecard, []string, error) {
		return assess.Scorecard{}, nil, &model.Problem{File: path, Cause: cause, Remedy: remedy}
	}
	const shape = "Give it a list named layers, with entries such as {layer: 3, status: partial}"
	if text := input.Text(data); strings.EqualFold(filepath.Ext(path), ".json") || json.Valid([]byte(text)) {
		if err := input.JSON(path, data, &card); err != nil {
			return card, nil, err
		}
	} else if err := configs.CheckYAML(text); err != nil {
		return refuse(err.Error(), shape)
	} else if err := yaml.Unmarshal([]byte(text), &card); err != nil {
		return refuse("is not a scorecard: "+strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " "), shape)
	}
	switch {
	case card.Version > assess.ScorecardVersion:
		return card, nil, model.Newer(path, card.Version)
	case len(card.Layers) == 0:
		return refuse("has no layers", shape)
	case card.RunID != "" && card.RunID != c.RunID:
		return refuse(fmt.Sprintf("is for run %q, but the measurements are of run %q", card.RunID, c.RunID),
			"Check its statuses against the new run, then update or remove its run_id")
	}
	for i := range card.Layers {
		l := &card.Layers[i]
		if fault := layerFault(card.Layers[:i], *l, c); fault != "" {
			return refuse(fmt.Sprintf("entry %d of layers %s", i+1, fault), "Give each layer from 0 to 8 once, as present, partial or missing")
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
	// Whether a path is gone is judged afresh.
	card.Addressed = slices.DeleteFunc(card.Addressed, func(a assess.Addressed) bool { return a.State == assess.StateGone })
	for i := range card.Addressed {
		a := &card.Addressed[i]
		a.State, a.Reason = cmp.Or(strings.ToLower(a.State), assess.StateAddressed), f.Clean(a.Reason)
		if a.Path == "" || a.Reason == "" || a.Label() == "" {
			return refuse(fmt.Sprintf("entry %d of addressed is incomplete", i+1), `Give it a path, a reason, and the state "addressed" or "false"`)
		}
		if !slices.ContainsFunc(c.Attention, func(row assess.Attention) bool { return row.Path == a.Path }) &&
			!slices.ContainsFunc(c.Prescribed, func(row assess.Prescribed) bool { return row.Path == a.Path }) {
			warnings = append(warnings, fmt.Sprintf("the addressed path %s is not on this run's attention list", a.Path))
		}
	}
	return card, warnings, nil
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
