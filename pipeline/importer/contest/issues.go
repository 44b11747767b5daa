package contest

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/severity"
	"auditdesk/pipeline/shared/input"
)

// Issues is the format that `gh issue list --json number,title,body,author,labels` writes.
var Issues = importer.Format{
	Recognises: func(file importer.Source) bool {
		isList := strings.HasPrefix(strings.TrimSpace(file.Text), "[")
		return isList && file.HasKeys("title") && (file.HasKeys("labels", "body") || file.HasKeys("number") && !file.HasKeys("severity"))
	},
	Read: readIssues,
}

// ghDefaultLimit is how many issues gh lists unless it is told otherwise.
const ghDefaultLimit = 30

type issue struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	Author struct {
		Login string `json:"login"`
		IsBot bool   `json:"is_bot"`
	} `json:"author"`
	Labels []struct {
		Name string `json:"name"`
	} `json:"labels"`
	StateReason string `json:"stateReason"`
}

func decodeIssues(shown string, data []byte) ([]issue, error) {
	var issues []issue
	err := input.JSON(shown, data, &issues)
	// gh lists the newest first.
	slices.SortStableFunc(issues, func(a, b issue) int { return cmp.Compare(a.Number, b.Number) })
	return issues, err
}

func readIssues(_ context.Context, file importer.Source) (*importer.Report, error) {
	issues, err := decodeIssues("", file.Data)
	if err != nil {
		return nil, err
	}
	if len(issues) == 0 {
		return nil, importer.NoFindings("GitHub issues", "List them with --state all")
	}
	report := &importer.Report{Format: "GitHub issues"}
	for _, i := range issues {
		report.Findings = append(report.Findings, i.finding())
	}
	if len(issues) == ghDefaultLimit {
		report.Notes = append(report.Notes, "There are exactly 30 issues, where gh stops without --limit. Check that none is missing.")
	}
	for _, field := range []string{"body", "author", "labels"} {
		if !file.HasKeys(field) {
			report.Notes = append(report.Notes, "The issues have no "+field+". Add it to gh's --json.")
		}
	}
	return report, nil
}

var (
	// "# Handle\n\ncmichel" in Code4rena's first contests, "**Github username:** @alice" on Hats
	handleField = regexp.MustCompile(`(?i)^\s*(?:#+ Handle\s+|\*\*Github username:\*\* @)([^\r\n]{1,60})`)
	// "**Severity:** High", and "### Severity\n\nHigh" from an issue form
	severityField = regexp.MustCompile(`(?im)^[#*_ -]*(?:severity|risk rating)[*_ ]*(?::[*_]*|\r?$)\s*([^\r\n]{1,60})`)
	// "[H-01] title", "[High] title"
	titleTag = regexp.MustCompile(`^\s*\[([^\]]{1,20})\]`)
	// "c4-bot-3", "code423n4", "sherlock-admin2", "app/github-actions"
	botLogin = regexp.MustCompile(`^(?:c4-\S+|code423n4|sherlock-admin\d*|app/\S+|github-actions|\S+\[bot\])$`)
)

func (i issue) finding() importer.Finding {
	f := i.claimed()
	if i.Number > 0 {
		f.ID = strconv.Itoa(i.Number)
	}
	i.judge(&f)
	return f
}

// claimed is the issue as its auditor wrote it.
func (i issue) claimed() importer.Finding {
	if s, ok := parseSubmission(i.Body); ok {
		if _, rated := severity.Cell(s.claim); rated || strings.HasPrefix(i.Title, s.handle+" - ") {
			return s.finding()
		}
	}
	f := submission{text: i.Body}.finding()
	f.Title = i.Title
	if m := handleField.FindStringSubmatch(i.Body); m != nil {
		f.Auditor = m[1]
	} else if !i.Author.IsBot && !botLogin.MatchString(i.Author.Login) {
		f.Auditor = i.Author.Login
	}
	if m := severityField.FindStringSubmatch(i.Body); m != nil {
		severity.Rate(&f, m[1], "its severity line")
	} else if m := titleTag.FindStringSubmatch(i.Title); m != nil {
		byID, _ := severity.OfID(m[1])
		byWord, _ := severity.Value(m[1])
		if tagged := cmp.Or(byID, byWord); tagged != "" {
			f.Rate(tagged, "its title")
		}
	}
	return f
}

// judge reads the labels, which are the judges' or the maintainers' word.
func (i issue) judge(f *importer.Finding) {
	var rated []model.Severity
	if i.StateReason == "DUPLICATE" && !f.Verdict.Rejects() {
		f.Verdict = importer.Verdict{Status: importer.Duplicate, Said: "closed as a duplicate"}
	}
	for _, label := range i.Labels {
		if s, ok := labelSeverity(label.Name); ok && !slices.Contains(rated, s) {
			rated = append(rated, s)
		}
		verdict := labelVerdict(label.Name)
		if verdict.Rejects() && f.Verdict.Status != importer.Disputed {
			verdict.Of = cmp.Or(verdict.Of, f.Verdict.Of)
			f.Verdict = verdict
		}
	}
	switch {
	case len(rated) != 1:
	case f.Severity == "":
		f.Rate(rated[0], "its label")
	default:
		f.Judged.Severity = rated[0]
	}
}

var (
	// "severity: high", "risk/low", "S-medium"
	severityPrefix = regexp.MustCompile(`(?i)^(?:sev(?:erity)?|risk|priority|s)\s*[:/_-]+\s*`)
	// Labels of every repository that are also words for a severity.
	ordinaryLabel = regexp.MustCompile(`(?i)^(?:enhancement|improvement|suggestion|design|comment|note|mitigated|warning)$`)
	// These are a party's opinion, or speak of other issues.
	noVerdict = regexp.MustCompile(`(?i)^(?:sponsor|disagree|has dup|possible|potential|maybe|escalat)`)
	// Sherlock's words for an issue that is not paid.
	unpaidLabel = regexp.MustCompile(`(?i)^(?:excluded|non-reward)$`)
)

// labelSeverity reads "High", "severity: high", "3 (High Risk)", "QA (Quality Assurance)" and "G (Gas Optimization)".
func labelSeverity(label string) (model.Severity, bool) {
	if ordinaryLabel.MatchString(label) {
		return "", false
	}
	return severity.Value(strings.TrimPrefix(severityPrefix.ReplaceAllString(label, ""), "G ("))
}

func labelVerdict(label string) importer.Verdict {
	switch {
	case noVerdict.MatchString(label):
		return importer.Verdict{}
	case unpaidLabel.MatchString(label):
		return importer.Verdict{Status: importer.Disputed, Said: label}
	}
	return severity.Verdict(label)
}
