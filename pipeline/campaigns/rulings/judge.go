package rulings

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
)

// Judgement is the groups under the rulings.
type Judgement struct {
	// Groups are in the order in which they were given.
	Groups []campaigns.Judged
	// Questions are the rulings that have to be made again. All are required.
	Questions []model.Question

	// fixes has the rulings that call an issue fixed, by the index of its group.
	fixes map[int][]*ruling
}

// Judge applies the rulings to the groups.
func (b *Book) Judge(groups [][]*campaigns.Finding) *Judgement {
	j := &Judgement{Groups: make([]campaigns.Judged, len(groups)), fixes: map[int][]*ruling{}}
	ruled := func(f *campaigns.Finding) bool { return b.naming[f] != nil }
	homes := b.homes(groups)
	for i, group := range groups {
		if b.Empty() || !slices.ContainsFunc(group, ruled) {
			j.Groups[i].Findings = group
			continue
		}
		h := hearing{Judged: &j.Groups[i], book: b, group: group}
		h.ruleValidity()
		if len(h.Findings) > 0 {
			onIssue := h.issueRulings(homes, i)
			h.ruleSeverity(onIssue)
			j.fixes[i] = h.ruleStatus(onIssue)
			h.rulePrimary()
			h.ruleScores()
		}
		j.Questions = append(j.Questions, h.questions...)
	}
	return j
}

// hearing works out the rulings on one group.
type hearing struct {
	*campaigns.Judged
	book      *Book
	group     []*campaigns.Finding
	questions []model.Question
}

func (h *hearing) issueRulings(homes map[*ruling]int, home int) []*ruling {
	var found []*ruling
	for _, f := range h.group {
		for _, r := range h.book.naming[f] {
			if homes[r] == home && !slices.Contains(found, r) {
				found = append(found, r)
			}
		}
	}
	slices.SortFunc(found, func(a, b *ruling) int { return cmp.Compare(a.order, b.order) })
	return found
}

// settle returns the rulings of a kind that stand on some findings, oldest first. They have one answer, which it
// returns too. If they do not, or one cannot be used, it asks again and returns none.
func (h *hearing) settle(kind string, candidates []*ruling, on []*campaigns.Finding) (answer string, standing []*ruling) {
	for _, r := range candidates {
		overruled := slices.ContainsFunc(candidates, func(later *ruling) bool { return later.Kind == kind && later.overrules(r, on) })
		if r.Kind == kind && !overruled {
			standing = append(standing, r)
		}
	}
	if standing == nil {
		return "", nil
	}
	if reason := objection(standing, on); reason != "" {
		h.ask(kind, on, reason)
		return "", nil
	}
	answer, _ = standing[0].answer()
	return answer, standing
}

func objection(standing []*ruling, on []*campaigns.Finding) string {
	var answers []string
	for _, r := range standing {
		answer, understood := r.answer()
		if !understood {
			return fmt.Sprintf("the recorded answer %q is not one that a ruling on %s takes", r.Answer, r.Kind)
		}
		for _, f := range r.changed {
			if slices.Contains(on, f) {
				return fmt.Sprintf("%s changed since the answer %q", f.Key(), r.Answer)
			}
		}
		answers = append(answers, answer)
	}
	if len(slices.Compact(answers)) == 1 {
		return ""
	}
	return "its rulings conflict: " + wording.Join(wording.Each(standing, func(r *ruling) string { return r.describe(on) }))
}

func (r *ruling) describe(group []*campaigns.Finding) string {
	said := fmt.Sprintf("%q on %s", r.Answer, r.firstIn(group).Key())
	if r.By != "" {
		said += " by " + r.By
	}
	if r.Note != "" {
		said += " (" + r.Note + ")"
	}
	return said
}

func (h *hearing) ask(kind string, on []*campaigns.Finding, reason string) {
	h.questions = append(h.questions, question(kind, on, reason))
}

// follow lists the rulings for the reports.
func (h *hearing) follow(standing []*ruling, on []*campaigns.Finding, was string) {
	for _, r := range standing {
		f := r.firstIn(on)
		answer, _ := r.answer()
		h.Rulings = append(h.Rulings, campaigns.Ruling{
			Kind: r.Kind, Campaign: f.Campaign, ID: f.ID, Answer: answer, Was: was,
			Commit: r.commit(), Regressed: r.reopens(), Reason: r.Note, By: r.By,
		})
	}
}

func (h *hearing) ruleValidity() {
	// issueOut is a ruling that put a whole issue out, and newcomers are the findings that have joined the issue since.
	var issueOut *ruling
	var newcomers []string
	for _, f := range h.group {
		one := []*campaigns.Finding{f}
		answer, standing := h.settle(campaigns.KindValidity, h.book.naming[f], one)
		h.follow(standing, one, "")
		validity := cmp.Or(campaigns.Validity(answer), campaigns.Valid)
		if validity == campaigns.Valid {
			h.Findings = append(h.Findings, f)
			if standing == nil || standing[0].onWholeIssue() {
				newcomers = append(newcomers, f.Key())
			}
			continue
		}
		last := standing[len(standing)-1]
		h.Excluded = append(h.Excluded, campaigns.Exclusion{Finding: f, Validity: validity, Reason: last.Note, By: last.By})
		if last.onWholeIssue() {
			issueOut = last
		}
	}
	// Following the ruling could hide a real bug, and ignoring it would pay for a rejected one as a solo find.
	if issueOut != nil && newcomers != nil && h.questions == nil {
		const mostNames = 3
		reason := fmt.Sprintf("%s joined an issue that was ruled %s", wording.Some(newcomers, mostNames), issueOut.describe(h.group))
		h.ask(campaigns.KindValidity, h.group, reason)
	}
}

// reopens reports whether a ruling calls an issue open that was fixed and then found again.
func (r *ruling) reopens() bool {
	answer, _ := r.answer()
	return campaigns.Status(answer) == campaigns.Open && r.Fields[campaigns.FieldRegression] != ""
}

func (r *ruling) onWholeIssue() bool { return r.Fields[campaigns.FieldScope] == campaigns.WholeIssue }

func (h *hearing) ruleSeverity(onIssue []*ruling) {
	answer, standing := h.settle(campaigns.KindSeverity, onIssue, h.group)
	h.follow(standing, h.group, strings.ToLower(string(campaigns.Highest(h.Findings))))
	h.Severity, _ = model.ParseSeverity(answer)
}

// ruleStatus returns the rulings that call the issue fixed.
func (h *hearing) ruleStatus(onIssue []*ruling) []*ruling {
	answer, standing := h.settle(campaigns.KindStatus, onIssue, h.group)
	h.follow(standing, h.group, "")
	h.Status = campaigns.Status(answer)
	for _, r := range standing {
		h.FixCommit = cmp.Or(r.commit(), h.FixCommit)
		h.Regressed = r.reopens()
	}
	if h.Status != campaigns.Fixed {
		return nil
	}
	return standing
}

// rulePrimary takes the latest choice. It moves no money, so a conflict is not worth a question.
func (h *hearing) rulePrimary() {
	var latest *ruling
	for _, f := range h.Findings {
		for _, r := range h.book.naming[f] {
			if r.Kind == campaigns.KindPrimary && (latest == nil || r.order > latest.order) {
				latest, h.Primary = r, f
			}
		}
	}
	if latest != nil {
		h.follow([]*ruling{latest}, []*campaigns.Finding{h.Primary}, "")
	}
}

func (h *hearing) ruleScores() {
	h.Scores = map[*campaigns.Finding]float64{}
	for _, f := range h.Findings {
		one := []*campaigns.Finding{f}
		answer, standing := h.settle(campaigns.KindQuality, h.book.naming[f], one)
		if standing == nil {
			continue
		}
		was := ""
		if f.Scored {
			was = strconv.FormatFloat(f.Score, 'f', -1, 64)
		}
		h.follow(standing, one, was)
		h.Scores[f], _ = campaigns.ParseScore(answer)
	}
}
