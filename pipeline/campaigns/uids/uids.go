// Package uids keeps an issue's UID once it is pinned, so that it can stand in a ticket.
//
// The log says which findings each UID stood for. A UID goes to the issue that now holds most of them, and an
// issue that inherits several keeps the lowest. Any other issue takes a number that has never been given.
package uids

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

// Kind is that of a decision that pins UIDs. Its fields give each UID's findings, a line each, as id or id#hash.
// Its answer is Pinned where a person asked, and model.Recorded once the numbers are in written reports.
const (
	Kind   = "uids"
	Pinned = "pinned"
)

const hashMark = "#"

// Ledger is the UIDs that have been given.
type Ledger struct {
	// entries are oldest first.
	entries []entry
}

type entry struct {
	number   int
	findings []model.Subject
	recorded bool
}

// Read collects the pins of a log.
func Read(answers model.Answers) Ledger {
	var l Ledger
	for _, d := range answers.All() {
		if d.Kind != Kind {
			continue
		}
		for _, uid := range slices.Sorted(maps.Keys(d.Fields)) {
			l.add(uid, strings.Split(d.Fields[uid], "\n"), d.Answer == model.Recorded)
		}
	}
	return l
}

// Written pins the UIDs of reports that were written before anything pinned them.
func Written(document campaigns.Document) Ledger {
	var l Ledger
	for _, issue := range document.Issues {
		others := slices.DeleteFunc(slices.Clone(issue.Findings), func(key string) bool { return key == issue.Primary })
		l.add(issue.UID, append([]string{issue.Primary}, others...), false)
	}
	return l
}

func (l *Ledger) add(uid string, lines []string, recorded bool) {
	e := entry{number: number(uid), recorded: recorded}
	for _, line := range lines {
		subject := model.Subject{ID: line}
		at := strings.LastIndex(line, hashMark)
		// An id may hold the mark too.
		endsWithHash := at >= 0 && len(line[at+1:]) == len(model.Hash())
		if endsWithHash {
			subject = model.Subject{ID: line[:at], Hash: line[at+1:]}
		}
		e.findings = append(e.findings, subject)
	}
	if e.number > 0 {
		l.entries = append(l.entries, e)
	}
}

func number(uid string) int {
	n, _ := strconv.Atoi(strings.TrimPrefix(uid, "U")) // Anything else is 0, and no UID.
	return n
}

// Empty reports whether nothing is pinned.
func (l Ledger) Empty() bool { return len(l.entries) == 0 }

// Renumber gives the issues of a result their pinned UIDs, and puts them in that order.
func (l Ledger) Renumber(r *campaigns.Result) {
	if l.Empty() {
		return
	}
	present := indexOf(r)
	placed, inherited := map[int]bool{}, map[*campaigns.Issue]int{}
	last := 0
	for _, e := range l.entries {
		last = max(last, e.number)
		findings := present.lookUp(e.findings)
		// A later entry of a UID stands in only when all findings of the earlier ones are gone.
		if findings == nil || placed[e.number] {
			continue
		}
		placed[e.number] = true
		heir := campaigns.Heir(findings, present.issueOf)
		inherited[heir] = min(cmp.Or(inherited[heir], e.number), e.number)
	}
	for _, issue := range r.Issues {
		if inherited[issue] == 0 {
			last++
			inherited[issue] = last
		}
		issue.UID = campaigns.UID(inherited[issue])
	}
	slices.SortFunc(r.Issues, func(a, b *campaigns.Issue) int { return cmp.Compare(inherited[a], inherited[b]) })
}

// index finds the findings of a result, those that are ruled out too.
type index struct {
	byKey, byHash map[string]*campaigns.Finding
	// issueOf lacks the findings of a group that is wholly ruled out.
	issueOf map[*campaigns.Finding]*campaigns.Issue
}

func indexOf(r *campaigns.Result) index {
	x := index{
		byKey:   map[string]*campaigns.Finding{},
		byHash:  map[string]*campaigns.Finding{},
		issueOf: map[*campaigns.Finding]*campaigns.Issue{},
	}
	for _, c := range r.Campaigns {
		for _, f := range c.Findings {
			x.byKey[f.Key()], x.byHash[f.Hash] = f, f
		}
	}
	for _, issue := range r.Issues {
		for _, f := range issue.All() {
			x.issueOf[f] = issue
		}
	}
	return x
}

// lookUp goes by the text where the id no longer leads to it: a campaign can be renamed, and a report renumbered.
func (x index) lookUp(subjects []model.Subject) []*campaigns.Finding {
	var findings []*campaigns.Finding
	for _, subject := range subjects {
		f := x.byKey[subject.ID]
		if subject.Hash != "" && (f == nil || f.Hash != subject.Hash) {
			f = cmp.Or(x.byHash[subject.Hash], f)
		}
		if f != nil {
			findings = append(findings, f)
		}
	}
	return findings
}

// Pin returns the decision that pins the issues as they are numbered, or none if the log has them all.
func (l Ledger) Pin(issues []*campaigns.Issue) []model.Decision {
	return decision(Pinned, l.lacking(issues))
}

// Record is Pin for reports that have been written. No undo takes it back, as the numbers are out in the world.
func (l Ledger) Record(issues []*campaigns.Issue) []model.Decision {
	recorded, fields := map[int]bool{}, map[string]string{}
	for _, e := range l.entries {
		recorded[e.number] = recorded[e.number] || e.recorded
	}
	for _, e := range slices.Backward(l.entries) {
		if !recorded[e.number] {
			fields[campaigns.UID(e.number)] = spell(e.findings)
		}
	}
	return append(decision(model.Recorded, fields), decision(model.Recorded, l.lacking(issues))...)
}

// lacking returns the issues with a finding that no entry of their UID names.
func (l Ledger) lacking(issues []*campaigns.Issue) map[string]string {
	type place struct {
		number int
		key    string
	}
	known := map[place]bool{}
	for _, e := range l.entries {
		for _, subject := range e.findings {
			known[place{e.number, subject.ID}] = true
		}
	}
	fields := map[string]string{}
	for _, issue := range issues {
		unknown := func(f *campaigns.Finding) bool { return !known[place{number(issue.UID), f.Key()}] }
		if slices.ContainsFunc(issue.Findings, unknown) {
			fields[issue.UID] = spell(campaigns.Subjects(issue.Findings))
		}
	}
	return fields
}

func spell(subjects []model.Subject) string {
	lines := make([]string, len(subjects))
	for i, subject := range subjects {
		lines[i] = strings.TrimSuffix(subject.ID+hashMark+subject.Hash, hashMark)
	}
	return strings.Join(lines, "\n")
}

func decision(answer string, fields map[string]string) []model.Decision {
	if len(fields) == 0 {
		return nil
	}
	// Each pin has a subject of its own, so that none replaces another.
	subject := model.Subject{ID: model.Hash(answer, fmt.Sprint(fields))}
	return []model.Decision{{Kind: Kind, Subjects: []model.Subject{subject}, Asked: "Pin the UIDs", Answer: answer, Fields: fields}}
}
