package contest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
	"auditdesk/pipeline/importer/severity"
)

// finalIssue is an issue of Sherlock's final report.
type finalIssue struct {
	id       string
	severity model.Severity
	// source is the number of its best submission or, in the first contests, its folder.
	source string
	// finders are as sameHandle spells them.
	finders []string
}

func (i finalIssue) judgement() importer.Judgement {
	return importer.Judgement{Group: i.id, Severity: i.severity}
}

var (
	// "# Issue H-1: title", then "Source: https://github.com/…/issues/48"
	finalHeading = regexp.MustCompile(`(?m)^# Issue ([A-Z]+-\d+):.*\s+Source: \S*/([\w-]+)/?\s`)
	// "## Found by", then "alice, ctf\_sec". A line on the fix may come first.
	foundBy = regexp.MustCompile(`^\s*(?:[^#\s].*\s+)?## Found by\s+(.*)`)
)

func sameHandle(handle string) string {
	return strings.ToLower(strings.TrimSpace(strings.ReplaceAll(handle, `\`, "")))
}

func finalIssues(report string) []finalIssue {
	var issues []finalIssue
	for _, at := range finalHeading.FindAllStringSubmatchIndex(report, -1) {
		issue := finalIssue{id: report[at[2]:at[3]], source: report[at[4]:at[5]]}
		issue.severity, _ = severity.OfID(issue.id)
		if m := foundBy.FindStringSubmatch(report[at[1]:]); m != nil {
			issue.finders = wording.Each(strings.Split(m[1], ","), sameHandle)
		}
		issues = append(issues, issue)
	}
	return issues
}

// finalJudging is the final report, laid over the folders.
type finalJudging struct {
	bySource map[string]finalIssue
	byFolder map[string][]finalIssue
	// auditors has those of each folder.
	auditors map[string]map[string]bool
	// byHandle is set where the report knows the auditors by the names on their submissions. Later contests use aliases there.
	byHandle bool
}

func newFinalJudging(findings []importer.Finding, issues []finalIssue) finalJudging {
	j := finalJudging{bySource: map[string]finalIssue{}, byFolder: map[string][]finalIssue{}, auditors: map[string]map[string]bool{}}
	for _, issue := range issues {
		j.bySource[sameNumber(issue.source)] = issue
	}
	credited := 0
	for _, f := range findings {
		if j.auditors[f.Judged.Group] == nil {
			j.auditors[f.Judged.Group] = map[string]bool{}
		}
		j.auditors[f.Judged.Group][f.Auditor] = true
		if issue, ok := j.bySource[sameNumber(f.ID)]; ok {
			j.byFolder[f.Judged.Group] = append(j.byFolder[f.Judged.Group], issue)
			if slices.Contains(issue.finders, sameHandle(f.Auditor)) {
				credited++
			}
		} else if issue, ok := j.bySource[sameNumber(f.Judged.Group)]; ok {
			j.byFolder[f.Judged.Group] = []finalIssue{issue}
		}
	}
	j.byHandle = 2*credited > len(issues)
	return j
}

// candidates are the issues that came of a submission's folder, and that may credit its auditor.
func (j finalJudging) candidates(f *importer.Finding) []finalIssue {
	if f.Judged.Group == "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(j.byFolder[f.Judged.Group]), func(issue finalIssue) bool {
		return j.byHandle && issue.finders != nil && !slices.Contains(issue.finders, sameHandle(f.Auditor))
	})
}

// overfull reports whether most of a folder's auditors are not among an issue's finders, and aliases hide which.
func (j finalJudging) overfull(folder string, issue finalIssue) bool {
	return !j.byHandle && issue.finders != nil && len(j.auditors[folder]) > 2*len(issue.finders)
}

// followFinalReport corrects the folders, which show the judging before the appeals. The report names one submission of
// each issue, so the rest of an issue is taken from that submission's folder.
func followFinalReport(report *importer.Report, issues []finalIssue) {
	j := newFinalJudging(report.Findings, issues)
	if len(j.byFolder) == 0 {
		return
	}
	unawarded, undecided := 0, 0
	for i := range report.Findings {
		f := &report.Findings[i]
		issue, isSource := j.bySource[sameNumber(f.ID)]
		switch candidates := j.candidates(f); {
		case isSource:
			f.Verdict, f.Judged = importer.Verdict{}, issue.judgement()
		// The report has High and Medium issues only.
		case f.Verdict.Rejects(), f.Judged.Severity != "" && f.Judged.Severity.Rank() > model.Medium.Rank():
		case len(candidates) == 0:
			f.Judged.Unawarded = true
			unawarded++
		case len(candidates) == 1 && !j.overfull(f.Judged.Group, candidates[0]):
			f.Judged = candidates[0].judgement()
		default:
			f.Judged = importer.Judgement{}
			undecided++
		}
	}
	note := func(format string, args ...any) { report.Notes = append(report.Notes, fmt.Sprintf(format, args...)) }
	if unawarded > 0 {
		note("The final report in %s has %s. It leaves out %s that the folders accept: "+
			"rejected later, or moved to another group on appeal.",
			finalReport, wording.Count(len(issues), "issue"), wording.Count(unawarded, "submission"))
	}
	if undecided > 0 {
		note("%s in folders that were split on appeal. Nothing says which way each went, so you are left to judge them.",
			wording.Count(undecided, "submission lies", "submissions lie"))
	}
	if differing := otherFinders(report.Findings, issues); differing != nil {
		note("The final report credits more or fewer finders than the folders show, which changes the shares: %s.",
			wording.Some(differing, 5))
	}
}

// otherFinders lists the issues whose number of finders is not the report's, those furthest from it first.
func otherFinders(findings []importer.Finding, issues []finalIssue) []string {
	finders := map[string]map[string]bool{}
	for _, issue := range issues {
		finders[issue.id] = map[string]bool{}
	}
	for _, f := range findings {
		if group, final := finders[f.Judged.Group]; final && !f.Judged.Unawarded {
			group[f.Auditor] = true
		}
	}
	distance := func(issue finalIssue) int {
		return max(len(issue.finders)-len(finders[issue.id]), len(finders[issue.id])-len(issue.finders))
	}
	differing := slices.DeleteFunc(slices.Clone(issues), func(issue finalIssue) bool {
		return issue.finders == nil || distance(issue) == 0
	})
	if len(differing) == 0 {
		return nil
	}
	slices.SortStableFunc(differing, func(a, b finalIssue) int { return distance(b) - distance(a) })
	return wording.Each(differing, func(issue finalIssue) string {
		return fmt.Sprintf("%s (%d against %d)", issue.id, len(issue.finders), len(finders[issue.id]))
	})
}
