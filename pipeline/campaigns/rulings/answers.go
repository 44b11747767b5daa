package rulings

import (
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
)

// Choices lists the answers of a kind of ruling. A quality may also lie between them.
func Choices(kind string) []string {
	switch kind {
	case campaigns.KindSeverity:
		return wording.Each(model.Severities(), func(s model.Severity) string { return strings.ToLower(string(s)) })
	case campaigns.KindValidity:
		return wording.Each(campaigns.Validities(), func(v campaigns.Validity) string { return string(v) })
	case campaigns.KindStatus:
		return wording.Each(campaigns.Statuses(), func(s campaigns.Status) string { return string(s) })
	case campaigns.KindQuality:
		return []string{"0", "1", "2", "3", "4", "5"}
	}
	return []string{campaigns.KindPrimary}
}

// answer spells the ruling's answer as Choices does, however it was typed.
func (r *ruling) answer() (answer string, understood bool) {
	switch r.Kind {
	case campaigns.KindPrimary:
		return campaigns.KindPrimary, true
	case campaigns.KindSeverity:
		severity, ok := model.ParseSeverity(r.Answer)
		return strings.ToLower(string(severity)), ok
	case campaigns.KindQuality:
		score, ok := campaigns.ParseScore(r.Answer)
		return strconv.FormatFloat(score, 'f', -1, 64), ok
	}
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(r.Answer, "_", " ")))
	answer = strings.Join(words, "-")
	return answer, slices.Contains(Choices(r.Kind), answer)
}

func (r *ruling) commit() string {
	if answer, _ := r.answer(); answer != string(campaigns.Fixed) {
		return ""
	}
	return strings.TrimSpace(r.Fields[campaigns.FieldCommit])
}

var topics = map[string]string{
	campaigns.KindSeverity: "Severity",
	campaigns.KindValidity: "Validity",
	campaigns.KindStatus:   "Status",
	campaigns.KindQuality:  "Quality",
}

func question(kind string, on []*campaigns.Finding, reason string) model.Question {
	return model.Question{
		Kind:     kind,
		Subjects: campaigns.Subjects(on),
		Title:    topics[kind] + " of " + on[0].Key() + ": " + on[0].Title,
		Choices:  Choices(kind),
		Required: true,
		Reason:   reason,
	}
}

// Subjects returns the findings that a question of a judgement is about.
func (b *Book) Subjects(q model.Question) []*campaigns.Finding {
	var findings []*campaigns.Finding
	for _, subject := range q.Subjects {
		if f := b.findings[subject.ID]; f != nil {
			findings = append(findings, f)
		}
	}
	return findings
}

// LastFix returns the commit that the latest ruling on these findings gave for a fix, if any did.
func (b *Book) LastFix(findings []*campaigns.Finding) string {
	commit, latest := "", -1
	for _, f := range findings {
		for _, r := range b.naming[f] {
			if r.order > latest && r.commit() != "" {
				commit, latest = r.commit(), r.order
			}
		}
	}
	return commit
}
