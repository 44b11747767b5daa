package campaigns

import (
	"fmt"
	"maps"
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/importer"
	"auditdesk/pipeline/campaigns/dedup"
	"auditdesk/pipeline/shared/session"
)

// KindJudging is that of the decision on whether to follow a contest's judges.
const KindJudging = "judging"

// Its answers.
const (
	// TakeAll takes the groups, the severities and the rejections.
	TakeAll    = "take"
	TakeGroups = "groups"
	Ignore     = "ignore"
)

// Contest is the findings that one contest's judges have decided on.
type Contest struct {
	Name string
	// Issues are the judges' groups, and each finding that they left alone.
	Issues []JudgedIssue
	// Grouped is set where the material shows any group. Only then does a finding alone say that it has no duplicate.
	Grouped bool
}

// JudgedIssue is some findings that the judges took for one issue.
type JudgedIssue struct {
	// Group is empty for a finding alone.
	Group    string
	Findings []*campaigns.Finding
	// Severity is empty where the judges give none, or several.
	Severity model.Severity
}

// Awarded lists the findings that the judges did not reject.
func (i JudgedIssue) Awarded() []*campaigns.Finding {
	return slices.DeleteFunc(slices.Clone(i.Findings), func(f *campaigns.Finding) bool { return f.Judged.Unawarded })
}

// Rerated reports whether the judges' severity is not what each finder claims.
func (i JudgedIssue) Rerated() bool {
	return i.Severity != "" && slices.ContainsFunc(i.Awarded(), func(f *campaigns.Finding) bool { return f.Severity != i.Severity })
}

// Judges offers the judges' decisions, ahead of the possible duplicates that they would settle.
type Judges struct {
	duplicates *Duplicates
	// contests were made from listed.
	contests []Contest
	listed   []*campaigns.Finding
	subjects []model.Subject
}

// Contests lists the judged contests among the findings that count, by name.
func (j *Judges) Contests() []Contest {
	if slices.Equal(j.listed, j.duplicates.indexed) {
		return j.contests
	}
	j.listed = j.duplicates.indexed
	j.contests, j.subjects = nil, nil
	byContest := map[string][]*campaigns.Finding{}
	for _, f := range j.listed {
		if f.Judged != (importer.Judgement{}) {
			byContest[f.Contest] = append(byContest[f.Contest], f)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byContest)) {
		var content []string
		for _, f := range byContest[name] {
			content = append(content, f.Key(), f.Hash, fmt.Sprint(f.Judged))
		}
		j.contests = append(j.contests, newContest(name, byContest[name]))
		j.subjects = append(j.subjects, model.Subject{ID: name, Hash: model.Hash(content...)})
	}
	return j.contests
}

func newContest(name string, findings []*campaigns.Finding) Contest {
	c := Contest{Name: name}
	places := map[string]int{}
	for _, f := range findings {
		group := f.Judged.Group
		if _, seen := places[group]; !seen || group == "" {
			places[group] = len(c.Issues)
			c.Issues = append(c.Issues, JudgedIssue{Group: group})
		}
		issue := &c.Issues[places[group]]
		issue.Findings = append(issue.Findings, f)
		c.Grouped = c.Grouped || group != ""
	}
	for i := range c.Issues {
		c.Issues[i].Severity = agreedSeverity(c.Issues[i].Findings)
	}
	return c
}

func agreedSeverity(findings []*campaigns.Finding) (agreed model.Severity) {
	for _, f := range findings {
		switch {
		case agreed == "":
			agreed = f.Judged.Severity
		case f.Judged.Severity != "" && f.Judged.Severity != agreed:
			return ""
		}
	}
	return agreed
}

// Contest returns the contest that a question of kind KindJudging is about.
func (j *Judges) Contest(q model.Question) Contest {
	for _, c := range j.Contests() {
		if c.Name == q.Subjects[0].ID {
			return c
		}
	}
	return Contest{Name: q.Subjects[0].ID}
}

func (j *Judges) questions() []model.Question {
	if j.duplicates.Engine == nil {
		return nil
	}
	var all []model.Question
	for i, c := range j.Contests() {
		q := model.Question{
			Kind: KindJudging, Subjects: j.subjects[i : i+1], Title: "take the judges' decisions in " + c.Name, Required: true,
			Choices: []string{TakeAll, Ignore},
		}
		if c.Grouped {
			q.Choices = []string{TakeAll, TakeGroups, Ignore}
		}
		all = append(all, j.duplicates.answers.Resolve(q))
	}
	return all
}

// before puts the offers at the head of the step for duplicates.
func (j *Judges) before(step session.Step) session.Step {
	decidePair := step.Decide
	step.Kinds = append(step.Kinds, KindJudging)
	step.Queue = joinedQueue{model.ListQueue(j.questions), step.Queue}
	step.Decide = func(q model.Question, answer, note string) ([]model.Decision, error) {
		if q.Kind != KindJudging {
			return decidePair(q, answer, note)
		}
		return j.decide(q, answer, note)
	}
	return step
}

// decide records the judges' word as ordinary decisions, each of which can be changed later.
func (j *Judges) decide(q model.Question, answer, note string) ([]model.Decision, error) {
	takenBefore := q.Answer == TakeAll && answer != TakeAll || q.Answer == TakeGroups && answer == Ignore
	if takenBefore {
		return nil, &model.Problem{Cause: "the judges' decisions are now your own", Remedy: "Undo the answer, or change them one by one"}
	}
	contest := j.Contest(q)
	decisions := []model.Decision{q.Decide(answer, note)}
	reason := "as judged in " + contest.Name
	if answer != Ignore && contest.Grouped {
		decisions = append(decisions, j.groupAsJudged(contest, reason)...)
	}
	if answer == TakeAll {
		decisions = append(decisions, j.ruleAsJudged(contest, reason)...)
	}
	return decisions, nil
}

func (j *Judges) ruleAsJudged(contest Contest, reason string) []model.Decision {
	unawarded := "not in the final report of " + contest.Name
	var decisions []model.Decision
	for _, issue := range contest.Issues {
		if issue.Rerated() {
			decisions = append(decisions, campaigns.RuleSeverity(issue.Awarded(), issue.Severity, reason))
		}
		for _, f := range issue.Findings {
			earlier, _ := j.duplicates.answers.Latest(campaigns.KindValidity, f.Subject())
			switch {
			case f.Judged.Unawarded:
				decisions = append(decisions, campaigns.RuleValidity(f, campaigns.Invalid, unawarded))
			// An appeal has succeeded since the judges' word was last taken.
			case earlier.Note == unawarded:
				decisions = append(decisions, campaigns.RuleValidity(f, campaigns.Valid, reason))
			}
		}
	}
	return decisions
}

// groupAsJudged merges each group. Of the many pairs across groups it parts only those that would otherwise be merged or asked
// about. Parting some brings others up, so it tries its decisions out until none is left.
func (j *Judges) groupAsJudged(contest Contest, reason string) []model.Decision {
	engine, answers := j.duplicates.Engine, j.duplicates.answers
	defer engine.Apply(answers)
	g := regrouping{engine: engine, reason: reason, issueOf: map[*campaigns.Finding]int{}, decided: map[string]bool{}}
	for i, issue := range contest.Issues {
		for _, f := range issue.Findings {
			g.issueOf[f] = i
		}
		for _, f := range issue.Findings[1:] {
			g.settle(issue.Findings[0], f)
		}
	}
	for _, earlier := range slices.Concat(answers.All(), slices.Concat(answers.Conflicts()...)) {
		if earlier.Kind == dedup.KindPair {
			g.settleQuestion(model.Question{Kind: earlier.Kind, Subjects: earlier.Subjects, Answer: earlier.Answer})
		}
	}
	for {
		before := len(g.decisions)
		engine.Apply(model.Fold(slices.Concat(answers.History(), g.decisions)...))
		g.settleWhatIsLeft()
		if len(g.decisions) == before {
			return g.decisions
		}
	}
}

// regrouping gathers the decisions on pairs that make the engine's groups the judges'.
type regrouping struct {
	engine    *dedup.Engine
	reason    string
	issueOf   map[*campaigns.Finding]int
	decided   map[string]bool
	decisions []model.Decision
}

// settle passes over a pair that the judges have not both seen.
func (g *regrouping) settle(a, b *campaigns.Finding) {
	issueA, judgedA := g.issueOf[a]
	issueB, judgedB := g.issueOf[b]
	q := g.engine.Question(a, b)
	if !judgedA || !judgedB || g.decided[q.Key()] {
		return
	}
	answer := campaigns.Distinct
	if issueA == issueB {
		answer = campaigns.Merge
	}
	g.decided[q.Key()] = true
	g.decisions = append(g.decisions, q.Decide(answer, g.reason))
}

// settleQuestion keeps an answer that two findings are related, where the judges too hold them apart.
func (g *regrouping) settleQuestion(q model.Question) {
	a, b, ok := g.engine.Subjects(q)
	staysRelated := q.Answer == campaigns.Related && g.issueOf[a] != g.issueOf[b]
	if ok && !staysRelated {
		g.settle(a, b)
	}
}

func (g *regrouping) settleWhatIsLeft() {
	for _, q := range g.engine.List() {
		if q.Open() {
			g.settleQuestion(q)
		}
	}
	for _, group := range g.engine.Groups() {
		// firsts has one finding for each of the judges' issues in the group.
		var firsts []*campaigns.Finding
		for _, f := range group {
			issue, judged := g.issueOf[f]
			sameIssue := func(first *campaigns.Finding) bool { return g.issueOf[first] == issue }
			if !judged || slices.ContainsFunc(firsts, sameIssue) {
				continue
			}
			for _, first := range firsts {
				g.settle(first, f)
			}
			firsts = append(firsts, f)
		}
	}
}

// joinedQueue is one queue after another.
type joinedQueue struct{ first, second model.Queue }

func (q joinedQueue) Next(passOver func(string) bool) (model.Question, bool) {
	if next, ok := q.first.Next(passOver); ok {
		return next, true
	}
	return q.second.Next(passOver)
}

func (q joinedQueue) List() []model.Question { return slices.Concat(q.first.List(), q.second.List()) }

func (q joinedQueue) Tally() model.Tally {
	first, tally := q.first.Tally(), q.second.Tally()
	tally.Answered += first.Answered
	tally.Required += first.Required
	return tally
}
