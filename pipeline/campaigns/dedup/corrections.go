package dedup

import (
	"maps"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/signals"
)

// Signals returns a finding's signals with its correction, and whether a correction was set aside
// because the finding has changed since.
func (e *Engine) Signals(f *campaigns.Finding) (found campaigns.Signals, outdated bool) {
	_, corrected := e.answers.Latest(KindSignals, f.Subject())
	_, current := e.corrections[e.id(f)]
	return e.profiles[e.id(f)].Signals, corrected && !current
}

// Correct returns the decision that gives a finding these signals, by Field.Key, or none if it has them.
// A value that is set back to what was extracted stops being a correction.
func (e *Engine) Correct(f *campaigns.Finding, values map[string]string) []model.Decision {
	at := e.id(f)
	fields := map[string]string{}
	maps.Copy(fields, e.corrections[at])
	extracted := e.extracted[at].Fields()
	for i, shown := range e.profiles[at].Fields() {
		value, given := values[shown.Key]
		value = strings.TrimSpace(value)
		switch {
		case !given || value == shown.String():
		case value == extracted[i].String():
			delete(fields, shown.Key)
		default:
			fields[shown.Key] = value
		}
	}
	if maps.Equal(fields, e.corrections[at]) {
		return nil
	}
	return []model.Decision{{
		Kind: KindSignals, Subjects: []model.Subject{f.Subject()}, Asked: "Signals of " + f.Key(), Answer: "corrected", Fields: fields,
	}}
}

func (e *Engine) readCorrections(answers model.Answers) map[id]map[string]string {
	corrections := map[id]map[string]string{}
	all := answers.All()
	for i := range all {
		if d := &all[i]; d.Kind == KindSignals && len(d.Subjects) == 1 {
			if at, ok := e.byKey[d.Subjects[0].ID]; ok && e.current(at, d.Subjects[0]) {
				corrections[at] = d.Fields
			}
		}
	}
	return corrections
}

func sameCorrections(a, b map[id]map[string]string) bool {
	return maps.EqualFunc(a, b, maps.Equal[map[string]string, map[string]string])
}

func (e *Engine) correct(corrections map[id]map[string]string) {
	e.corrections, e.profiles = corrections, make([]signals.Profile, len(e.findings))
	for i, found := range e.extracted {
		if values, ok := corrections[id(i)]; ok {
			found = signals.Correct(found, values, e.types)
		}
		e.profiles[i] = signals.NewProfile(found)
	}
}
