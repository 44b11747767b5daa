// Package rulings applies a judge's decisions to the groups of duplicates.
//
// An issue has no lasting name, so a ruling names findings, and belongs to the group that holds most of them.
// Say a/1 and b/1 are ruled Medium, and c/1 Low. If b/1 is split off, the ruling stays with a/1, which it names
// first. If c/1 is merged with a/1, their issue has two rulings that differ: neither counts, and it is asked about.
package rulings

import (
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

// Kinds lists the kinds of decision that are rulings on issues and findings.
func Kinds() []string {
	return []string{campaigns.KindSeverity, campaigns.KindValidity, campaigns.KindStatus, campaigns.KindPrimary, campaigns.KindQuality}
}

// Book holds the rulings of a log. It never changes once made.
type Book struct {
	// Strays are the rulings that name no finding that counts.
	Strays []model.Decision

	findings map[string]*campaigns.Finding
	// naming has the rulings that name each finding, oldest first.
	naming map[*campaigns.Finding][]*ruling
	count  int
}

// ruling is a decision with its subjects looked up.
type ruling struct {
	model.Decision
	order    int
	findings []*campaigns.Finding
	// changed are those whose text is not what was ruled on.
	changed []*campaigns.Finding
	// rival is set for answers that were given without sight of each other, as on two git branches.
	rival bool
	// listed names the campaigns that were confirmed when it was made. It is nil where that is not known.
	listed []model.Subject
}

// Read collects the rulings on the findings. listKind is the kind of decision that confirms the list of campaigns.
func Read(answers model.Answers, findings []*campaigns.Finding, listKind string) *Book {
	b := &Book{naming: map[*campaigns.Finding][]*ruling{}}
	kinds := Kinds()
	for _, d := range slices.Concat(answers.Conflicts()...) {
		if slices.Contains(kinds, d.Kind) {
			b.index(findings)
			b.add(ruling{Decision: d, rival: true})
		}
	}
	var listed []model.Subject
	for _, d := range answers.All() {
		switch {
		case d.Kind == listKind:
			listed = d.Subjects
		case slices.Contains(kinds, d.Kind):
			b.index(findings)
			b.add(ruling{Decision: d, listed: listed})
		}
	}
	return b
}

// With returns the book as it would be after some more decisions.
func (b *Book) With(findings []*campaigns.Finding, decisions []model.Decision) *Book {
	next := &Book{findings: b.findings, naming: map[*campaigns.Finding][]*ruling{}, count: b.count}
	next.index(findings)
	for f, rulings := range b.naming {
		next.naming[f] = slices.Clone(rulings)
	}
	for _, d := range decisions {
		next.add(ruling{Decision: d})
	}
	return next
}

// Empty reports whether no ruling names a finding that counts.
func (b *Book) Empty() bool { return len(b.naming) == 0 }

// index waits for the first ruling, since a book is read after every answer.
func (b *Book) index(findings []*campaigns.Finding) {
	if b.findings != nil {
		return
	}
	b.findings = make(map[string]*campaigns.Finding, len(findings))
	for _, f := range findings {
		b.findings[f.Key()] = f
	}
}

func (b *Book) add(r ruling) {
	r.order = b.count
	b.count++
	for _, subject := range r.Subjects {
		f := b.findings[subject.ID]
		if f == nil {
			continue
		}
		r.findings = append(r.findings, f)
		if subject.Hash != "" && subject.Hash != f.Hash {
			r.changed = append(r.changed, f)
		}
		b.naming[f] = append(b.naming[f], &r)
	}
	if r.findings == nil {
		b.Strays = append(b.Strays, r.Decision)
	}
}

// typed reports whether a person or a script wrote the line. Ours have hashes, and name all findings of their issue.
func (r *ruling) typed() bool { return r.Subjects[0].Hash == "" }

// firstIn returns the first finding of a group that the ruling names.
func (r *ruling) firstIn(group []*campaigns.Finding) *campaigns.Finding {
	return r.findings[slices.IndexFunc(r.findings, func(f *campaigns.Finding) bool { return slices.Contains(group, f) })]
}

// overrules reports whether the ruling was made on the same issue as an earlier one, and so takes its place.
func (r *ruling) overrules(earlier *ruling, group []*campaigns.Finding) bool {
	if r.rival || r.order <= earlier.order {
		return false
	}
	if r.typed() {
		return slices.Contains(earlier.findings, r.firstIn(group))
	}
	return slices.Contains(r.findings, earlier.firstIn(group))
}

// homes gives each ruling on an issue the index of its group.
func (b *Book) homes(groups [][]*campaigns.Finding) map[*ruling]int {
	groupOf := make(map[*campaigns.Finding]int, len(b.naming))
	for i, group := range groups {
		for _, f := range group {
			if b.naming[f] != nil {
				groupOf[f] = i
			}
		}
	}
	homes := map[*ruling]int{}
	for _, rulings := range b.naming {
		for _, r := range rulings {
			if _, placed := homes[r]; !placed {
				homes[r] = campaigns.Heir(r.findings, groupOf)
			}
		}
	}
	return homes
}
