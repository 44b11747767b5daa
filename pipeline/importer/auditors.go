package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
)

// unknownAuditor has the findings that name none, in a report whose others do.
const unknownAuditor = "unattributed"

// settleAuditors gives each auditor one spelling. A report by only one is theirs as a whole.
func settleAuditors(report *importer.Report) {
	spellings := map[string]string{}
	unnamed := 0
	for i := range report.Findings {
		f := &report.Findings[i]
		name := fmt.Sprintf("%.100s", wording.OneLine(f.Auditor))
		if name == "" {
			unnamed++
			continue
		}
		key := strings.ToLower(name)
		spellings[key] = cmp.Or(spellings[key], name)
		f.Auditor = spellings[key]
	}
	for i := range report.Findings {
		f := &report.Findings[i]
		if len(spellings) > 1 {
			f.Auditor = cmp.Or(strings.TrimSpace(f.Auditor), spellings[unknownAuditor], unknownAuditor)
		} else {
			report.Author = cmp.Or(report.Author, strings.TrimSpace(f.Auditor))
			f.Auditor = ""
		}
	}
	if len(spellings) > 1 && unnamed > 0 {
		findings := wording.Count(unnamed, "finding names", "findings name")
		report.Notes = append(report.Notes, fmt.Sprintf("%s no auditor, so there is a campaign %q.", findings, unknownAuditor))
	}
}

// byAuditor groups findings, in the order of each auditor's first.
func byAuditor(findings []importer.Finding) [][]*importer.Finding {
	var groups [][]*importer.Finding
	place := map[string]int{}
	for i := range findings {
		f := &findings[i]
		if _, seen := place[f.Auditor]; !seen {
			place[f.Auditor] = len(groups)
			groups = append(groups, nil)
		}
		groups[place[f.Auditor]] = append(groups[place[f.Auditor]], f)
	}
	return groups
}

// settleDuplicates tells two meanings of "duplicate" apart. Among several auditors it says that another found the bug too,
// which makes the finding no less theirs. Only a repeat of one's own finding is not paid.
func settleDuplicates(findings []importer.Finding) {
	byID := map[string][]*importer.Finding{}
	for i := range findings {
		if id := idKey(findings[i].ID); id != "" {
			byID[id] = append(byID[id], &findings[i])
		}
	}
	// An original is looked up before any verdict changes.
	originals := map[*importer.Finding]*importer.Finding{}
	for i := range findings {
		if f := &findings[i]; f.Auditor != "" && f.Verdict.Status == importer.Duplicate {
			originals[f] = original(f, byID)
		}
	}
	for f, first := range originals {
		switch {
		case first == nil:
			f.Verdict = importer.Verdict{}
		case first.Verdict.Status == importer.Disputed:
			f.Verdict = importer.Verdict{Status: importer.Disputed, Said: f.Verdict.Said + ", which is " + first.Verdict.Said}
		case first.Auditor != f.Auditor:
			first.Judged.Group = cmp.Or(first.Judged.Group, first.ID)
			f.Judged.Group = first.Judged.Group
			f.Verdict = importer.Verdict{}
		}
	}
}

// idKey is the same for "#12" and "012".
func idKey(id string) string { return strings.TrimLeft(lettersAndDigits(id), "0") }

// longestChain bounds "a duplicate of a duplicate", which may also be a circle.
const longestChain = 20

// original returns the finding that a duplicate leads to, or nil where the report does not tell which.
func original(f *importer.Finding, byID map[string][]*importer.Finding) *importer.Finding {
	for range longestChain {
		named := byID[idKey(f.Verdict.Of)]
		if len(named) != 1 {
			return nil
		}
		f = named[0]
		if f.Verdict.Status != importer.Duplicate || f.Verdict.Of == "" {
			return f
		}
	}
	return nil
}

// Split reports whether the report is by several auditors.
func (r *Review) Split() bool { return len(r.Entries) > 0 && r.Entries[0].Auditor != "" }

// split returns a campaign for each auditor, or the one campaign of a report that has no auditors.
func (r *Review) split(answers model.Answers, folders *folders) []*importer.Campaign {
	if !r.Split() {
		return []*importer.Campaign{&r.Campaign}
	}
	byName := map[string]*importer.Campaign{}
	var all []*importer.Campaign
	for _, e := range r.Entries {
		c := byName[e.Auditor]
		if c == nil {
			c = &importer.Campaign{Report: r.Report, Auditor: e.Auditor, PartOf: r.Name, Commit: r.Commit, CommitGiven: r.CommitGiven}
			byName[e.Auditor] = c
			all = append(all, c)
		}
		c.Entries = append(c.Entries, e)
	}
	slices.SortFunc(all, func(a, b *importer.Campaign) int {
		return cmp.Compare(strings.ToLower(a.Auditor), strings.ToLower(b.Auditor))
	})
	for _, c := range all {
		c.Name = folders.forAuditor(r.Name, c.Auditor)
		c.Counts = count(c.Entries, importer.Totals{})
		c.Decisions = copyDecisions(c, answers)
		// A copy that an earlier run wrote must not outlive its decisions.
		if c.Decisions == nil && folders.hasLog(c.Name) {
			c.Decisions = []model.Decision{}
		}
	}
	return slices.DeleteFunc(all, func(c *importer.Campaign) bool { return !slices.ContainsFunc(c.Entries, importer.Entry.Written) })
}

// copyDecisions returns the decisions that stand on one auditor's findings, as that campaign's own log would have them.
func copyDecisions(c *importer.Campaign, answers model.Answers) []model.Decision {
	var copies []model.Decision
	for _, e := range c.Entries {
		if d, ok := answers.Lookup(Kind, e.Subject()); ok {
			d.Subjects, d.Replaces = []model.Subject{{ID: e.ID, Hash: e.Hash}}, nil
			copies = append(copies, d)
		}
	}
	return copies
}
