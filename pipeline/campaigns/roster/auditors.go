package roster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/store"
)

// Credit returns the decision that gives a campaign to an auditor. Campaigns of one auditor are paid as one.
func (r *Roster) Credit(e *Entry, auditor, reason string) (model.Decision, error) {
	auditor = wording.OneLine(auditor)
	switch auditor {
	case "":
		return model.Decision{}, errors.New("type the auditor's name, or press esc")
	case model.Skip, model.Noted, model.Recorded:
		return model.Decision{}, fmt.Errorf("%q has a meaning of its own in the decision log; start it with a capital", auditor)
	}
	return e.decide(campaigns.KindAuditor, "Auditor of ", auditor, reason), nil
}

// Pay returns the decision that lets a campaign take part in the pot, or keeps it out.
func (r *Roster) Pay(e *Entry, paid bool, reason string) model.Decision {
	answer := campaigns.Unpaid
	if paid {
		answer = campaigns.Paid
	}
	return e.decide(campaigns.KindPay, "Pay ", answer, reason)
}

func (e *Entry) decide(kind, asked, answer, reason string) model.Decision {
	d := model.Decision{Kind: kind, Subjects: []model.Subject{{ID: e.id}}, Asked: asked + e.id, Answer: answer, Note: reason}
	if e.home != "" {
		d.Fields = map[string]string{fieldLocation: e.home}
	}
	return d
}

// Rulings returns the decisions on who is credited and paid, and those made at import, of the campaigns that count.
func (r *Roster) Rulings() []campaigns.Ruling { return r.rulings }

// Strays returns the decisions on auditors and pay that name no campaign on the list.
func (r *Roster) Strays() []model.Decision {
	return slices.DeleteFunc(slices.Clone(r.edits), func(d model.Decision) bool {
		onAuditor := d.Kind == campaigns.KindAuditor || d.Kind == campaigns.KindPay
		return !onAuditor || slices.ContainsFunc(r.Entries, func(e *Entry) bool { return e.namedBy(d) })
	})
}

// credit says for each campaign who its auditor is, and whether it is paid. The findings stay the very same.
func (r *Roster) credit(entries []*Entry) {
	r.rulings, r.misread = nil, nil
	for _, e := range entries {
		credited := *e.Campaign
		e.Campaign = &credited
		e.Unpaid = e.Scan
		if e.Included {
			r.applyAuditor(e)
			r.applyPay(e)
			r.addImportRulings(e)
		}
	}
	spellAlike(entries)
}

// spellAlike makes one auditor of names that differ only in letter case, who would otherwise be paid twice.
func spellAlike(entries []*Entry) {
	spelled := map[string]string{}
	for _, e := range entries {
		if e.Included && e.Auditor == "" {
			spelled[strings.ToLower(e.Name)] = e.Name
		}
	}
	for _, e := range entries {
		if folded := strings.ToLower(e.Auditor); e.Included && folded != "" {
			spelled[folded] = cmp.Or(spelled[folded], e.Auditor)
			e.Auditor = spelled[folded]
		}
	}
}

func (r *Roster) applyAuditor(e *Entry) {
	d, decided := r.latest(campaigns.KindAuditor, e)
	if !decided {
		return
	}
	ruling := campaigns.Ruling{Kind: d.Kind, Campaign: e.Name, Was: e.AuditorName(), Reason: d.Note, By: d.By}
	e.Auditor = wording.OneLine(d.Answer)
	ruling.Answer = e.AuditorName()
	r.rulings = append(r.rulings, ruling)
}

func (r *Roster) applyPay(e *Entry) {
	d, decided := r.latest(campaigns.KindPay, e)
	if !decided {
		return
	}
	answer := strings.ToLower(wording.OneLine(d.Answer))
	if answer != campaigns.Paid && answer != campaigns.Unpaid {
		cause := fmt.Sprintf("answers %q on the pay of %s", d.Answer, e.Name)
		r.misread = append(r.misread, &model.Problem{File: store.LogName, Cause: cause, Remedy: "Use paid or unpaid"})
		return
	}
	e.Unpaid = answer == campaigns.Unpaid
	r.rulings = append(r.rulings, campaigns.Ruling{Kind: d.Kind, Campaign: e.Name, Answer: answer, Reason: d.Note, By: d.By})
}

func (r *Roster) addImportRulings(e *Entry) {
	for _, ruling := range e.Rulings {
		ruling.Campaign = e.Name
		r.rulings = append(r.rulings, ruling)
	}
}
