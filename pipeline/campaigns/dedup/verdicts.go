package dedup

import (
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

// verdict is what the log says of a pair.
type verdict struct {
	pair
	// answer is empty where the log's answer no longer counts: a finding has changed, or answers conflict.
	// Such a pair is asked again, and nothing merges it in the meantime.
	answer string
}

func (v verdict) apart() bool { return v.answer == campaigns.Distinct || v.answer == campaigns.Related }

func (e *Engine) readVerdicts(answers model.Answers) []verdict {
	all := answers.All()
	verdicts := make([]verdict, 0, len(all))
	for _, rivals := range answers.Conflicts() {
		if v, ok := e.readVerdict(&rivals[0]); ok {
			verdicts = append(verdicts, verdict{pair: v.pair})
		}
	}
	for i := range all {
		if v, ok := e.readVerdict(&all[i]); ok {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// readVerdict passes over answers about findings that are not in this run; they count again when those are back.
func (e *Engine) readVerdict(d *model.Decision) (verdict, bool) {
	if d.Kind != KindPair || len(d.Subjects) != 2 {
		return verdict{}, false
	}
	a, okA := e.byKey[d.Subjects[0].ID]
	b, okB := e.byKey[d.Subjects[1].ID]
	if !okA || !okB || a == b {
		return verdict{}, false
	}
	v := verdict{pairOf(a, b), d.Answer}
	if !e.current(a, d.Subjects[0]) || !e.current(b, d.Subjects[1]) || !v.apart() && v.answer != campaigns.Merge {
		v.answer = ""
	}
	return v, true
}

func (e *Engine) current(at id, subject model.Subject) bool {
	return subject.Hash == "" || subject.Hash == e.findings[at].Hash
}

// sortedVerdicts leaves behind the order in which the answers were given.
func (e *Engine) sortedVerdicts() []verdict {
	return slices.SortedFunc(slices.Values(e.verdicts), func(v, w verdict) int { return v.compare(w.pair) })
}
