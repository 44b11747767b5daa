package assess

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/layers"
)

// layerSubject holds while the layer's evidence does. Our own runs follow every commit, so only another
// collector's new run is a reason to ask again.
func (r *Result) layerSubject(n int) model.Subject {
	s := r.inputs.suggestions[n]
	facts := append([]string{string(s.Status)}, s.Evidence...)
	if !r.Context.Own() {
		facts = slices.Insert(facts, 0, r.inputs.RunID)
	}
	return model.Subject{ID: fmt.Sprintf("layer/%d", n), Hash: model.Hash(facts...)}
}

// Refusal says why a layer cannot have a status, or is empty.
func (r *Result) Refusal(layer int, status assess.Status) string {
	if layer == assess.CoverageLayer && status == assess.Present && r.Context.Capped() {
		return "layer 6 cannot be Present until mutation testing has run"
	}
	return ""
}

// LayerOf returns the layer that a question is about.
func (r *Result) LayerOf(q model.Question) assess.Layer {
	i := slices.IndexFunc(r.Layers, func(l assess.Layer) bool { return r.layerSubject(l.Number).ID == q.Subjects[0].ID })
	return r.Layers[i]
}

// ScoreIf is the score that a status for one layer would give.
func (r *Result) ScoreIf(layer int, status assess.Status) assess.Score {
	trial := slices.Clone(r.Layers)
	trial[layer].Status = status
	return layers.Score(r.Context.Archetype, trial)
}

func (r *Result) layerQuestion(n int) model.Question {
	q := r.answers.Resolve(model.Question{
		Kind: KindLayer, Subjects: []model.Subject{r.layerSubject(n)}, Required: true,
		Title:   fmt.Sprintf("Layer %d: %s", n, assess.Topics[n].Name),
		Choices: []string{string(assess.Present), string(assess.Partial), string(assess.Missing)},
		Default: string(r.inputs.suggestions[n].Status),
	})
	if earlier, was := r.answers.Latest(KindLayer, q.Subjects...); was && q.Open() && slices.Contains(q.Choices, earlier.Answer) {
		q.Reason = fmt.Sprintf("the run or its evidence has changed since the answer %q", earlier.Answer)
	}
	if refusal := r.Refusal(n, assess.Status(q.Answer)); refusal != "" {
		q.Answer, q.Reason = "", refusal
	}
	return q
}

func (r *Result) layer(n int) assess.Layer {
	s := r.inputs.suggestions[n]
	l := assess.Layer{Number: n, Suggestion: s, Evidence: strings.Join(s.Evidence, " ")}
	if s.Status == assess.NA {
		l.Status, l.Gap = assess.NA, "-"
		return l
	}
	given, note := assess.Stored(r.inputs.supplied.Layers, n), ""
	l.Status = given.Status
	if l.Status == "" {
		q := r.layerQuestion(n)
		r.LayerQuestions = append(r.LayerQuestions, q)
		l.Status, note = assess.Status(q.Answer), r.inputs.Folder.Clean(q.Note)
	}
	if l.Status != "" && l.Status != s.Status {
		verdict := "Set to " + l.Status.Label() + " by the assessor"
		if s.Status != "" {
			verdict += ", in place of the suggested " + s.Status.Label()
		}
		if note != "" {
			verdict += ": " + note
		}
		l.Evidence = wording.Paragraph(verdict, l.Evidence)
		l.Basis = note
	}
	text := r.fields(KindLayerText, r.layerSubject(n), fmt.Sprintf("layer %d", n))
	if own := cmp.Or(text["evidence"], given.Evidence, l.Evidence); own != l.Evidence {
		l.Evidence, l.Basis = own, own
	}
	if n == assess.CoverageLayer && r.Context.Capped() && !strings.Contains(l.Evidence, r.Context.CapNote()) {
		l.Evidence = wording.Paragraph(l.Evidence, layers.CapSentence(r.Context))
	}
	l.Gap = "-"
	if status := l.Counted(); status == assess.Partial || status == assess.Missing {
		l.Gap = cmp.Or(text["gap"], stated(given.Gap), s.Gap, wording.Sentence(l.Basis), layers.Needs(n))
	}
	return l
}

// stated is a gap's text, or empty for the dash that stands for none.
func stated(gap string) string {
	if gap == "-" {
		return ""
	}
	return gap
}

// LayerText is the evidence and gap to start an edit from.
func (r *Result) LayerText(n int) (evidence, gap string) {
	typed, l := r.typed(KindLayerText, r.layerSubject(n)), r.Layers[n]
	return cmp.Or(typed["evidence"], l.Evidence), cmp.Or(typed["gap"], stated(l.Gap))
}

// EditLayer replaces a layer's evidence and gap. Empty text brings back the suggestion's.
func (r *Result) EditLayer(n int, evidence, gap string) model.Decision {
	others := slices.DeleteFunc(slices.Clone(r.answers.All()), func(d model.Decision) bool { return d.Kind == KindLayerText })
	draft := r.inputs.Apply(model.Fold(others...)).Layers[n]
	return r.edit(KindLayerText, r.layerSubject(n), fmt.Sprintf("Evidence and gap of layer %d", n),
		map[string]string{"evidence": evidence, "gap": gap}, map[string]string{"evidence": draft.Evidence, "gap": draft.Gap})
}
