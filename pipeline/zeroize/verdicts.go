package zeroize

import (
	"cmp"
	"slices"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/zeroize/assemble"
)

// readBaseline reads the file of --baseline, if there is one.
func (r *Run) readBaseline() error {
	if r.Baseline == "" {
		return nil
	}
	data, err := input.Read(r.Baseline)
	if err != nil {
		return err
	}
	var baseline zeroize.Baseline
	if err := input.JSON(r.Baseline, data, &baseline); err != nil {
		return err
	}
	if baseline.Findings == nil || !assemble.AllNumbered(baseline.Findings) {
		return &model.Problem{
			File:   r.Baseline,
			Cause:  "holds no list of findings that each have a number of their own, like ZA-0001",
			Remedy: "Name the " + zeroize.FindingsFile + " of an earlier run",
		}
	}
	r.baseline = &baseline
	return nil
}

// Finding returns the finding that has a number.
func (r *Run) Finding(id string) (zeroize.Finding, bool) {
	i := slices.IndexFunc(r.Audit.Assembled, func(f zeroize.Finding) bool { return f.ID == id })
	if i < 0 {
		return zeroize.Finding{}, false
	}
	return r.Audit.Assembled[i], true
}

// verdictQuestions has the findings that have had a verdict. One is open where its finding has changed since.
// Nobody is asked about the others: the user rules on those in the browser.
func (r *Run) verdictQuestions() []model.Question {
	if r.Audit == nil {
		return nil
	}
	var questions []model.Question
	for _, f := range r.gated.Assembled {
		q := assemble.VerdictQuestion(f, r.answers)
		if !q.Open() || q.Reason != "" {
			questions = append(questions, q)
		}
	}
	return questions
}

// decideVerdict lets an answer that is only confirmed keep its reason.
func (r *Run) decideVerdict(q model.Question, answer, note string) ([]model.Decision, error) {
	f, _ := r.Finding(q.Subjects[0].ID) // The queue has just listed it.
	decision, err := assemble.Rule(q, answer, cmp.Or(note, assemble.EarlierReason(f, answer, r.answers)))
	return []model.Decision{decision}, err
}

// Rule returns the decisions that give findings a verdict.
func (r *Run) Rule(ids []string, answer, reason string) ([]model.Decision, error) {
	var decisions []model.Decision
	for _, f := range r.gated.Assembled {
		if !slices.Contains(ids, f.ID) {
			continue
		}
		decision, err := assemble.Rule(assemble.VerdictQuestion(f, r.answers), answer, reason)
		if err != nil {
			return nil, err
		}
		decisions = append(decisions, decision)
	}
	return decisions, nil
}
