package campaigns

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/roster"
	"auditdesk/pipeline/campaigns/rulings"
	"auditdesk/pipeline/campaigns/scoring"
	"auditdesk/pipeline/campaigns/uids"
	"auditdesk/pipeline/shared/session"
)

// Issues is the step in which a person rules on the unique issues. Nothing is asked unless rulings have to be made again.
type Issues struct {
	run  *Run
	book *rulings.Book
	// judgement and result are worked out when first needed after a decision.
	judgement *rulings.Judgement
	result    *campaigns.Result
	// regressions names the campaigns that found a fixed issue again, by the key of its question.
	regressions map[string][]string
	suggestions map[*campaigns.Finding]Suggestion
	numbering   numbering
}

// Suggestion is the status that a report itself gives a finding.
type Suggestion = rulings.Suggestion

func (i *Issues) step() session.Step {
	return session.Step{
		Name:   StepIssues,
		Kinds:  append(rulings.Kinds(), uids.Kind),
		Work:   i.run.Duplicates.index,
		Queue:  model.ListQueue(i.questions),
		Decide: i.Decide,
	}
}

// apply takes answers in which findings have their present names.
func (i *Issues) apply(ctx context.Context, answers model.Answers) {
	i.book = rulings.Read(answers, i.run.Roster.Findings(), roster.KindList)
	i.judgement, i.result = nil, nil
	if i.run.Duplicates.Engine != nil && !i.book.Empty() {
		i.regressions = i.judged().AskRegressions(i.run.history(ctx))
	}
}

func (i *Issues) judged() *rulings.Judgement {
	if i.judgement == nil {
		i.judgement = i.book.Judge(i.run.Duplicates.Groups())
	}
	return i.judgement
}

func (i *Issues) questions() []model.Question {
	if i.judgement == nil {
		return nil
	}
	return i.judgement.Questions
}

// Result scores the issues as they stand. The caller must not change it.
func (i *Issues) Result() *campaigns.Result {
	if i.result != nil {
		return i.result
	}
	list := i.run.Roster
	r := scoring.Score(list.Included(), i.judged().Groups, i.run.Config.Campaigns.Rules())
	r.Omitted = list.Omitted()
	r.Confirmed = !list.Question().Open()
	r.Rulings = slices.Concat(list.Rulings(), r.Rulings)
	r.Unsettled = len(i.questions())
	i.numbering = i.run.number(r)
	i.result = r
	return r
}

// Subjects returns the findings that one of the step's questions is about.
func (i *Issues) Subjects(q model.Question) []*campaigns.Finding { return i.book.Subjects(q) }

// Regression reports whether a question is about a fixed issue that was found again.
func (i *Issues) Regression(q model.Question) bool { return i.regressions[q.Key()] != nil }

// Decide turns the answer to one of the step's questions into rulings.
func (i *Issues) Decide(q model.Question, answer, note string) ([]model.Decision, error) {
	findings := i.Subjects(q)
	switch {
	case findings == nil:
	case q.Kind == campaigns.KindValidity && len(findings) == len(i.run.Duplicates.Group(findings[0])):
		return campaigns.RuleIssueValidity(findings, campaigns.Validity(answer), note), nil
	case q.Kind == campaigns.KindStatus:
		return []model.Decision{i.ruleStatus(findings, campaigns.Status(answer), i.book.LastFix(findings), note)}, nil
	}
	return []model.Decision{q.Decide(answer, note)}, nil
}

// ruleStatus notes a regression that is being asked about, so that the ruling answers it.
func (i *Issues) ruleStatus(findings []*campaigns.Finding, status campaigns.Status, commit, reason string) model.Decision {
	d := campaigns.RuleStatus(findings, status, commit, reason)
	if finders := i.regressions[d.Key()]; finders != nil {
		if d.Fields == nil {
			d.Fields = map[string]string{}
		}
		d.Fields[campaigns.FieldRegression] = strings.Join(finders, ", ")
	}
	return d
}

// SetStatus returns the rulings that give some issues a status, and pin the UIDs. Where several
// issues get no commit, each takes the one that its report gives.
func (i *Issues) SetStatus(rows []Row, status campaigns.Status, commit, reason string) []model.Decision {
	var decisions []model.Decision
	for _, row := range rows {
		own := strings.TrimSpace(commit)
		if len(rows) > 1 {
			own = cmp.Or(own, row.FixCommit, row.Suggested.FixCommit)
		}
		decisions = append(decisions, i.ruleStatus(row.All(), status, own, reason))
	}
	return append(decisions, i.Pin()...)
}
